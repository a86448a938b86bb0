//! Builtins: which goes where.

mod atomic;
mod bits;
mod float;
mod forwarding;
mod intrinsic;
mod mathematics;
mod overflow;
mod padding;
mod processor;
mod questions;
mod stack;
mod variadic;

use crate::body::Body;
use crate::operand::Operand;
use ir::{Exit, Op, Value};
use smallvec::SmallVec;
use syntax::tree::{self, Builtin, ExpressionId};

impl Body<'_> {
    pub fn builtin(&mut self, id: ExpressionId, builtin: Builtin, arguments: &[ExpressionId]) -> Operand {
        let ty = self.type_of(id);
        if let Builtin::IsConstant | Builtin::ObjectSize = builtin {
            return self.ask_optimizer(builtin, arguments[0], ty);
        }
        let operands: SmallVec<[_; 4]> = arguments.iter().map(|&argument| self.typed(argument)).collect();
        let word = |index: usize| operands[index].0.low();
        match builtin {
            Builtin::VaStart | Builtin::VaArg | Builtin::VaCopy | Builtin::VaArgPack | Builtin::VaArgPackLength => {
                self.variadic_builtin(id, builtin, &operands)
            }
            Builtin::Alloca
            | Builtin::StackSave
            | Builtin::StackRestore
            | Builtin::FrameAddress
            | Builtin::ReturnAddress
            | Builtin::SetJump
            | Builtin::LongJump => self.stack_builtin(builtin, &operands),
            Builtin::Unreachable | Builtin::Trap => {
                if builtin == Builtin::Trap {
                    self.builder.effect(Op::Trap);
                }
                self.builder.exit(Exit::Unreachable, SmallVec::new());
                Operand::Void
            }
            Builtin::Expect | Builtin::IsConstant | Builtin::ObjectSize => operands[0].0,
            Builtin::ClearPadding => {
                self.clear_padding(word(0), self.pointee_type(operands[0].1));
                Operand::Void
            }
            Builtin::ApplyArguments | Builtin::Apply | Builtin::ReturnApplied => {
                self.forwarding_builtin(id, builtin, &operands)
            }
            Builtin::Prefetch => {
                self.builder.effect(Op::Prefetch {
                    address: word(0),
                    for_writing: self.known(word(1)) != 0,
                    locality: self.known(word(2)) as u8 & 3,
                });
                Operand::Void
            }
            Builtin::ByteSwap
            | Builtin::CountLeadingZeros
            | Builtin::CountTrailingZeros
            | Builtin::CountOnes
            | Builtin::Parity
            | Builtin::FindFirstSet
            | Builtin::CountRedundantSignBits => self.bit_builtin(builtin, operands[0], ty),
            Builtin::Overflow(operator) => {
                let overflowed = self.overflow_builtin(operator, operands[0], operands[1], operands[2]);
                self.truth_as(overflowed, ty)
            }
            Builtin::SignBit
            | Builtin::AbsoluteValue
            | Builtin::CopySign
            | Builtin::IsUnordered
            | Builtin::QuietCompare(_) => self.float_builtin(builtin, &operands, ty),
            Builtin::Intrinsic(intrinsic) => self.intrinsic(id, intrinsic, &operands),
            Builtin::Processor(query) => self.processor_query(query),
            Builtin::Complex => self.make_complex([operands[0].0, operands[1].0], ty),
            Builtin::Shuffle => self.shuffle(operands[0], operands[1], operands[2], ty),
            Builtin::ConvertVector => self.convert_vector(operands[0], ty),
            Builtin::AtomicLoad
            | Builtin::AtomicStore
            | Builtin::AtomicUpdate { .. }
            | Builtin::AtomicCompareExchange
            | Builtin::ThreadFence
            | Builtin::SignalFence => self.atomic_builtin(builtin, &operands, ty),
        }
    }

    /// An argument that the parser has checked to be constant.
    fn known(&self, value: Value) -> i64 {
        self.builder.function.constant(value).unwrap_or(0)
    }

    fn truth_as(&mut self, truth: Value, ty: tree::Type) -> Operand {
        self.resize_integer(truth.into(), false, self.integer(ty).size)
    }
}
