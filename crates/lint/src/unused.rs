//! Names that are declared and never used, or only stored into.
//!
//! The parser counts how often each name is mentioned. A variable is "set but not used" when every
//! mention is the target of an assignment whose own value is thrown away.

use crate::check::Check;
use base::diagnostic::Warning;
use base::{HashMap, Id, IdVec, messages};
use syntax::tree::*;

messages! {
    VARIABLE = warning(UnusedVariable, "unused variable '{}'");
    PARAMETER = warning(UnusedParameter, "unused parameter '{}'");
    SET_VARIABLE = warning(UnusedButSetVariable, "variable '{}' set but not used");
    SET_PARAMETER = warning(UnusedButSetParameter, "parameter '{}' set but not used");
    LABEL = warning(UnusedLabel, "label '{}' defined but not used");
    TYPEDEF = warning(UnusedLocalTypedefs, "typedef '{}' locally defined but not used");
    FUNCTION = warning(UnusedFunction, "'{}' defined but not used");
    UNDEFINED_FUNCTION = warning(UnusedFunction, "'{}' declared 'static' but never defined");
    STATIC = warning(UnusedVariable, "'{}' defined but not used");
    CONSTANT = warning(UnusedConstVariable, "'{}' defined but not used");
}

const IN_FUNCTIONS: &[Warning] = &[
    Warning::UnusedVariable,
    Warning::UnusedParameter,
    Warning::UnusedButSetVariable,
    Warning::UnusedButSetParameter,
    Warning::UnusedLabel,
];

/// How many mentions of each of the function's variables do nothing but store into it.
#[derive(Default)]
pub struct Stores {
    locals: IdVec<LocalId, u32>,
    statics: HashMap<SymbolId, u32>,
}

impl Stores {
    pub fn declare_static(&mut self, symbol: SymbolId) {
        self.statics.insert(symbol, 0);
    }
}

impl Check<'_> {
    pub fn count_store(&mut self, target: ExpressionId) {
        let object = self.whole_object(target);
        match object.kind {
            _ if object.ty.is_atomic() => {}
            ExpressionKind::Local(local) => *self.memory.stores.locals.entry(local) += 1,
            ExpressionKind::Symbol(symbol) => {
                _ = self.memory.stores.statics.entry(symbol).and_modify(|count| *count += 1)
            }
            _ => {}
        }
    }

    pub fn unused_in(&mut self, function: &Function) {
        let statics = std::mem::take(&mut self.memory.stores.statics);
        if self.wants_any(IN_FUNCTIONS) && !self.unit.symbols[function.symbol].attributes.naked {
            self.unused_locals(function);
            statics.into_iter().for_each(|(symbol, stores)| self.unused_static_local(symbol, stores));
            self.unused_labels(function);
        }
    }

    fn unused_locals(&mut self, function: &Function) {
        for id in (function.locals.start.index()..function.locals.end.index()).map(LocalId::new) {
            let (local, stores) = (&self.bodies.locals[id], std::mem::take(self.memory.stores.locals.entry(id)));
            if local.mentions > stores || local.name.is_none() || local.may_be_unused || self.is_excused_type(local.ty)
            {
                continue;
            }
            let mut parameters = crate::with_nested(self.unit, function).flat_map(|owner| &owner.parameters);
            let is_parameter = parameters.any(|parameter| parameter.local == id);
            let message = match (is_parameter, stores) {
                (true, 0) => PARAMETER,
                (true, _) => SET_PARAMETER,
                (false, 0) => VARIABLE,
                (false, _) => SET_VARIABLE,
            };
            self.report(local.position, message, &[&self.show_name(local.name)]);
        }
    }

    fn unused_static_local(&mut self, symbol: SymbolId, stores: u32) {
        let symbol = &self.unit.symbols[symbol];
        if symbol.mentions <= stores
            && symbol.linkage == Linkage::None
            && !is_excused(symbol)
            && !self.is_excused_type(symbol.ty)
        {
            let message = if stores == 0 { VARIABLE } else { SET_VARIABLE };
            self.report(symbol.position, message, &[&self.show_name(symbol.name)]);
        }
    }

    fn unused_labels(&mut self, function: &Function) {
        for label in &(*self.bodies.labels)[function.labels.start.index()..function.labels.end.index()] {
            if label.name.is_some() && !(label.is_jumped_to || label.address_taken || label.may_be_unused) {
                self.report(label.position, LABEL, &[&self.show_name(label.name)]);
            }
        }
    }

    fn is_excused_type(&self, ty: Type) -> bool {
        self.types.typedef(ty).is_some_and(|typedef| typedef.may_be_unused)
    }

    pub fn unused_typedefs(&mut self) {
        if self.wants(Warning::UnusedLocalTypedefs) {
            for typedef in self.types.typedefs.iter().filter(|typedef| typedef.awaits_use && !typedef.may_be_unused) {
                self.report(typedef.position, TYPEDEF, &[&self.show_name(Some(typedef.name))]);
            }
        }
    }

    /// The static functions and variables at file scope.
    pub fn unused_symbols(&mut self) {
        if !self.wants_any(&[Warning::UnusedFunction, Warning::UnusedVariable, Warning::UnusedConstVariable]) {
            return;
        }
        let is_unused = |symbol: &&Symbol| symbol.mentions == 0 && symbol.linkage == Linkage::Internal;
        for symbol in self.unit.symbols.iter().filter(is_unused).filter(|symbol| !is_excused(symbol)) {
            let message = match self.types.is_function(symbol.ty) {
                true if symbol.is_defined() => FUNCTION,
                true => UNDEFINED_FUNCTION,
                false if symbol.ty.is_volatile() => continue,
                false if !symbol.ty.is_const() => STATIC,
                false if self.minds_constant(symbol) => CONSTANT,
                false => continue,
            };
            self.report(symbol.position, message, &[&self.show_name(symbol.name)]);
        }
    }

    /// A header's constants are there to be picked from, so only level 2 minds them.
    fn minds_constant(&self, symbol: &Symbol) -> bool {
        let is_in_main_file = self.context.sources.locate(symbol.position).is_some_and(|at| at.included_from.is_none());
        is_in_main_file || self.context.diagnostics.level(Warning::UnusedConstVariable) == Some(2)
    }
}

fn is_excused(symbol: &Symbol) -> bool {
    let Attributes { used, constructor, destructor, .. } = symbol.attributes;
    let is_run = constructor.is_some() || destructor.is_some();
    let is_reference = matches!(symbol.contents, Contents::WeakReference(_));
    symbol.name.is_none() || symbol.is_inline || symbol.advice.may_be_unused || used || is_run || is_reference
}
