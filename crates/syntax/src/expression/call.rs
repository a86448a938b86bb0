//! Function calls (C23 6.5.3.3).

use super::Purpose;
use super::conversion::VOID_VALUE;
use crate::Parser;
use crate::report::messages;
use crate::tokens::Parsed;
use crate::tree::*;
use base::name::Name;
use base::source::Position;
use preprocess::Kind;

messages! {
    NOT_CALLABLE = error("the called object has type '{}', which is not a function or a pointer to one");
    ARGUMENT_COUNT = error("too {} arguments to function{}: expected {}, have {}");
    INCOMPLETE_RESULT = error("the function returns the incomplete type '{}'");
    UNLIKE_LIBRARY = warning(Unnamed, "too few arguments for the library function of this name");
    DECLARED_HERE = note("declared here");
}

pub(crate) type Arguments = smallvec::SmallVec<[ExpressionId; 6]>;

impl Parser<'_> {
    /// arguments: "(" (assignment-expression ("," assignment-expression)*)? ")"
    ///
    /// Leaves them on the stack, and returns where they start.
    #[inline]
    fn push_arguments(&mut self) -> Parsed<usize> {
        let first = self.stacks.expressions.len();
        self.expect(Kind::LeftParenthesis)?;
        let mut is_more = !self.at(Kind::RightParenthesis);
        while is_more {
            let argument = self.assignment_expression()?;
            let argument = self.value(argument);
            self.stacks.expressions.push(argument);
            is_more = self.eat(Kind::Comma);
        }
        self.expect(Kind::RightParenthesis).map(|_| first)
    }

    pub(crate) fn arguments(&mut self) -> Parsed<Arguments> {
        self.push_arguments().map(|first| self.stacks.expressions.drain(first..).collect())
    }

    pub(crate) fn call(&mut self, callee: ExpressionId) -> Parsed<ExpressionId> {
        let first = self.push_arguments()?;
        Ok(self.finish_call(callee, first, self.node(callee).position))
    }

    pub(crate) fn call_with(
        &mut self,
        callee: ExpressionId,
        arguments: &[ExpressionId],
        position: Position,
    ) -> ExpressionId {
        let first = self.stacks.expressions.len();
        self.stacks.expressions.extend(arguments);
        self.finish_call(callee, first, position)
    }

    fn finish_call(&mut self, callee: ExpressionId, first: usize, position: Position) -> ExpressionId {
        let callee = self.value(callee);
        let ty = self.type_of(callee);
        let Some(signature) = self.types().pointee(ty).and_then(|function| self.types().signature(function)) else {
            self.stacks.expressions.truncate(first);
            return self.fail(position, NOT_CALLABLE, &[&ty]);
        };
        let symbol = self.unit.called_symbol(callee);
        if symbol.is_some_and(|symbol| self.is_misjudged(symbol, signature, self.stacks.expressions.len() - first)) {
            self.report(position, UNLIKE_LIBRARY, &[]);
            let function = self.unit.types.function(Signature::unprototyped(signature.result));
            let pointer = self.unit.types.pointer_to(function);
            let callee = self.conversion(callee, pointer);
            return self.finish_call(callee, first, position);
        }
        let name = symbol.and_then(|symbol| self.unit.symbols[symbol].name);
        let mut arguments = std::mem::take(&mut self.stacks.expressions);
        if !self.pass_arguments(signature, &mut arguments[first..], name, position)
            && let Some(declared) = symbol
                .map(|symbol| self.unit.symbols[symbol].position)
                .filter(|&declared| declared != Position::NOWHERE)
        {
            self.report(declared, DECLARED_HERE, &[]);
        }
        let list = self.unit.bodies.expression_lists.add(arguments.drain(first..));
        self.stacks.expressions = arguments;
        if !self.types().is_complete(signature.result) && !self.types().is_void(signature.result) {
            return self.fail(position, INCOMPLETE_RESULT, &[&signature.result]);
        }
        self.add(ExpressionKind::Call { callee, arguments: list }, signature.result.unqualified(), position)
    }

    /// Whether the call disproves a prototype that came from the compiler and not from the program.
    #[inline]
    fn is_misjudged(&self, symbol: SymbolId, signature: Signature, count: usize) -> bool {
        count < signature.parameters.len() && self.unit.symbols[symbol].history.is_assumed
    }

    /// Converts each argument as its parameter asks, or promotes it. Returns whether their number is right.
    #[inline]
    pub(crate) fn pass_arguments(
        &mut self,
        signature: Signature,
        arguments: &mut [ExpressionId],
        callee: Option<Name>,
        position: Position,
    ) -> bool {
        for (index, argument) in arguments.iter_mut().enumerate() {
            *argument = match self.types().type_lists[signature.parameters].get(index) {
                Some(&ty) => self.assigned(*argument, ty, Purpose::Argument { number: index as u32 + 1, callee }),
                None => self.promoted_argument(*argument),
            };
        }
        let wanted = signature.parameters.len();
        let most = if signature.is_variadic || !signature.has_prototype { usize::MAX } else { wanted };
        self.check_argument_count(arguments.len(), wanted..=most, callee, position)
    }

    #[inline]
    pub(crate) fn check_argument_count(
        &mut self,
        count: usize,
        allowed: std::ops::RangeInclusive<usize>,
        callee: Option<Name>,
        position: Position,
    ) -> bool {
        let is_right = allowed.contains(&count);
        if !is_right {
            let callee = callee.map(|name| format!(" '{}'", self.context().names.show(name))).unwrap_or_default();
            let (adjective, wanted) =
                if count < *allowed.start() { ("few", allowed.start()) } else { ("many", allowed.end()) };
            self.report(position, ARGUMENT_COUNT, &[&adjective, &callee, wanted, &count]);
        }
        is_right
    }

    pub(crate) fn promoted_argument(&mut self, argument: ExpressionId) -> ExpressionId {
        let ty = self.promoted_type(argument);
        if self.types().is_void(ty) {
            return self.fail(self.node(argument).position, VOID_VALUE, &[]);
        }
        self.convert(argument, self.types().promoted_argument(ty))
    }
}
