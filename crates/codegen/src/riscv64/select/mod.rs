//! Instruction selection for RISC-V. Most instructions on 32 bits extend their result by its sign, and comparisons
//! take whole registers, so an `i32` is best kept that way. Arithmetic on 8 and 16 bits is done on 32.

mod atomic;
mod compare;
mod float;
mod integer;
mod intrinsic;

use super::{CLOBBERED_BY_CALLS, Riscv64, is_small};
use crate::code::Instruction;
use crate::load_store::branch::Branch;
use crate::load_store::extension::{is_extended_within, is_non_negative};
use crate::load_store::operation::Operand::{self, Number, Read};
use crate::load_store::operation::{Operation, plain};
use crate::load_store::{LoadStore, Selection};
use crate::register::{Register, Registers};
use crate::select::Selector;
use ir::Type::I64;
use ir::{Binary, Condition, Function, Op, Type, Unary, Value};
use isa::riscv::Mnemonic::{self, *};
use target::Cpu;

fn whole(register: Register) -> Operand {
    Read(register, I64)
}

impl Selector<'_, Riscv64> {
    fn has(&self, feature: Cpu) -> bool {
        self.function.traits.cpu.includes(feature)
    }

    /// Keeps `width` bits from `start` up, extends them, and moves them to `place`: a shift up and one down.
    fn move_field(&mut self, result: Register, source: Register, [start, width, place]: [i64; 3], signed: bool) {
        let raised = self.compute(Slli, I64, &[whole(source), Number(64 - start - width)]);
        self.compute_into(if signed { Srai } else { Srli }, result, I64, &[whole(raised), Number(64 - width - place)]);
    }
}

impl Selection<Self> for Riscv64 {
    const EXTENDS_BY_SIGN: bool = true;
    const WIDEST: Type = I64;
    const CLOBBERED_BY_LOADER: Registers = Registers(CLOBBERED_BY_CALLS.0 | Registers::of(&[Self::LINK]).0);

    fn compute(selector: &mut Selector<Self>, value: Value) {
        match selector.op(value) {
            Op::Compare(condition, left, right) => selector.truth(value, condition, left, right),
            Op::Select { condition, then, otherwise } => selector.choose(value, condition, then, otherwise),
            Op::Intrinsic { opcode, operands, .. } => selector.intrinsic(value, opcode, operands),
            // RV64GC has no such hint.
            Op::Prefetch { .. } => {}
            _ => selector.atomic(value),
        }
    }

    fn test(selector: &mut Selector<Self>, value: Value) -> Branch<Condition> {
        selector.test(value)
    }

    fn negated(test: Condition) -> Condition {
        test.negated()
    }

    fn detach(branch: Branch<Condition>) -> (Instruction<Operation<Self>>, Branch<Condition>) {
        let (mnemonic, [left, right], is_inverted) = compare::as_difference(branch);
        let test = if is_inverted { Condition::Equal } else { Condition::NotEqual };
        let instruction = plain(mnemonic, &[Operand::Write(Self::SPARE, I64), whole(left), whole(right)]);
        (instruction, Branch { test, registers: [Self::SPARE, Register::NONE] })
    }

    /// The bitwise instructions have no forms for 32 bits, so they depend on their operands.
    fn fills_register(function: &Function, value: Value, depth: u8) -> bool {
        let fills = |operand| depth > 0 && is_extended_within::<Self>(function, operand, true, depth - 1);
        match function.op(value) {
            Op::Binary { operator: Binary::And, left, right, .. } => match [left, right].map(fills) {
                [true, true] => true,
                [true, false] => is_non_negative(function, left, depth),
                [false, is_filled] => is_filled && is_non_negative(function, right, depth),
            },
            Op::Binary { operator: Binary::Or | Binary::Xor, left, right, .. } => fills(left) && fills(right),
            Op::Unary(Unary::Not, operand) => fills(operand),
            Op::Intrinsic { .. } => false,
            _ => true,
        }
    }

    fn extend(selector: &mut Selector<Self>, result: Register, source: Register, ty: Type, signed: bool) {
        let mnemonic = match (ty, signed) {
            (Type::I8, false) => return selector.compute_into(Andi, result, I64, &[whole(source), Number(0xff)]),
            (Type::I32, true) => SextW,
            (Type::I32, false) if selector.has(Cpu::ZBA) => ZextW,
            (Type::I16, false) if selector.has(Cpu::ZBB) => ZextH,
            (_, true) if selector.has(Cpu::ZBB) => [SextB, SextH][ty as usize],
            _ => return selector.move_field(result, source, [0, ty.bits().into(), 0], signed),
        };
        selector.compute_into(mnemonic, result, I64, &[whole(source)]);
    }

    #[inline]
    fn loader(ty: Type, signed: bool) -> (Mnemonic, Type) {
        (if signed { [Lb, Lh, Lw, Ld, Flw, Fld] } else { [Lbu, Lhu, Lwu, Ld, Flw, Fld] }[ty as usize], ty)
    }

    #[inline]
    fn storer(ty: Type) -> Mnemonic {
        [Sb, Sh, Sw, Sd, Fsw, Fsd][ty as usize]
    }

    #[inline]
    fn near_part(_: &Function, _: Type, offset: i32) -> i32 {
        offset << 20 >> 20
    }

    fn is_immediate(function: &Function, user: Op, operand: Value, number: i64) -> bool {
        match user {
            Op::Store { .. } if number == 0 => true,
            _ if !function.ty(operand).is_integer() => false,
            Op::Compare(condition, ..) => compare::against_zero(condition, number).is_some(),
            Op::Select { .. } => is_small(number),
            Op::Binary { operator, right, .. } if right == operand => match operator {
                Binary::Add | Binary::And | Binary::Or | Binary::Xor => is_small(number),
                Binary::Subtract => is_small(number.wrapping_neg()),
                _ => operator.is_shift(),
            },
            _ => false,
        }
    }
}
