//! What a function promises its callers: the type of `main`, and results that outlive the call.

use crate::check::Check;
use base::diagnostic::Warning;
use base::messages;
use syntax::tree::ExpressionKind::*;
use syntax::tree::{ExpressionId, Function, Linkage, Type};

messages! {
    MAIN_RESULT = warning(Main, "the return type of 'main' is not 'int'");
    MAIN_STATIC = warning(Main, "'main' is normally not static");
    MAIN_PARAMETERS = warning(Main, "'main' should take no parameters, or 'int' and 'char **'");
    LOCAL_ADDRESS = warning(ReturnLocalAddr, "function returns the address of the local variable '{}'");
}

impl Check<'_> {
    pub fn is_main(&self, function: &Function) -> bool {
        let name = self.unit.symbols[function.symbol].name;
        self.context.language.hosted && name.is_some_and(|name| self.context.names.bytes(name) == b"main")
    }

    pub fn result_type(&self, function: &Function) -> Type {
        let signature = self.types.signature(self.unit.symbols[function.symbol].ty);
        signature.map_or(Type::VOID, |signature| self.types.plain(signature.result))
    }

    pub fn signature(&mut self, function: &Function) {
        if !self.wants(Warning::Main) || !self.is_main(function) {
            return;
        }
        if self.result_type(function) != Type::INT {
            self.report(function.position, MAIN_RESULT, &[]);
        }
        if self.unit.symbols[function.symbol].linkage == Linkage::Internal {
            self.report(function.position, MAIN_STATIC, &[]);
        }
        let types = self.types;
        let is_strings =
            |ty| types.pointee(ty).and_then(|ty| types.pointee(ty)).is_some_and(|ty| types.plain(ty) == Type::CHAR);
        if let [count, rest @ ..] = &function.parameters[..]
            && !(types.plain(count.passed_as) == Type::INT
                && matches!(rest.len(), 1 | 2)
                && rest.iter().all(|parameter| is_strings(parameter.passed_as)))
        {
            self.report(function.position, MAIN_PARAMETERS, &[]);
        }
    }

    #[inline]
    pub fn returned_address(&mut self, value: ExpressionId) {
        let mut node = self.node(value);
        while let Convert(pointer) | PointerOffset { pointer, .. } = node.kind
            && self.types.is_pointer(node.ty)
        {
            node = self.node(pointer);
        }
        if let AddressOf(object) = node.kind
            && let Local(local) | CompoundLiteral { local, .. } = self.whole_object(object).kind
        {
            self.report(node.position, LOCAL_ADDRESS, &[&self.show_name(self.bodies.locals[local].name)]);
        }
    }
}
