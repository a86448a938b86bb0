//! From the tree's symbols to the IR's: their names, who can see them, and how code reaches them.

use crate::Lowerer;
use base::diagnostic::Message;
use base::name::Name;
use base::{Context, HashMap, Id, IdVec};
use ir::{AliasKind, Binding, Item, Reach};
use syntax::tree::{Contents, Linkage, Shape, StringId, Symbol, SymbolId, Unit};
use target::{CodeModel, TlsModel, Visibility};

const UNDEFINED_ALIAS: Message = Message::error("'{}' aliased to undefined symbol '{}'");

#[derive(Default)]
pub struct Symbols {
    states: IdVec<SymbolId, State>,
    by_name: IdVec<Name, Option<ir::Symbol>>,
    pub strings: IdVec<StringId, Option<ir::Symbol>>,
    pub newly_needed: Vec<SymbolId>,
    declared: usize,
    static_locals: usize,
}

#[derive(Clone, Copy, Default)]
pub struct State {
    lowered: Option<ir::Symbol>,
    /// The parser has delivered its definition.
    pub is_offered: bool,
    /// Reachable code or emitted data refers to it.
    pub is_needed: bool,
    /// Its body has been emitted for inlining only.
    pub is_lent: bool,
    pub emitted_as: Option<(Binding, Visibility)>,
}

impl Symbols {
    #[inline]
    pub fn state(&mut self, id: SymbolId) -> &mut State {
        self.states.entry(id)
    }

    pub fn is_offered(&self, id: SymbolId) -> bool {
        self.states.get(id).is_some_and(|state| state.is_offered)
    }

    pub fn need(&mut self, id: SymbolId) {
        if !std::mem::replace(&mut self.state(id).is_needed, true) {
            self.newly_needed.push(id);
        }
    }

    pub fn next_needed(&mut self) -> Option<SymbolId> {
        self.newly_needed.pop()
    }
}

fn linker_name(symbol: &Symbol) -> Option<Name> {
    symbol.assembly_name.or(symbol.name.filter(|_| symbol.linkage != Linkage::None))
}

/// Whether it is the C library's function of its name, which an `asm` label may have changed.
pub fn is_library_function(symbol: &Symbol) -> bool {
    symbol.is_library && symbol.assembly_name.is_none()
}

fn is_defined(symbol: &Symbol) -> bool {
    !symbol.is_inline_only && !matches!(symbol.contents, Contents::Declared | Contents::WeakReference(_))
}

impl Lowerer {
    pub(crate) fn declare(&mut self, name: Option<&[u8]>) -> ir::Symbol {
        self.items.push(Item::Declare(name.map(Into::into)));
        self.symbols.declared += 1;
        ir::Symbol::new(self.symbols.declared - 1)
    }

    pub(crate) fn named_symbol(&mut self, context: &Context, name: Name) -> ir::Symbol {
        let symbol = self.symbols.by_name.entry(name).unwrap_or_else(|| self.declare(Some(context.names.bytes(name))));
        *self.symbols.by_name[name].insert(symbol)
    }

    #[inline]
    pub(crate) fn symbol(&mut self, unit: &Unit, context: &Context, id: SymbolId) -> ir::Symbol {
        if let Some(lowered) = self.symbols.state(id).lowered {
            return lowered;
        }
        let symbol = &unit.symbols[id];
        let lowered = match (linker_name(symbol), symbol.name) {
            (Some(name), _) => self.named_symbol(context, name),
            (None, Some(name)) => {
                let suffix = format!(".{}", self.symbols.static_locals);
                self.symbols.static_locals += 1;
                self.declare(Some(&[context.names.bytes(name), suffix.as_bytes()].concat()))
            }
            (None, None) => self.declare(None),
        };
        *self.symbols.state(id).lowered.insert(lowered)
    }

    /// Describes a symbol's definition, and notes that it has been emitted.
    pub(crate) fn definition(&mut self, unit: &Unit, context: &Context, id: SymbolId) -> ir::Definition {
        let symbol = &unit.symbols[id];
        let (binding, visibility) = (self.binding(symbol), self.visibility(symbol));
        self.symbols.state(id).emitted_as = (!symbol.is_inline_only).then_some((binding, visibility));
        ir::Definition {
            symbol: self.symbol(unit, context, id),
            binding,
            visibility,
            section: symbol.attributes.section.map(|name| context.names.bytes(name).into()),
            align: symbol.align.max(1),
            is_retained: symbol.attributes.retain,
            is_used: symbol.attributes.used
                || self.options.keep_variables && !matches!(symbol.contents, Contents::Function(_)),
            is_replaceable: binding == Binding::Weak || !self.is_in_module(symbol) && !self.may_trust(unit, symbol),
        }
    }

    fn may_trust(&self, unit: &Unit, symbol: &Symbol) -> bool {
        unit.types.is_function(symbol.ty)
            && (self.options.trust_definitions || self.visibility(symbol) == Visibility::Protected)
    }

    fn binding(&self, symbol: &Symbol) -> Binding {
        let attributes = &symbol.attributes;
        let is_tentative =
            matches!(symbol.contents, Contents::Zero) && attributes.section.is_none() && !symbol.is_thread_local;
        match symbol.linkage {
            Linkage::None | Linkage::Internal => Binding::Local,
            Linkage::External if attributes.weak => Binding::Weak,
            Linkage::External if is_tentative && attributes.common.unwrap_or(self.options.common) => Binding::Common,
            Linkage::External => Binding::Global,
        }
    }

    fn visibility(&self, symbol: &Symbol) -> Visibility {
        match symbol.attributes.visibility {
            _ if symbol.linkage != Linkage::External => Visibility::Default,
            Some(visibility) => visibility,
            None if is_defined(symbol) => self.options.visibility,
            None => Visibility::Default,
        }
    }

    /// Whether the symbol is sure to be found in the module that this unit is linked into.
    fn is_in_module(&self, symbol: &Symbol) -> bool {
        let is_hidden = matches!(self.visibility(symbol), Visibility::Hidden | Visibility::Internal);
        match symbol.contents {
            Contents::WeakReference(_) | Contents::Indirect(_) => false,
            _ if symbol.linkage != Linkage::External => true,
            _ if is_defined(symbol) => is_hidden || self.options.code_model != CodeModel::Pic,
            _ => is_hidden && !symbol.attributes.weak,
        }
    }

    #[inline]
    pub(crate) fn reach(&self, unit: &Unit, id: SymbolId) -> Reach {
        let symbol = &unit.symbols[id];
        // The linker gives a program its own copy of any library variable that it uses directly.
        let may_be_absent = symbol.attributes.weak || matches!(symbol.contents, Contents::WeakReference(_));
        let can_be_copied = || {
            self.target.copies_variables_into_pie() && !may_be_absent && unit.types.shape(symbol.ty) != Shape::Function
        };
        match self.options.code_model {
            CodeModel::Fixed if !may_be_absent || !self.target.has_only_relative_addresses() => Reach::Direct,
            _ if self.is_in_module(symbol) => Reach::Direct,
            CodeModel::Pie if can_be_copied() => Reach::Direct,
            _ => Reach::Indirect,
        }
    }

    pub(crate) fn tls_model(&self, symbol: &Symbol) -> TlsModel {
        let sufficient = match (self.options.code_model, self.is_in_module(symbol)) {
            (CodeModel::Pic, false) => TlsModel::GlobalDynamic,
            (CodeModel::Pic, true) => TlsModel::LocalDynamic,
            (_, false) => TlsModel::InitialExec,
            (_, true) => TlsModel::LocalExec,
        };
        sufficient.max(symbol.attributes.tls_model.unwrap_or(self.options.tls_model))
    }

    pub(crate) fn define_aliases(&mut self, unit: &Unit, context: &mut Context) {
        let mut definitions: Option<HashMap<Name, SymbolId>> = None;
        for (id, symbol) in unit.symbols.enumerate() {
            let (name, kind) = match symbol.contents {
                Contents::Alias(name) => (name, AliasKind::Plain),
                Contents::WeakReference(name) => (name, AliasKind::WeakReference),
                Contents::Indirect(name) => (name, AliasKind::Indirect),
                _ => continue,
            };
            let defined = unit.symbols.enumerate().filter(|(_, symbol)| is_defined(symbol));
            let by_name = || defined.filter_map(|(id, symbol)| Some((linker_name(symbol)?, id))).collect();
            match definitions.get_or_insert_with(by_name).get(&name) {
                Some(&target) => self.symbols.need(target),
                None if kind == AliasKind::WeakReference => {}
                None => {
                    let [alias, target] =
                        [symbol.name.unwrap_or(name), name].map(|name| context.names.show(name).into_owned());
                    context.report(symbol.position, UNDEFINED_ALIAS, &[&alias, &target]);
                }
            }
            let (definition, target) = (self.definition(unit, context, id), self.named_symbol(context, name));
            self.items.push(Item::Alias(Box::new(ir::Alias { definition, target, kind })));
        }
    }

    /// Marks the weak and hidden symbols that are only used here, or became so after their definition.
    pub(crate) fn annotate_symbols(&mut self, unit: &Unit, context: &Context) {
        for (id, symbol) in unit.symbols.enumerate().filter(|(_, symbol)| symbol.linkage == Linkage::External) {
            let State { is_needed, emitted_as, .. } = *self.symbols.state(id);
            let (binding, known_visibility) = emitted_as.unwrap_or((Binding::Global, Visibility::Default));
            let (is_weak, visibility) = (symbol.attributes.weak && binding != Binding::Weak, self.visibility(symbol));
            if (is_needed || emitted_as.is_some()) && (is_weak || visibility != known_visibility) {
                let symbol = self.symbol(unit, context, id);
                self.items.push(Item::Annotate { symbol, is_weak, visibility });
            }
        }
    }
}
