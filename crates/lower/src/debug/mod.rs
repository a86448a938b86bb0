//! Describing the program to debuggers: its types, scopes, variables and macros.
//!
//! Nothing here may add a value, a slot or a symbol, because `-g` must not change the code.

mod macros;
mod scopes;
mod types;

pub use scopes::Scopes;

use crate::{Lowerer, Options};
use base::name::Name;
use base::source::Position;
use base::{Context, HashMap};
use ir::Item;
use ir::debug::{self, Global, Home, Origin, Subprogram};
use std::sync::Arc;
use syntax::tree::{Function, Linkage, Qualifiers, Symbol, SymbolId, Types, Unit};

/// How much is described.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Detail {
    #[default]
    None,
    /// Lines and functions: enough for a backtrace.
    Lines,
    Variables,
}

/// What is gathered for the end of the unit.
pub struct Notes {
    types: types::Wanted,
    subprograms: HashMap<SymbolId, Arc<Subprogram>>,
    unit: debug::Unit,
}

impl Notes {
    pub fn new(options: &Options) -> Notes {
        let omitted = if options.describes_atomics { Qualifiers::NONE } else { Qualifiers::ATOMIC };
        Notes { types: types::Wanted::without(omitted), subprograms: HashMap::default(), unit: debug::Unit::default() }
    }
}

fn spelling(context: &Context, name: Name) -> debug::Name {
    context.names.bytes(name).into()
}

fn static_home(symbol: &Symbol, lowered: ir::Symbol) -> Home {
    if symbol.is_thread_local { Home::ThreadLocal(lowered) } else { Home::Static(lowered) }
}

impl Lowerer {
    pub(crate) fn describe_globals(&mut self, unit: &Unit, context: &Context) {
        if self.options.debug == Detail::Variables {
            self.notes.unit.globals = unit.symbols.ids().filter_map(|id| self.global(unit, context, id)).collect();
        }
    }

    /// The last step of all, and one that needs nothing of the tree but its types.
    pub fn describe_unit(&mut self, types: &Types, context: &Context) {
        let mut description = std::mem::take(&mut self.notes.unit);
        match self.options.debug {
            Detail::None => return,
            Detail::Lines => {}
            Detail::Variables => self.describe_types(types, context, &mut description),
        }
        self.items.push(Item::Debug(Box::new(description)));
    }

    /// A variable that another unit defines is described if this one uses it, since that unit may have no types.
    fn global(&mut self, unit: &Unit, context: &Context, id: SymbolId) -> Option<Global> {
        let (symbol, state) = (&unit.symbols[id], *self.symbols.state(id));
        let is_defined = state.emitted_as.is_some();
        let is_wanted = (is_defined || state.is_needed) && symbol.linkage != Linkage::None;
        let name = symbol.name.filter(|_| is_wanted && !unit.types.is_function(symbol.ty))?;
        Some(Global {
            name: self.notes.unit.spellings.add(context.names.bytes(name).iter().copied()),
            origin: self.origin(context, symbol.position),
            ty: self.notes.types.id(&unit.types, symbol.ty),
            is_external: symbol.linkage == Linkage::External,
            home: is_defined.then(|| static_home(symbol, self.symbol(unit, context, id))),
        })
    }

    fn subprogram(&mut self, unit: &Unit, context: &Context, function: &Function) -> Arc<Subprogram> {
        if let Some(known) = self.notes.subprograms.get(&function.symbol) {
            return known.clone();
        }
        let symbol = &unit.symbols[function.symbol];
        let signature = unit.types.signature(symbol.ty).filter(|_| self.options.debug == Detail::Variables);
        let subprogram = Arc::new(Subprogram {
            name: symbol.name.map_or_else(Default::default, |name| spelling(context, name)),
            origin: self.origin(context, function.position),
            signature: self.notes.types.signature(&unit.types, signature),
            is_external: symbol.linkage == Linkage::External,
            is_artificial: symbol.attributes.always_inline && context.sources.is_system(function.position),
        });
        if symbol.is_inline {
            self.notes.subprograms.insert(function.symbol, subprogram.clone());
        }
        subprogram
    }

    fn origin(&mut self, context: &Context, position: Position) -> Origin {
        self.locate(context, position).map_or_else(Origin::default, |(origin, _)| origin)
    }
}
