//! Expanding `always_inline` functions by lowering their bodies in the place of a call. This is for the
//! calls that no optimizer will see, or that it could not inline.

use crate::abi::Class;
use crate::body::Body;
use crate::call::Arguments;
use crate::operand::{Join, Operand};
use base::diagnostic::Message;
use base::{Id, List};
use syntax::tree::{self, Contents, ExpressionId, Function, Linkage, StatementId, StatementKind, SymbolId};

/// Past this depth, a chain of `always_inline` functions is taken to be recursion.
const MAX_INLINE_DEPTH: usize = 64;
/// Within that depth, functions that each call the next twice would still never be done.
const MAX_INLINED: u32 = 500_000;

const TOO_MANY: Message = Message::fatal("this function expands to more than {} calls of 'always_inline' functions");

/// A call whose callee's body is being lowered in its place.
pub struct Expansion {
    callee: SymbolId,
    pub result: tree::Type,
    pub join: Join,
    /// How many guards were in force at the call.
    pub guards: usize,
    /// The arguments that matched `...`, for `__builtin_va_arg_pack`.
    pub pack: Vec<(Operand, Class)>,
}

impl<'a> Body<'a> {
    /// The body of an `always_inline` function, if it is to be expanded here.
    ///
    /// One with external linkage may have no definition to call, so it always is. A static one is
    /// unless it has branches or loops: libraries such as zstd nest these so deeply that expanding them all, with
    /// no optimizer to trim the copies, makes megabytes of code that runs no faster.
    pub fn body_to_inline(&self, id: SymbolId, arguments: List<ExpressionId>) -> Option<&'a Function> {
        let symbol = &self.unit.symbols[id];
        let Contents::Function(function) = symbol.contents else { return None };
        let function = &self.unit.functions[function];
        let is_recursive = id == self.function.symbol || self.inlining.iter().any(|call| call.callee == id);
        let mut labels =
            (function.labels.start.index()..function.labels.end.index()).map(|index| &self.tree.labels[Id::new(index)]);
        let signature = self.signature(function);
        let is_possible = !is_recursive
            && !function.has_nested
            && !function.parameters.iter().any(|parameter| self.types.has_variable_size(parameter.passed_as))
            && symbol.nesting.is_none()
            && self.inlining.len() < MAX_INLINE_DEPTH
            && self.builder.function.traits.cpu.includes(self.cpu_of(id))
            && self.lowerer.symbols.is_offered(id)
            && arguments.len() >= function.parameters.len()
            && signature.has_prototype | function.parameters.is_empty()
            && !labels.any(|label| label.address_taken);
        // The optimizer can inline all but a variadic function, or a call that catches exceptions.
        let is_left_to_optimizer =
            self.is_optimized() && self.lowerer.options.level > ir::Level::None && !self.has_cleanups_for_exceptions();
        // A callee with narrower registers would look for its vectors elsewhere.
        let is_narrower = self.cpu_of(id).widest_vector() < self.widest_vector();
        let is_wanted = signature.is_variadic
            || is_narrower
            || !is_left_to_optimizer && (symbol.linkage == Linkage::External || self.is_straight(function));
        (is_possible && is_wanted).then_some(function)
    }

    fn is_straight(&self, function: &Function) -> bool {
        use StatementKind::{Assembly, Block, Declare, Empty, Expression, Return};
        let is_simple = |&id: &StatementId| {
            matches!(self.tree.statements[id].kind, Empty | Expression(_) | Declare { .. } | Return(_) | Assembly(_))
        };
        let Block(statements) = self.tree.statements[function.body].kind else { return false };
        self.tree.statement_lists[statements].iter().all(is_simple)
    }

    pub fn inline(&mut self, function: &'a Function, arguments: Arguments, result: tree::Type) -> Operand {
        if self.inlined == MAX_INLINED {
            self.error(self.function.position, TOO_MANY, &[&MAX_INLINED]);
            return self.unspecified(result);
        }
        self.inlined += 1;
        self.forget_locals(function);
        let mut arguments = arguments.into_iter();
        for (&parameter, (operand, _)) in function.parameters.iter().zip(&mut arguments) {
            let is_in_memory = matches!(operand, Operand::Memory(_));
            let own = if is_in_memory { Operand::Memory(self.copy_of(operand, parameter.passed_as)) } else { operand };
            self.bind(parameter, own);
        }
        let (join, guards) = (self.new_join(), self.exits.guards.len());
        self.inlining.push(Expansion { callee: function.symbol, result, join, guards, pack: arguments.collect() });
        let outer = self.open_expansion(function);
        self.statement(function.body);
        self.close_expansion(outer);
        let nothing = self.unspecified(result);
        let Expansion { mut join, .. } = self.inlining.pop().expect("it was pushed above");
        self.bring(&mut join, nothing);
        match self.meet(join) {
            // The next expansion of this function may reuse the memory.
            Operand::Memory(shared) => Operand::Memory(self.copy_of(Operand::Memory(shared), result)),
            scalar => scalar,
        }
    }
}
