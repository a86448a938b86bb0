//! Chooses the form that encodes an instruction: the first in the table that can hold its operands.

use super::form::{Addressing, Form, Immediate, Scheme, flag};
use super::{Instruction, Mnemonic, Mode, Preference, Prefixes, RegisterClass, Rounding, table};
use crate::{Modifier, Value};

/// A form, and the numbers of the instruction's registers.
#[derive(Clone, Copy)]
pub(super) struct Selection {
    pub form: &'static Form,
    /// A byte for each operand.
    pub numbers: u32,
}

impl Selection {
    /// The number of the register at `position` among the operands, or 0 if there is none.
    #[inline(always)]
    pub fn number(self, position: u8) -> u8 {
        (u64::from(self.numbers) >> (8 * (position & 7))) as u8
    }
}

/// The form that would encode the instruction, if any can.
pub fn form_for(instruction: &Instruction, mode: Mode) -> Option<&'static Form> {
    select(instruction, mode).map(|selection| selection.form)
}

pub(super) fn select(instruction: &Instruction, mode: Mode) -> Option<Selection> {
    select_where(instruction, mode, |form, numbers| holds_the_unusual(form, instruction, mode, numbers))
}

/// The same for an instruction with no extras, if its form is one about which there is nothing more to ask.
#[inline(always)]
pub(super) fn select_ordinary(instruction: &Instruction, mode: Mode) -> Option<Selection> {
    let is_ordinary = |form: &Form| form.scheme == Scheme::Legacy && form.addressing as u8 <= Addressing::Memory as u8;
    let lacks_base = |form: &Form| form.addressing == Addressing::Offset && instruction.memory.base.is_some();
    select_where(instruction, mode, |form, _| !lacks_base(form))
        .filter(|selection| is_ordinary(selection.form) && selection.form.mnemonic != Mnemonic::Xchg)
}

#[inline(always)]
fn select_where(instruction: &Instruction, mode: Mode, suits: impl Fn(&Form, u32) -> bool) -> Option<Selection> {
    let (kinds, numbers) = instruction.shape();
    for form in table::forms_for(instruction.mnemonic, kinds) {
        let has_registers = numbers & form.fixed_mask == form.fixed_numbers;
        if has_registers
            && has_size(form, instruction, mode)
            && holds_immediate(form, instruction)
            && suits(form, numbers)
        {
            return Some(Selection { form, numbers });
        }
    }
    None
}

#[inline(always)]
fn has_size(form: &Form, instruction: &Instruction, mode: Mode) -> bool {
    let (suffix, memory_size) = (instruction.extras.size, instruction.memory.size);
    let exists = form.modes & mode as u8 != 0;
    let is_default = form.default_modes & mode as u8 != 0;
    if let Some(count) = instruction.extras.broadcast {
        let fills =
            count == 0 && is_default || u32::from(count) * u32::from(form.broadcast_size) == form.memory_size.into();
        let is_element = memory_size == 0 || memory_size == form.broadcast_size;
        form.broadcast_size != 0 && fills && is_element && (suffix == 0 || suffix == form.size)
    } else if suffix != 0 {
        exists && suffix == form.size && (is_default || form.address_size == 0 || form.address_size == mode as u8)
    } else if memory_size != 0 && form.memory_size != 0 {
        exists && memory_size == form.memory_size
    } else {
        is_default
    }
}

#[inline(always)]
fn holds_immediate(form: &Form, instruction: &Instruction) -> bool {
    let Value { symbol, modifier, addend } = instruction.immediate;
    // As in GNU as, a number may be written as unsigned or as the negative of an unsigned one, and 0xffffffff is -1
    // to any operation of 32 bits or fewer.
    let addend = if form.size <= 4 && addend >> 32 == 0 { (addend as i32).into() } else { addend };
    let fits = |bits: u32| symbol.is_some() || addend.unsigned_abs() >> bits == 0;
    match form.immediate {
        Immediate::None
        | Immediate::Relative8
        | Immediate::Relative16
        | Immediate::Relative32
        | Immediate::Quadword => true,
        Immediate::Relaxable => instruction.extras.displacement_size < 2,
        Immediate::One => symbol.is_none() && addend == 1,
        Immediate::Three => symbol.is_none() && addend == 3,
        Immediate::Nibble => symbol.is_none() && (0..16).contains(&addend),
        Immediate::SignedByte => {
            symbol.is_none() && (i8::try_from(addend).is_ok() || form.size == 2 && (0xff80..=0xffff).contains(&addend))
        }
        Immediate::Byte | Immediate::ByteByte => fits(8),
        Immediate::Word | Immediate::WordByte | Immediate::WordWord => fits(16),
        Immediate::Doubleword | Immediate::DoublewordWord => fits(32),
        Immediate::SignedDoubleword if symbol.is_some() => {
            !matches!(modifier, Modifier::GotOff | Modifier::PltOff | Modifier::GotPlt)
        }
        Immediate::SignedDoubleword => i32::try_from(addend).is_ok(),
    }
}

fn holds_the_unusual(form: &Form, instruction: &Instruction, mode: Mode, numbers: u32) -> bool {
    // Opcode 90 does nothing at all, while exchanging eax with itself clears the top of rax.
    let is_false_nop =
        mode == Mode::Bits64 && form.mnemonic == Mnemonic::Xchg && (form.opcode, form.size, numbers) == (0x90, 4, 0);
    !is_false_nop
        && holds_address(form, instruction, mode)
        && holds_decorations(form, instruction)
        && is_preferred(form, instruction)
}

fn holds_address(form: &Form, instruction: &Instruction, mode: Mode) -> bool {
    let memory = &instruction.memory;
    let has_index = |class| {
        memory.index.is_some_and(|index| index.class == class && (index.number < 16 || form.scheme == Scheme::Evex))
    };
    match form.addressing {
        Addressing::XmmIndex => has_index(RegisterClass::Xmm),
        Addressing::YmmIndex => has_index(RegisterClass::Ymm),
        Addressing::ZmmIndex => has_index(RegisterClass::Zmm),
        Addressing::Offset => {
            let is_far = memory.displacement.as_number().is_some_and(|address| i32::try_from(address).is_err());
            let is_narrow = mode != Mode::Bits64 || instruction.prefixes.has(Prefixes::ADDRESS_SIZE);
            let is_shortest = is_narrow && memory.displacement.modifier != Modifier::Got;
            memory.base.is_none()
                && memory.index.is_none()
                && (is_shortest || is_far || form.mnemonic == Mnemonic::Movabs)
        }
        _ => true,
    }
}

fn holds_decorations(form: &Form, instruction: &Instruction) -> bool {
    let extras = &instruction.extras;
    let has = |flag| form.flags & flag != 0;
    let masks = if extras.mask == 0 { !has(flag::NEEDS_MASK) } else { has(flag::MASKABLE) };
    let stores = form.rm == 0 && form.addressing != Addressing::Register;
    let zeroes = !extras.zeroing || has(flag::ZEROING) && extras.mask != 0 && !stores;
    let rounds = match extras.rounding {
        None => true,
        Some(Rounding::Quiet) => has(flag::SUPPRESSES_EXCEPTIONS),
        Some(_) => has(flag::ROUNDING),
    };
    masks && zeroes && rounds
}

fn is_preferred(form: &Form, instruction: &Instruction) -> bool {
    // A wish for a direction is only heeded by instructions that have both.
    let has_opposite =
        || table::forms_for(form.mnemonic, form.kinds).any(|other| other.rm != form.rm && other.scheme == form.scheme);
    match instruction.extras.preference {
        None => true,
        Some(Preference::Vex) => form.scheme == Scheme::Vex,
        Some(Preference::LongVex) => form.scheme == Scheme::Vex && form.fixed_numbers == 0,
        Some(Preference::Evex) => form.scheme == Scheme::Evex,
        Some(Preference::Load) => form.rm != 0 || !has_opposite(),
        Some(Preference::Store) => form.rm == 0 || !has_opposite(),
    }
}
