//! Instruction selection for ARM. Arithmetic on 8 and 16 bits is done on 32.

mod atomic;
mod compare;
mod double_word;
mod float;
mod integer;
mod operand;
mod unaligned;

use super::draft::{ENTRY_BYTES, TABLE_REACH};
use super::{Arm, Own, improve, is_addable, is_encodable, is_thumb};
use crate::code::{Code, Instruction};
use crate::load_store::arm_family::by_size;
use crate::load_store::branch::Branch;
use crate::load_store::operation::{Access, Address, Operand, Operation};
use crate::load_store::{LoadStore, Selection};
use crate::register::{Register, Registers};
use crate::select::Selector;
use ir::{Binary, Block, Exit, Function, Op, Type, Value};
use isa::arm::Mnemonic::{self, *};
use isa::risc::Condition;

fn read(register: Register) -> Operand {
    Operand::Read(register, Type::I32)
}

fn write(register: Register) -> Operand {
    Operand::Write(register, Type::I32)
}

/// The double register whose upper half is the odd single register with this DWARF number.
fn around(number: u8) -> Register {
    Arm::register_numbered(number - 1).expect("only odd single registers are not the allocator's")
}

impl Selection<Self> for Arm {
    const EXTENDS_BY_SIGN: bool = false;
    const WIDEST: Type = Type::F64;
    /// Blocks need not be aligned, and VFP's loads must be.
    const BLOCK_PIECE: Type = Type::I32;
    const CLOBBERED_BY_LOADER: Registers = Registers(Self::CLOBBERED_BY_CALLS.0 | 1 << Self::LINK.0);

    #[inline]
    fn overrides(selector: &mut Selector<Self>, value: Value) -> bool {
        selector.unaligned_float(value).is_some()
    }

    fn compute(selector: &mut Selector<Self>, value: Value) {
        match selector.op(value) {
            Op::Select { condition, then, otherwise } if selector.as_ordering(value).is_none() => {
                selector.choose(value, condition, then, otherwise)
            }
            Op::Compare(..) | Op::Select { .. } => selector.truth(value),
            Op::Prefetch { address, .. } => {
                let address = selector.register(address);
                selector.emit(Pld, &[Operand::Pointed(address)]);
            }
            _ => selector.atomic(value),
        }
    }

    fn test(selector: &mut Selector<Self>, value: Value) -> Branch<Condition> {
        Branch { test: selector.flags(value), registers: [Register::NONE; 2] }
    }

    fn negated(test: Condition) -> Condition {
        test.inverse()
    }

    fn detach(branch: Branch<Condition>) -> (Instruction<Operation<Self>>, Branch<Condition>) {
        (Instruction::marker(), branch)
    }

    fn switch(selector: &mut Selector<Self>, block: Block, index: Value) -> bool {
        let exit = selector.function.blocks[block].exit;
        let fits =
            matches!(exit, Exit::Table { entries, .. } if entries.len() < (TABLE_REACH / ENTRY_BYTES / 8) as usize);
        if fits {
            let last = selector.last_use(index);
            selector.push(Operation::Own(Own::Switch(block)).reading([last, Register::NONE]));
        }
        fits
    }

    fn fills_register(_: &Function, _: Value, _: u8) -> bool {
        true
    }

    fn extend(selector: &mut Selector<Self>, result: Register, source: Register, ty: Type, signed: bool) {
        let mnemonics = if signed { [Sxtb, Sxth, Mov] } else { [Uxtb, Uxth, Mov] };
        selector.emit(by_size(ty, mnemonics), &[write(result), read(source)]);
    }

    fn receive_part(selector: &mut Selector<Self>, value: Value, number: u8) {
        let result = selector.result(value);
        selector.push(Operation::Own(Own::FromUpper).writing(result, &[around(number)]));
    }

    fn pass_part(selector: &mut Selector<Self>, value: Value, number: u8) {
        let (action, source) = (crate::code::Action::Machine(Operation::Own(Own::ToUpper)), selector.register(value));
        selector.push(Instruction::new(
            action,
            (around(number), crate::code::Role::Update),
            (source, crate::code::Role::Read),
        ));
    }

    fn split(selector: &mut Selector<Self>, [low, high]: [Register; 2], double: Register) {
        selector.emit(Vmov, &[write(low), write(high), Operand::Read(double, Type::F64)]);
    }

    fn join(selector: &mut Selector<Self>, double: Register, words: [Register; 2]) {
        // Only the first two registers of an instruction can be the machine's own.
        let high = selector.temporary(Type::I32);
        selector.copy(Type::I32, high, words[1]);
        selector.emit(Vmov, &[Operand::Write(double, Type::F64), read(words[0]), read(high)]);
    }

    fn indexed(selector: &mut Selector<Self>, left: Value, right: Value, ty: Type) -> Option<Address> {
        selector.indexed(left, right, ty)
    }

    #[inline]
    fn loader(ty: Type, signed: bool) -> (Mnemonic, Type) {
        let mnemonics = if signed { [Ldrsb, Ldrsh, Ldr] } else { [Ldrb, Ldrh, Ldr] };
        (if ty.is_integer() { by_size(ty, mnemonics) } else { Vldr }, ty)
    }

    #[inline]
    fn storer(ty: Type) -> Mnemonic {
        if ty.is_integer() { by_size(ty, [Strb, Strh, Str]) } else { Vstr }
    }

    #[inline]
    fn near_part(function: &Function, ty: Type, offset: i32) -> i32 {
        let (reach, mask) = match ty {
            _ if !ty.is_integer() => (if offset % 4 == 0 { -1020..1024 } else { 0..0 }, 0x3fc),
            _ if is_thumb(function) => (-255..4096, 0xfff),
            Type::I16 => (-255..256, 0xff),
            _ => (-4095..4096, 0xfff),
        };
        if reach.contains(&offset) { offset } else { offset & mask }
    }

    fn is_immediate(function: &Function, user: Op, operand: Value, number: i64) -> bool {
        let fits = |number| is_encodable(function, number);
        match user {
            Op::Compare(..) if number == 0 => true,
            _ if !function.ty(operand).is_integer() => false,
            Op::Select { .. } => fits(number) || fits(!number),
            Op::Compare(condition, ..) => compare::with_number(function, condition, number).is_some(),
            Op::Binary { operator, right, .. } => match operator {
                Binary::Add => is_addable(function, number),
                Binary::Subtract | Binary::Or | Binary::Xor => fits(number),
                Binary::And => fits(number) || fits(!number) || (number as u32).wrapping_add(1).is_power_of_two(),
                Binary::Multiply => integer::by_shifting(number).is_some(),
                _ => operator.is_shift() && right == operand,
            },
            _ => false,
        }
    }

    /// Whatever has a frame may need the scratch register to reach all of it.
    fn settle(function: &Function, code: &mut Code<Self>) {
        if code.slots.iter().any(|slot| slot.size > 0) || function.traits.argument_room > 0 || code.needs.outgoing > 0 {
            code.written.insert(Self::SCRATCH);
        }
    }

    fn paired(access: &Access<Self>) -> Option<Mnemonic> {
        let is_near = (-252..1020).contains(&access.offset) && access.offset % 4 == 0;
        [(Ldr, Ldrd), (Str, Strd)]
            .into_iter()
            .find(|&(single, _)| access.mnemonic == single && access.is_aligned && is_near)
            .map(|(_, pair)| pair)
    }

    fn writes_back(ty: Type) -> bool {
        ty.is_integer()
    }

    const ADD_AND_SUBTRACT: Option<[Mnemonic; 2]> = Some([Add, Sub]);

    fn improve(function: &Function, code: &mut Code<Self>) {
        improve::improve(function, code);
    }
}
