//! `va_start` and its kin. What a `va_list` holds is the calling convention's business.

use crate::body::Body;
use crate::expression::Typed;
use crate::lvalue::Lvalue;
use crate::operand::{Integer, Operand};
use base::diagnostic::Message;
use syntax::tree::{self, Builtin, ExpressionId};

const NOT_INLINED: Message =
    Message::error("'__builtin_va_arg_pack' is valid only as an argument in an inlined function");
const NOT_VARIADIC: Message =
    Message::error("'va_start' used in a function whose variadic arguments cannot be reached");

impl Body<'_> {
    pub(super) fn variadic_builtin(&mut self, id: ExpressionId, builtin: Builtin, operands: &[Typed]) -> Operand {
        let tree::Expression { ty, position, .. } = self.tree.expressions[id];
        match (builtin, self.inlining.last(), self.variadic.clone()) {
            (Builtin::VaStart, None, Some((named, areas))) => {
                self.abi.va_start(self, operands[0].0.scalar(), named, &areas)
            }
            (Builtin::VaStart, ..) => self.error(position, NOT_VARIADIC, &[]),
            (Builtin::VaArg, ..) => {
                let travels_as = self.types.transparent_member(ty).unwrap_or(ty);
                let argument = self.abi.va_arg(self, operands[0].0.scalar(), travels_as);
                return self.load(argument, ty);
            }
            (Builtin::VaCopy, ..) => {
                let size = self.word_constant(self.abi.va_list_size().into());
                self.copy(Lvalue::untyped(operands[0].0.scalar()), Lvalue::untyped(operands[1].0.scalar()), size);
            }
            (Builtin::VaArgPackLength, Some(call), _) => {
                return self.integer_constant(Integer::INT.size, call.pack.len() as i128);
            }
            _ => self.error(position, NOT_INLINED, &[]),
        }
        self.unspecified(ty)
    }
}
