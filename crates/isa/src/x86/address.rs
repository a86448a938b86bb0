//! The `rm` operand: the half of ModRM that names a register or an address, with its SIB byte and
//! displacement.
//!
//! Three encodings are taken for other purposes. rsp's number in ModRM means that a SIB byte follows, and as
//! an index it means none; rbp's number with no displacement means no base, or in ModRM, rip.

use super::encode::{EncodeError, FieldKind, rex};
use super::form::{Addressing, Form};
use super::select::Selection;
use super::{Instruction, Memory, Mnemonic, Mode, Operand, Prefixes, Register, RegisterClass};

const SP: u8 = 4;
const BP: u8 = 5;

#[derive(Clone, Copy)]
pub(super) struct Address {
    /// The `mod` and `rm` fields of ModRM.
    pub modrm: u8,
    pub sib: Option<u8>,
    /// REX.X and REX.B.
    pub rex: u8,
    /// The address is not of the size that is usual in this mode.
    pub needs_prefix: bool,
    pub displacement_size: u8,
    pub displacement: i64,
    pub kind: FieldKind,
}

impl Address {
    const EMPTY: Address = Address {
        modrm: 0,
        sib: None,
        rex: 0,
        needs_prefix: false,
        displacement_size: 0,
        displacement: 0,
        kind: FieldKind::Absolute,
    };

    /// EVEX keeps the register's fifth bit where an index would have its fourth.
    #[inline(always)]
    pub fn register(selection: Selection, mode: Mode) -> Address {
        let number = selection.number(selection.form.rm);
        let needs_prefix = selection.form.address_size & !(mode as u8) != 0;
        Address { modrm: number & 7, rex: number >> 3, needs_prefix, ..Address::EMPTY }
    }

    #[inline(always)]
    pub fn memory(instruction: &Instruction, form: &Form, mode: Mode) -> Result<Address, EncodeError> {
        let memory = &instruction.memory;
        let is_simple = memory.index.is_none() && form.addressing == Addressing::Memory && form.address_size == 0;
        match memory.base {
            Some(base) if is_simple && base.class == RegisterClass::Quadword && mode == Mode::Bits64 => {
                let sib = (base.number & 7 == SP).then_some(SP << 3 | SP);
                let address = Address { modrm: base.number & 7, sib, rex: base.number >> 3, ..Address::EMPTY };
                address.displaced(instruction, form, 8, base.number & 7 == BP)
            }
            // Lending the instruction itself would keep all of it in memory on the quick path too.
            _ => Address::general(*instruction, form, mode),
        }
    }

    #[inline(never)]
    fn general(instruction: Instruction, form: &Form, mode: Mode) -> Result<Address, EncodeError> {
        let (instruction, memory) = (&instruction, &instruction.memory);
        let size = address_size(instruction, form, mode).ok_or(EncodeError::Address)?;
        let address = Address { needs_prefix: size != mode as u8, ..Address::EMPTY };
        match (memory.base, memory.index) {
            _ if form.addressing == Addressing::Offset => address.with_full_displacement(instruction, size, size),
            _ if size == 2 => address.sixteen_bit(instruction, form),
            (Some(Register { class: RegisterClass::InstructionPointer, .. }), None) => {
                let address = Address { modrm: BP, ..address }.with_full_displacement(instruction, size, 4)?;
                Ok(Address { kind: FieldKind::Relative, ..address })
            }
            (Some(Register { class: RegisterClass::InstructionPointer, .. }), Some(_)) => Err(EncodeError::Address),
            (None, None) if mode != Mode::Bits64 => {
                Address { modrm: BP, ..address }.with_full_displacement(instruction, size, 4)
            }
            (None, _) => address.indexed(memory, BP)?.with_full_displacement(instruction, size, 4),
            (Some(base), None) if base.number & 7 != SP && form.addressing == Addressing::Memory => {
                let address = Address { modrm: base.number & 7, rex: base.number >> 3, ..address };
                address.displaced(instruction, form, size, base.number & 7 == BP)
            }
            (Some(base), _) => {
                address.indexed(memory, base.number)?.displaced(instruction, form, size, base.number & 7 == BP)
            }
        }
    }

    fn indexed(self, memory: &Memory, base: u8) -> Result<Address, EncodeError> {
        let (index, scale) = match memory.index {
            None => (SP, 0),
            Some(index) if index.number == SP && index.size() != 0 => return Err(EncodeError::Address),
            Some(index) if matches!(memory.scale, 1 | 2 | 4 | 8) => (index.number, memory.scale.ilog2() as u8),
            Some(_) => return Err(EncodeError::Address),
        };
        let sib = Some(scale << 6 | (index & 7) << 3 | base & 7);
        Ok(Address { modrm: SP, sib, rex: (index >> 2 & rex::X) | (base >> 3 & rex::B), ..self })
    }

    /// The 8086 has only eight ways to address: bx or bp, si or di, or one of each.
    fn sixteen_bit(self, instruction: &Instruction, form: &Form) -> Result<Address, EncodeError> {
        let Memory { base, index, scale, .. } = instruction.memory;
        let modrm = match (base.map(|base| base.number), index.map(|index| index.number)) {
            (None, None) => return Address { modrm: 6, ..self }.with_full_displacement(instruction, 2, 2),
            (Some(base @ (3 | BP)), Some(index @ (6 | 7))) if scale == 1 => base - 3 + index - 6,
            (Some(index @ (6 | 7)), None) => index - 2,
            (Some(BP), None) => 6,
            (Some(3), None) => 7,
            _ => return Err(EncodeError::Address),
        };
        Address { modrm, ..self }.displaced(instruction, form, 2, modrm == 6)
    }

    /// Adds the shortest displacement that will do.
    #[inline(always)]
    fn displaced(
        self,
        instruction: &Instruction,
        form: &Form,
        size: u8,
        needs_one: bool,
    ) -> Result<Address, EncodeError> {
        let full = self.with_full_displacement(instruction, size, size.min(4))?;
        let asked = instruction.extras.displacement_size;
        let unit = if instruction.extras.broadcast.is_some() { form.broadcast_size } else { form.displacement_unit };
        let scaled = full.displacement >> unit.trailing_zeros();
        let is_known = instruction.memory.displacement.symbol.is_none() & (asked < 2);
        let is_short = is_known & (i64::from(scaled as i8) * i64::from(unit) == full.displacement);
        let is_absent = is_known & (full.displacement == 0) & !needs_one & (asked == 0);
        let (mode, displacement_size, displacement) = match (is_absent, is_short) {
            (true, _) => (0x00, 0, 0),
            (false, true) => (0x40, 1, scaled),
            (false, false) => (0x80, full.displacement_size, full.displacement),
        };
        Ok(Address { modrm: self.modrm | mode, displacement_size, displacement, ..full })
    }

    /// Addresses narrower than 64 bits wrap around, and so does a `lea` into a narrow register.
    #[inline(always)]
    fn with_full_displacement(
        self,
        instruction: &Instruction,
        address_size: u8,
        size: u8,
    ) -> Result<Address, EncodeError> {
        let written = instruction.memory.displacement.as_number().unwrap_or(0);
        let unused_bits = 64 - 8 * u32::from(size);
        let displacement = written << unused_bits >> unused_bits;
        let is_narrow =
            matches!(instruction.operands[0], Operand::Register(register) if register.class != RegisterClass::Quadword);
        let wraps = address_size == size || instruction.mnemonic == Mnemonic::Lea && is_narrow;
        if displacement != written && !(wraps && written.unsigned_abs() >> (8 * size) == 0) {
            return Err(EncodeError::Displacement);
        }
        let is_signed = instruction.memory.displacement.symbol.is_some() && !wraps;
        let kind = if is_signed { FieldKind::Signed } else { FieldKind::Absolute };
        Ok(Address { displacement_size: size, displacement, kind, ..self })
    }
}

/// The size of the address in bytes, if its registers agree with each other, the form and the mode.
fn address_size(instruction: &Instruction, form: &Form, mode: Mode) -> Option<u8> {
    let memory = &instruction.memory;
    let has_vector_index =
        matches!(form.addressing, Addressing::XmmIndex | Addressing::YmmIndex | Addressing::ZmmIndex);
    let index = memory.index.filter(|_| !has_vector_index);
    let other_size = if mode == Mode::Bits32 { 2 } else { 4 };
    let implied = (form.address_size != 0).then_some(form.address_size);
    let mut sizes = [memory.base.map(Register::size), index.map(Register::size), implied].into_iter().flatten();
    let size =
        sizes.next().unwrap_or(if instruction.prefixes.has(Prefixes::ADDRESS_SIZE) { other_size } else { mode as u8 });
    let index_is_valid = index.is_none_or(|index| index.class != RegisterClass::InstructionPointer);
    (sizes.all(|other| other == size) && index_is_valid && (size == mode as u8 || size == other_size)).then_some(size)
}
