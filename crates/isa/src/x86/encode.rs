//! Turns an instruction into bytes.
//!
//! ```text
//! prefixes   REX, VEX or EVEX   opcode   ModRM   SIB   displacement   immediate
//! ```
//!
//! ModRM names one register, and either a second register or a way to address memory. Registers have three
//! bits there; REX, VEX and EVEX carry the rest. Bytes that depend on a symbol are left as zeros and
//! reported as [`Field`]s.

use super::address::Address;
use super::form::{Addressing, Immediate, NO_OPERAND, Scheme, flag};
use super::select::{Selection, select, select_ordinary};
use super::{Extras, Instruction, Memory, Mode, Preference, Prefixes, Rounding, table};
use std::fmt;

/// More than any instruction needs, so that a field can be written without a look at its size.
pub const BUFFER_SIZE: usize = 48;

/// What [`encode`] wrote.
#[derive(Clone, Copy, Debug, Default)]
pub struct Encoding {
    pub length: u8,
    /// Where the memory operand's displacement goes, if it has a symbol.
    pub displacement: Option<Field>,
    /// Where the immediate goes, if it has a symbol or is a target.
    pub immediate: Option<Field>,
    /// Nothing in the instruction said how large its operand is.
    pub guessed_size: bool,
}

/// Bytes of an instruction that are yet to be filled in.
#[derive(Clone, Copy, Debug)]
pub struct Field {
    pub offset: u8,
    pub size: u8,
    pub kind: FieldKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FieldKind {
    Absolute,
    /// The processor extends it to 64 bits by its sign.
    Signed,
    /// Counted from the end of the instruction.
    Relative,
    /// A displacement in an instruction that a linker knows how to rewrite.
    Rewritable {
        is_relative: bool,
        has_rex: bool,
    },
    /// The target of a call or jump, counted from the end of the instruction.
    Target,
    /// The target of a jump that has a longer form, should one byte not reach.
    ShortTarget,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EncodeError {
    /// No form takes these kinds of operand.
    Operands,
    /// Some form takes these kinds, but not with this size, immediate, register or mask.
    Details,
    Mode,
    Address,
    Displacement,
    HighByte,
    Lock,
    RepeatedPrefix,
}

impl fmt::Display for EncodeError {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(match self {
            EncodeError::Operands => "operand type mismatch",
            EncodeError::Details => "unsupported operand size, value or register",
            EncodeError::Mode => "unsupported operands in this mode",
            EncodeError::Address => "invalid base or index register",
            EncodeError::Displacement => "displacement out of range",
            EncodeError::HighByte => "ah, bh, ch and dh cannot go with a REX prefix",
            EncodeError::Lock => "unexpected `lock' prefix",
            EncodeError::RepeatedPrefix => "same type of prefix used twice",
        })
    }
}

/// The bits of a REX prefix.
pub(super) mod rex {
    pub const B: u8 = 1;
    pub const X: u8 = 2;
    pub const R: u8 = 4;
    pub const W: u8 = 8;
    pub const PRESENT: u8 = 0x40;
}

/// Writes `instruction` at the start of `buffer`. Bytes past its end may be written too.
#[inline(always)]
pub fn encode(instruction: &Instruction, mode: Mode, buffer: &mut [u8; BUFFER_SIZE]) -> Result<Encoding, EncodeError> {
    // Nearly all that a compiler emits is plain. Spelling that out in constants lets rustc make a copy of the
    // encoder with everything else left out.
    let (prefixes, memory) = (Prefixes::default(), Memory { segment: None, ..instruction.memory });
    let extras = Extras { size: instruction.extras.size, ..Extras::default() };
    let is_plain =
        (instruction.prefixes == prefixes) & instruction.memory.segment.is_none() & instruction.extras.is_plain();
    if is_plain && mode == Mode::Bits64 {
        let plain = Instruction { prefixes, memory, extras, ..*instruction };
        if let Some(selection) = select_ordinary(&plain, Mode::Bits64) {
            return encode_form(&plain, selection, Mode::Bits64, buffer);
        }
    }
    encode_anything(instruction, mode, buffer)
}

#[inline(never)]
fn encode_anything(
    instruction: &Instruction,
    mode: Mode,
    buffer: &mut [u8; BUFFER_SIZE],
) -> Result<Encoding, EncodeError> {
    let selection = select(instruction, mode).ok_or_else(|| explain(instruction, mode))?;
    encode_form(instruction, selection, mode, buffer)
}

#[inline(always)]
fn encode_form(
    instruction: &Instruction,
    selection: Selection,
    mode: Mode,
    buffer: &mut [u8; BUFFER_SIZE],
) -> Result<Encoding, EncodeError> {
    let form = selection.form;
    let address = match form.addressing {
        Addressing::None | Addressing::Register => Address::register(selection, mode),
        _ => Address::memory(instruction, form, mode)?,
    };
    let mut encoder = Encoder { instruction, selection, mode, buffer, length: 0 };
    let has_rex = if form.scheme <= Scheme::Suffixed {
        encoder.legacy_prefixes(&address)?
    } else {
        encoder.vector_prefixes(&address)?;
        false
    };
    encoder.opcode(&address);
    let displacement = if address.displacement_size == 0 { None } else { encoder.displacement(&address, has_rex) };
    let immediate =
        if form.immediate == Immediate::None && form.scheme == Scheme::Legacy { None } else { encoder.immediate() };
    let is_sized = (instruction.extras.size | instruction.memory.size) != 0 || instruction.extras.broadcast.is_some();
    let guessed_size = form.flags & flag::AMBIGUOUS != 0 && !is_sized;
    Ok(Encoding { length: encoder.length as u8, displacement, immediate, guessed_size })
}

#[cold]
fn explain(instruction: &Instruction, mode: Mode) -> EncodeError {
    let (kinds, _) = instruction.shape();
    let exists = |modes: u8| table::forms_for(instruction.mnemonic, kinds).any(|form| form.modes & modes != 0);
    match (exists(mode as u8), exists(u8::MAX)) {
        (true, _) => EncodeError::Details,
        (false, true) => EncodeError::Mode,
        (false, false) => EncodeError::Operands,
    }
}

struct Encoder<'a> {
    instruction: &'a Instruction,
    selection: Selection,
    mode: Mode,
    buffer: &'a mut [u8; BUFFER_SIZE],
    length: usize,
}

impl Encoder<'_> {
    /// Writing always and counting conditionally leaves the processor nothing to mispredict.
    #[inline(always)]
    fn byte_if(&mut self, wanted: bool, byte: u8) {
        self.buffer[self.length % 32] = byte;
        self.length += usize::from(wanted);
    }

    #[inline(always)]
    fn byte(&mut self, byte: u8) {
        self.byte_if(true, byte);
    }

    #[inline(always)]
    fn integer(&mut self, size: u8, value: i64) {
        if let Some(bytes) = self.buffer[self.length % 32..].first_chunk_mut() {
            *bytes = value.to_le_bytes();
        }
        self.length += usize::from(size);
    }

    /// The prefixes that come before the operand-size prefix, in the order that GNU as gives them.
    #[inline(always)]
    fn address_prefixes(&mut self, address: &Address) {
        let Instruction { prefixes, memory, .. } = self.instruction;
        self.byte_if(self.selection.form.flags & flag::WAIT != 0, 0x9b);
        if let Some(segment) = memory.segment {
            self.byte(segment.segment_prefix());
        }
        self.byte_if(prefixes.has(Prefixes::NOTRACK), 0x3e);
        self.byte_if(address.needs_prefix || prefixes.has(Prefixes::ADDRESS_SIZE), 0x67);
    }

    /// Returns whether there is a REX prefix.
    #[inline(always)]
    fn legacy_prefixes(&mut self, address: &Address) -> Result<bool, EncodeError> {
        let (form, prefixes) = (self.selection.form, self.instruction.prefixes);
        let needs_data_prefix = form.data_prefix_modes & self.mode as u8 != 0;
        if (prefixes.0 != 0)
            | self.instruction.memory.segment.is_some()
            | address.needs_prefix
            | (form.flags & flag::WAIT != 0)
        {
            self.address_prefixes(address);
            self.byte_if(needs_data_prefix || prefixes.has(Prefixes::DATA_SIZE), 0x66);
            self.repeat_and_lock()?;
        } else {
            self.byte_if(needs_data_prefix, 0x66);
            self.byte_if(form.prefix >= 2, 0xf5 - form.prefix);
        }
        let rex = self.rex_bits(address) | self.instruction.extras.rex;
        let has_rex = (rex != 0) | (self.selection.numbers & form.byte_registers != 0);
        if has_rex & ((form.flags & flag::NO_REX != 0) | (self.mode != Mode::Bits64)) {
            return Err(if self.mode == Mode::Bits64 { EncodeError::HighByte } else { EncodeError::Mode });
        }
        self.byte_if(has_rex, rex::PRESENT | rex);
        if form.map != 0 {
            self.byte(0x0f);
            self.byte_if(form.map >= 2, 0x34 + 2 * form.map);
        }
        Ok(has_rex)
    }

    #[inline(always)]
    fn repeat_and_lock(&mut self) -> Result<(), EncodeError> {
        let (form, prefixes) = (self.selection.form, self.instruction.prefixes);
        let repeats = [
            (form.prefix == 2, 0xf3),
            (form.prefix == 3, 0xf2),
            (prefixes.has(Prefixes::REP), 0xf3),
            (prefixes.has(Prefixes::REPNE), 0xf2),
        ];
        if repeats.iter().filter(|(present, _)| *present).count() > 1 && !matches!(form.opcode, 0xa6 | 0xa7) {
            return Err(EncodeError::RepeatedPrefix);
        }
        if let Some(&(_, byte)) = repeats.iter().find(|(present, _)| *present) {
            self.byte(byte);
        }
        if prefixes.has(Prefixes::LOCK) && form.flags & flag::LOCKABLE == 0 {
            return Err(EncodeError::Lock);
        }
        self.byte_if(prefixes.has(Prefixes::LOCK), 0xf0);
        Ok(())
    }

    #[inline(always)]
    fn rex_bits(&self, address: &Address) -> u8 {
        let form = self.selection.form;
        let is_wide = form.flags & flag::WIDE != 0;
        (u8::from(is_wide) * rex::W) | (self.selection.number(form.reg) >> 1 & rex::R) | address.rex
    }

    /// VEX, XOP and EVEX pack the mandatory prefix, REX and the opcode map into two to four bytes, with a third
    /// register besides. Register bits are stored inverted.
    #[inline(always)]
    fn vector_prefixes(&mut self, address: &Address) -> Result<(), EncodeError> {
        let (form, extras) = (self.selection.form, &self.instruction.extras);
        if self.instruction.prefixes.0 & !Prefixes::ADDRESS_SIZE.0 != 0 || extras.rex != 0 {
            return Err(EncodeError::RepeatedPrefix);
        }
        self.address_prefixes(address);
        let rex = self.rex_bits(address);
        let extensions = (!rex & 7) << 5;
        let operands = (rex & rex::W) << 4 | (!self.selection.number(form.vvvv) & 15) << 3 | form.prefix;
        let fits_two_bytes = form.map == 1 && rex & !rex::R == 0 && extras.preference != Some(Preference::LongVex);
        let (size, bytes) = match form.scheme {
            Scheme::Evex => {
                let high_reg = !self.selection.number(form.reg) & 16;
                (4, [0x62, extensions | high_reg | form.map, operands | 4, self.evex_decorations()])
            }
            Scheme::Xop => (3, [0x8f, extensions | form.map, operands | form.length << 2, 0]),
            _ if fits_two_bytes => (2, [0xc5, extensions & 0x80 | operands | form.length << 2, 0, 0]),
            _ => (3, [0xc4, extensions | form.map, operands | form.length << 2, 0]),
        };
        self.integer(size, u32::from_le_bytes(bytes).into());
        Ok(())
    }

    /// The last byte of an EVEX prefix. A rounding mode takes the place of the vector's length.
    #[inline(always)]
    fn evex_decorations(&self) -> u8 {
        let (form, extras) = (self.selection.form, &self.instruction.extras);
        let length = match extras.rounding {
            None => form.length,
            Some(Rounding::Quiet) => 0,
            Some(rounding) => rounding as u8,
        };
        let is_special = extras.rounding.is_some() || extras.broadcast.is_some();
        let index = self.instruction.memory.index.map_or(0, |index| index.number);
        let high_vvvv = !(self.selection.number(form.vvvv) | index) & 16;
        u8::from(extras.zeroing) << 7 | length << 5 | u8::from(is_special) << 4 | high_vvvv >> 1 | extras.mask
    }

    #[inline(always)]
    fn opcode(&mut self, address: &Address) {
        let form = self.selection.form;
        let added = if form.addressing == Addressing::None { address.modrm } else { 0 };
        self.byte(if form.scheme == Scheme::Suffixed { 0x0f } else { form.opcode + added });
        let has_modrm = !matches!(form.addressing, Addressing::None | Addressing::Offset);
        self.byte_if(has_modrm, form.modrm | (self.selection.number(form.reg) & 7) << 3 | address.modrm);
        self.byte_if(address.sib.is_some(), address.sib.unwrap_or(0));
    }

    #[inline(always)]
    fn displacement(&mut self, address: &Address, has_rex: bool) -> Option<Field> {
        let (offset, size) = (self.length as u8, address.displacement_size);
        self.integer(size, address.displacement);
        let memory = &self.instruction.memory;
        memory.displacement.symbol?;
        let is_rewritable = self.selection.form.flags & flag::GOT_RELAXABLE != 0;
        let kind = match address.kind {
            FieldKind::Relative if is_rewritable => FieldKind::Rewritable { is_relative: true, has_rex },
            FieldKind::Absolute
                if is_rewritable && self.mode != Mode::Bits64 && (memory.base.is_some() || memory.index.is_none()) =>
            {
                FieldKind::Rewritable { is_relative: false, has_rex }
            }
            kind => kind,
        };
        Some(Field { offset, size, kind })
    }

    #[inline(always)]
    fn immediate(&mut self) -> Option<Field> {
        let (form, value) = (self.selection.form, self.instruction.immediate);
        let (size, second_size, kind) = match form.immediate {
            Immediate::None | Immediate::One | Immediate::Three | Immediate::Nibble => {
                self.trailing_byte();
                return None;
            }
            Immediate::Byte | Immediate::SignedByte => (1, 0, FieldKind::Absolute),
            Immediate::Word => (2, 0, FieldKind::Absolute),
            Immediate::Doubleword => (4, 0, FieldKind::Absolute),
            Immediate::SignedDoubleword => (4, 0, FieldKind::Signed),
            Immediate::Quadword => (8, 0, FieldKind::Absolute),
            Immediate::ByteByte => (1, 1, FieldKind::Absolute),
            Immediate::WordByte => (2, 1, FieldKind::Absolute),
            Immediate::WordWord => (2, 2, FieldKind::Absolute),
            Immediate::DoublewordWord => (4, 2, FieldKind::Absolute),
            Immediate::Relaxable => (1, 0, FieldKind::ShortTarget),
            Immediate::Relative8 => (1, 0, FieldKind::Target),
            Immediate::Relative16 => (2, 0, FieldKind::Target),
            Immediate::Relative32 => (4, 0, FieldKind::Target),
        };
        let is_pending = value.symbol.is_some() || matches!(kind, FieldKind::Target | FieldKind::ShortTarget);
        let field = Field { offset: self.length as u8, size, kind };
        self.integer(size, if is_pending { 0 } else { value.addend });
        self.integer(second_size, self.instruction.extras.second_immediate.into());
        is_pending.then_some(field)
    }

    /// Where the immediate would be, 3DNow! has its opcode and some AVX instructions a fourth register.
    #[inline(always)]
    fn trailing_byte(&mut self) {
        let form = self.selection.form;
        if form.scheme == Scheme::Suffixed {
            self.byte(form.opcode);
        } else if form.is4 != NO_OPERAND {
            self.byte(self.selection.number(form.is4) << 4 | self.instruction.immediate.addend as u8 & 15);
        }
    }
}
