//! Builtins: which goes where, and those that deal with the stack and with floats.

mod atomic;
mod bits;
mod forwarding;
mod intrinsic;
mod mathematics;
mod overflow;
mod padding;
mod processor;
mod questions;

use crate::body::Body;
use crate::lvalue::Lvalue;
use crate::operand::{Integer, Operand};
use base::diagnostic::Message;
use ir::{Access, Binary, Condition, Exit, Op, Special, Type, Value};
use smallvec::SmallVec;
use syntax::tree::{self, Builtin, ExpressionId, Shape};

const NOT_INLINED: Message =
    Message::error("'__builtin_va_arg_pack' is valid only as an argument in an inlined function");
const NOT_VARIADIC: Message =
    Message::error("'va_start' used in a function whose variadic arguments cannot be reached");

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
            Builtin::Alloca => {
                let align = operands.get(1).map_or(1, |_| self.known(word(1)));
                let address = self.allocate(word(0), align as u32);
                self.keep_stack_until_return();
                address.into()
            }
            Builtin::StackSave => self.builder.push(self.word, Op::Special(ir::Special::StackPointer)).into(),
            Builtin::StackRestore => {
                self.builder.effect(Op::RestoreStack(word(0)));
                Operand::Void
            }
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
            Builtin::FrameAddress => self.frame_address(self.known(word(0))).into(),
            Builtin::ReturnAddress => self.return_address(self.known(word(0))).into(),
            Builtin::SetJump | Builtin::LongJump => self.nonlocal_jump(builtin == Builtin::SetJump, word(0)),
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

    fn variadic_builtin(&mut self, id: ExpressionId, builtin: Builtin, operands: &[(Operand, tree::Type)]) -> Operand {
        let tree::Expression { ty, position, .. } = self.tree.expressions[id];
        match (builtin, self.inlining.last(), self.variadic.clone()) {
            (Builtin::VaStart, None, Some((named, areas))) => {
                self.abi.va_start(self, operands[0].0.scalar(), named, &areas)
            }
            (Builtin::VaStart, ..) => self.error(position, NOT_VARIADIC, &[]),
            (Builtin::VaArg, ..) => {
                let argument = self.abi.va_arg(self, operands[0].0.scalar(), ty);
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

    /// Follows the chain of saved frame pointers.
    fn frame_address(&mut self, level: i64) -> Value {
        const MAX_LEVEL: i64 = 1 << 16;
        let own = self.builder.push(self.word, Op::Special(Special::FramePointer));
        (0..level.min(MAX_LEVEL)).fold(own, |frame, _| self.builder.load(self.word, frame, 0, Access::ANY))
    }

    pub fn return_address(&mut self, level: i64) -> Value {
        let frame = self.frame_address(level);
        self.builder.load(self.word, frame, self.word.size() as i32, Access::ANY)
    }

    fn nonlocal_jump(&mut self, is_set: bool, buffer: Value) -> Operand {
        let unset = self.builder.function.add_value(Type::I32, Op::Undefined);
        self.emit_assembly(self.abi.nonlocal_jump(is_set), [unset, buffer]);
        if !is_set {
            self.builder.exit(Exit::Unreachable, SmallVec::new());
            return Operand::Void;
        }
        self.builder.function.traits.calls_returns_twice = true;
        self.builder.push(Type::I32, Op::Result(0)).into()
    }

    fn float_builtin(&mut self, builtin: Builtin, operands: &[(Operand, tree::Type)], ty: tree::Type) -> Operand {
        let Shape::Float(format) = self.types.shape(operands[0].1) else {
            unreachable!("the parser allows only real operands")
        };
        let (first, second) = (operands[0].0.scalar(), operands[operands.len() - 1].0.scalar());
        let truth = match builtin {
            Builtin::AbsoluteValue => return self.absolute_float(first, format).into(),
            Builtin::CopySign => return self.copy_sign(first, second).into(),
            Builtin::SignBit => {
                let (top, _) = self.top_bits(first);
                self.is_negative(top.into())
            }
            Builtin::QuietCompare(comparison) => {
                let is_unordered = self.float_test(Condition::Unordered, first, second, format);
                let if_unordered =
                    |body: &mut Self| body.integer_constant(4, (comparison == tree::Comparison::NotEqual).into());
                self.choose(is_unordered, if_unordered, |body| {
                    body.float_compare(comparison, first, second, format).into()
                })
                .scalar()
            }
            _ => self.float_test(Condition::Unordered, first, second, format),
        };
        self.truth_as(truth, ty)
    }

    fn copy_sign(&mut self, magnitude: Value, signed: Value) -> Value {
        let (donor, _) = self.top_bits(signed);
        self.edit_sign(magnitude, |body, top, sign| {
            let (rest, sign) =
                (body.builder.binary_with(Binary::And, top, !sign), body.builder.binary_with(Binary::And, donor, sign));
            body.builder.binary(Binary::Or, rest, sign)
        })
    }
}
