//! A typed tree in, IR out, one definition at a time. Each target's calling convention is applied
//! here, and whatever machines lack (bit-fields, complex numbers, double-word integers) is spelt
//! out in what they have.
//!
//! This crate infers no types: they are all in the tree.

mod abi;
mod body;
mod builtin;
mod call;
mod data;
mod debug;
mod declarations;
mod expansion;
mod expression;
mod home;
mod lines;
mod lvalue;
mod nested;
mod objection;
mod operand;
mod register;
mod statement;
mod symbols;
mod variable_size;

pub use debug::Detail;
pub use objection::Objections;

use base::prefix_map::PrefixMap;
use base::{Context, IdVec};
use body::Body;
use home::Home;
use ir::{Item, Level};
use syntax::tree::{Contents, Definition, LabelId, Linkage, LocalId, SymbolId, Unit};
use target::{CodeModel, Target, TlsModel, Visibility};

#[derive(Clone, Debug, Default)]
pub struct Options {
    /// For functions that do not name their own.
    pub level: Level,
    pub code_model: CodeModel,
    /// For functions that have no `target` attribute.
    pub cpu: target::Cpu,
    /// `-fno-semantic-interposition`: a definition that the loader could replace may still be relied on.
    pub trust_definitions: bool,
    /// `-fno-toplevel-reorder`: variables stay even if nothing uses them.
    pub keep_variables: bool,
    /// `-fno-zero-initialized-in-bss`.
    pub store_zeros: bool,
    /// `-fstack-reuse=none`.
    pub no_stack_reuse: bool,
    /// `-fno-jump-tables`.
    pub no_jump_tables: bool,
    /// `-fvisibility`: for definitions that do not name their own.
    pub visibility: Visibility,
    /// `-ftls-model`: the most general model that is needed.
    pub tls_model: TlsModel,
    /// `-fcommon`: tentative definitions may be merged across units.
    pub common: bool,
    /// `-finstrument-functions`.
    pub instrument_functions: bool,
    /// `-fexceptions`: cleanups run when an exception passes through.
    pub exceptions: bool,
    /// `-fstrict-aliasing`: accesses carry their types.
    pub strict_aliasing: bool,
    pub debug: Detail,
    /// DWARF can say `_Atomic` only from version 5 on.
    pub describes_atomics: bool,
    /// `-fdebug-prefix-map`.
    pub debug_paths: PrefixMap,
}

/// Lowers one unit.
pub struct Lowerer {
    target: &'static Target,
    options: Options,
    items: Vec<Item>,
    symbols: symbols::Symbols,
    files: lines::Files,
    notes: debug::Notes,
    pub objections: Objections,
    /// Side tables for the function being lowered, kept here so that their buffers are reused.
    homes: IdVec<LocalId, Option<Home>>,
    labels: IdVec<LabelId, statement::LabelState>,
}

impl Lowerer {
    pub fn new(target: &'static Target, options: Options) -> Lowerer {
        let (items, symbols, files, objections, homes, labels) = Default::default();
        let notes = debug::Notes::new(&options);
        Lowerer { target, options, items, symbols, files, notes, objections, homes, labels }
    }

    /// Lowers a definition, with all that it is the first to need. An inline function that only this
    /// unit can call waits until something does.
    pub fn define(&mut self, unit: &Unit, context: &mut Context, definition: Definition) {
        match definition {
            Definition::Function(function) => self.offer(unit, context, unit.functions[function].symbol),
            Definition::Variable(symbol) => self.offer(unit, context, symbol),
            Definition::Assembly(text, position) => {
                let text = unit.text(text).into();
                let origin = lines::origin(context, position);
                self.items.push(Item::Assembly(Box::new(ir::FileAssembly { text, origin })));
            }
        }
        self.define_needed(unit, context);
    }

    /// Lowers what could not be settled before the end of the unit.
    pub fn finish(&mut self, unit: &Unit, context: &mut Context) {
        self.define_aliases(unit, context);
        for (id, symbol) in unit.symbols.enumerate() {
            if symbol.is_inline && matches!(symbol.contents, Contents::Function(_)) {
                self.offer(unit, context, id);
            }
        }
        self.define_needed(unit, context);
        self.annotate_symbols(unit, context);
        self.describe_globals(unit, context);
    }

    /// Hands over the items made so far.
    pub fn items(&mut self) -> std::vec::Drain<'_, Item> {
        self.items.drain(..)
    }

    fn offer(&mut self, unit: &Unit, context: &mut Context, id: SymbolId) {
        let symbol = &unit.symbols[id];
        let attributes = &symbol.attributes;
        let is_rooted = attributes.used || attributes.constructor.is_some() || attributes.destructor.is_some();
        let is_optional = symbol.is_inline_only || symbol.is_inline && symbol.linkage == Linkage::Internal;
        let can_wait = is_optional || symbol.linkage == Linkage::None;
        self.symbols.state(id).is_offered = true;
        if is_rooted || !can_wait || self.symbols.state(id).is_needed {
            self.emit(unit, context, id);
        }
    }

    fn define_needed(&mut self, unit: &Unit, context: &mut Context) {
        while let Some(id) = self.symbols.next_needed() {
            if self.symbols.state(id).is_offered || unit.symbols[id].linkage == Linkage::None {
                self.emit(unit, context, id);
            }
        }
    }

    /// Lowers the needed variables that belong to a function, and leaves the rest for later.
    fn define_static_locals(&mut self, unit: &Unit, context: &mut Context) {
        let mut others = Vec::new();
        while let Some(id) = self.symbols.next_needed() {
            if unit.symbols[id].linkage == Linkage::None { self.emit(unit, context, id) } else { others.push(id) }
        }
        self.symbols.newly_needed.extend(others.into_iter().rev());
    }

    fn emit(&mut self, unit: &Unit, context: &mut Context, id: SymbolId) {
        let symbol = &unit.symbols[id];
        let state = self.symbols.state(id);
        // A body that is only for inlining goes to the optimizer once, and a real one may still follow it.
        let is_done = if symbol.is_inline_only {
            self.options.level == Level::None || std::mem::replace(&mut state.is_lent, true)
        } else {
            state.emitted_as.is_some()
        };
        if is_done {
            return;
        }
        match &symbol.contents {
            Contents::Function(function) => {
                let definition = self.definition(unit, context, id);
                Body::lower(self, unit, context, &unit.functions[*function], definition);
                self.register_initializers(unit, context, id);
            }
            Contents::Zero => self.variable(unit, context, id, None),
            Contents::Data(data) => self.variable(unit, context, id, Some(data)),
            Contents::Spent
            | Contents::Declared
            | Contents::Alias(_)
            | Contents::WeakReference(_)
            | Contents::Indirect(_) => {}
        }
    }

    fn register_initializers(&mut self, unit: &Unit, context: &mut Context, id: SymbolId) {
        let attributes = &unit.symbols[id].attributes;
        for (priority, at_exit) in [(attributes.constructor, false), (attributes.destructor, true)] {
            if let Some(priority) = priority {
                let function = self.symbol(unit, context, id);
                self.items.push(Item::Initializer { function, priority, at_exit });
            }
        }
    }
}
