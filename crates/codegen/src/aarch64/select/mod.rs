//! Instruction selection for AArch64. Arithmetic on 8 and 16 bits is done on 32, and an instruction that writes 32
//! bits of a register clears the other 32.

mod atomic;
mod compare;
mod float;
mod integer;
mod intrinsic;
mod operand;

pub use operand::is_arithmetic_immediate;

use super::{Aarch64, Test, is_in_reach_of_pair};
use crate::code::{Code, Instruction};
use crate::load_store::arm_family::by_size;
use crate::load_store::branch::Branch;
use crate::load_store::operation::Operand::{Read, Write};
use crate::load_store::operation::{Access, Address, Operation};
use crate::load_store::{LoadStore, Selection};
use crate::register::{Register, Registers};
use crate::select::Selector;
use ir::{Binary, Function, Op, Type, Unary, Value};
use isa::aarch64::Mnemonic::{self, *};

fn widened(ty: Type) -> Type {
    ty.max(Type::I32)
}

impl Selection<Self> for Aarch64 {
    const EXTENDS_BY_SIGN: bool = false;
    const WIDEST: Type = Type::V128;
    /// The function in a descriptor preserves all but its result.
    const CLOBBERED_BY_LOADER: Registers = Registers::of(&[Self::RESULT, Self::LINK]);

    fn compute(selector: &mut Selector<Self>, value: Value) {
        match selector.op(value) {
            Op::Compare(..) => selector.truth(value),
            Op::Select { condition, then, otherwise } => selector.choose(value, condition, then, otherwise),
            Op::Intrinsic { opcode, operands, .. } => selector.intrinsic(value, opcode, operands),
            Op::Prefetch { address, for_writing, locality } => selector.prefetch(address, for_writing, locality),
            _ => selector.atomic(value),
        }
    }

    fn test(selector: &mut Selector<Self>, value: Value) -> Branch<Test> {
        selector.test(value)
    }

    fn negated(test: Test) -> Test {
        match test {
            Test::Flags(condition) => Test::Flags(condition.negated()),
            Test::Zero { ty, is_zero } => Test::Zero { ty, is_zero: !is_zero },
            Test::Bit { bit, is_zero } => Test::Bit { bit, is_zero: !is_zero },
        }
    }

    fn detach(branch: Branch<Test>) -> (Instruction<Operation<Self>>, Branch<Test>) {
        let (instruction, condition) = compare::into_flags(branch);
        (instruction.unwrap_or(Instruction::marker()), compare::on_flags(condition))
    }

    fn fills_register(function: &Function, value: Value, _: u8) -> bool {
        match function.op(value) {
            Op::Unary(operator, _) => operator < Unary::IsConstant,
            op => matches!(op, Op::Binary { .. } | Op::Select { .. }),
        }
    }

    fn extend(selector: &mut Selector<Self>, result: Register, source: Register, ty: Type, signed: bool) {
        let (mnemonics, written) =
            if signed { ([Sxtb, Sxth, Sxtw], Type::I64) } else { ([Uxtb, Uxth, Mov], Type::I32) };
        selector.emit(mnemonics[ty as usize], &[Write(result, written), Read(source, Type::I32)]);
    }

    fn indexed(selector: &mut Selector<Self>, left: Value, right: Value, ty: Type) -> Option<Address> {
        selector.indexed(left, right, ty)
    }

    #[inline]
    fn loader(ty: Type, signed: bool) -> (Mnemonic, Type) {
        match ty {
            Type::I8 | Type::I16 | Type::I32 if signed => ([Ldrsb, Ldrsh, Ldrsw][ty as usize], Type::I64),
            _ => (by_size(ty, [Ldrb, Ldrh, Ldr]), ty),
        }
    }

    #[inline]
    fn storer(ty: Type) -> Mnemonic {
        by_size(ty, [Strb, Strh, Str])
    }

    /// An offset is nine signed bits of bytes, or twelve unsigned bits of the type's size.
    #[inline]
    fn near_part(_: &Function, ty: Type, offset: i32) -> i32 {
        let size = ty.size() as i32;
        match offset {
            -256..256 => offset,
            _ if offset % size != 0 => offset & 0xff,
            _ if (0..4096 * size).contains(&offset) => offset,
            _ => offset & 0xfff,
        }
    }

    fn is_immediate(function: &Function, user: Op, operand: Value, number: i64) -> bool {
        let ty = function.ty(operand);
        match user {
            Op::Store { .. } | Op::Compare(..) if number == 0 => true,
            _ if !ty.is_integer() => false,
            Op::Select { .. } => (-1..=1).contains(&number),
            Op::Compare(..) => is_arithmetic_immediate(number),
            Op::Binary { operator, right, .. } if right == operand => match operator {
                Binary::Add | Binary::Subtract => is_arithmetic_immediate(number),
                Binary::And | Binary::Or | Binary::Xor => operand::logical_immediate(ty, number).is_some(),
                Binary::Multiply => integer::by_shifting(number).is_some(),
                _ => operator.is_shift(),
            },
            _ => false,
        }
    }

    fn paired(access: &Access<Self>) -> Option<Mnemonic> {
        let pair = [(Ldr, Ldp), (Str, Stp)].into_iter().find(|&(single, _)| access.mnemonic == single)?.1;
        is_in_reach_of_pair(access.ty, access.offset).then_some(pair)
    }

    const ADD_AND_SUBTRACT: Option<[Mnemonic; 2]> = Some([Add, Sub]);

    fn improve(_: &Function, code: &mut Code<Self>) {
        crate::load_store::merge::merge_accesses(code);
    }
}
