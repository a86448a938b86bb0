//! Putting things in the current section: bytes if they are known, and otherwise fixups and gaps.

use super::{ChoiceId, ObjectWriter, Origin};
use crate::machine::FixupKind;
use crate::risc::InstructionSet;
use base::{Result, bail};
use isa::x86::Mode;
use isa::{Modifier, Symbol, Value};
use object::elf;

/// The most that a section can hold in the file.
pub const LARGEST_SECTION: u64 = 1 << 31;
/// The most that all of them can hold together.
pub const LARGEST_OBJECT: u64 = 1 << 32;
/// The most that one can hold if it is all zeros: as much as any C object can.
pub const LARGEST_ZERO_SECTION: u64 = 1 << 62;

/// Bytes whose value depends on a symbol.
#[derive(Clone, Copy)]
pub struct Fixup {
    pub offset: u32,
    pub gaps: u32,
    pub size: u8,
    pub kind: FixupKind,
    pub value: Value,
    pub origin: Origin,
}

/// Bytes whose number depends on the layout.
#[derive(Clone, Copy)]
pub struct Gap {
    pub offset: u64,
    pub kind: GapKind,
    pub origin: Origin,
}

#[derive(Clone, Copy)]
pub enum GapKind {
    /// Follows a short jump, and is empty unless that has to grow.
    Branch {
        target: Symbol,
        modifier: Modifier,
        growth: u8,
    },
    /// A whole instruction.
    Choice(ChoiceId),
    /// Empty. It follows RISC-V code that the linker may shorten.
    Relaxable,
    Align {
        power: u8,
        most: u32,
        fill: Fill,
    },
    Repeat {
        count: Symbol,
        fill: Fill,
    },
    /// `.org`
    Advance {
        to: Symbol,
        byte: u8,
    },
    Leb128 {
        value: Symbol,
        signed: bool,
    },
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Fill {
    /// Copies of an integer of `size` bytes, of which only four can be other than zero.
    Pattern {
        size: u8,
        bytes: [u8; 4],
    },
    X86Nops {
        mode: Mode,
        longest: u8,
    },
    Nops(InstructionSet),
}

impl Fill {
    pub const ZEROS: Fill = Fill::pattern(1, 0);

    pub const fn pattern(size: u8, value: i64) -> Fill {
        Fill::Pattern { size, bytes: (value as u32).to_le_bytes() }
    }

    pub fn unit(self) -> u64 {
        if let Fill::Pattern { size, .. } = self { size.into() } else { 1 }
    }

    pub fn write(self, output: &mut Vec<u8>, length: u64) {
        let length = length as usize;
        match self {
            Fill::Pattern { size: 1, bytes } => output.resize(output.len() + length, bytes[0]),
            Fill::Pattern { size, bytes } => {
                // What is too short for a whole copy comes first.
                let (pattern, odd) = (u64::from(u32::from_le_bytes(bytes)).to_le_bytes(), length % usize::from(size));
                output.resize(output.len() + odd, 0);
                output.extend(pattern[..size.into()].iter().cycle().take(length - odd));
            }
            Fill::Nops(set) => set.write_nops(output, length),
            Fill::X86Nops { mode, longest } => crate::x86::padding::write(output, length, mode, longest),
        }
    }
}

/// Appends a number seven bits at a time, in at least `least` bytes. Each byte's top bit says that more follow.
#[inline]
pub fn write_leb128(output: &mut impl Extend<u8>, signed: bool, value: i64, least: u64) {
    let size = leb128_size(signed, value).max(least);
    let value = if signed { i128::from(value) } else { i128::from(value as u64) };
    output.extend((0..size).map(|index| (value >> (7 * index)) as u8 & 0x7f | u8::from(index + 1 < size) << 7));
}

#[inline]
pub fn leb128_size(signed: bool, value: i64) -> u64 {
    let bits = if signed { 65 - (value ^ value >> 63).leading_zeros() } else { 64 - (value | 1).leading_zeros() };
    bits.div_ceil(7).into()
}

/// Whether `value` can be written in `size` bytes: as an unsigned number, or as the negative of one.
pub fn fits(value: i64, size: u8) -> bool {
    size >= 8 || value.unsigned_abs() >> (8 * size) == 0
}

impl ObjectWriter {
    #[inline]
    pub(crate) fn bytes(&mut self, bytes: &[u8]) -> Result<()> {
        let part = self.part();
        match &mut part.zeros {
            None => part.data.extend_from_slice(bytes),
            Some(zeros) if bytes.iter().all(|&byte| byte == 0) => *zeros += bytes.len() as u64,
            Some(_) => bail!("attempt to store a non-zero value in a section that holds only zeros"),
        }
        Ok(())
    }

    #[inline]
    pub(crate) fn integer(&mut self, size: u8, value: Value) -> Result<()> {
        let number = value.as_number().unwrap_or(0);
        if !fits(number, size) {
            self.report.warn(format_args!("value {number:#x} truncated to {:#x}", number & !(-1 << (8 * size))));
        }
        self.bytes(&i128::from(number).to_le_bytes()[..size.into()])?;
        if value.symbol.is_some() {
            self.fixup(size, size, FixupKind::Data, value);
        }
        Ok(())
    }

    pub(crate) fn leb128(&mut self, signed: bool, value: Value) -> Result<()> {
        let Some(number) = value.as_number() else {
            let value = self.symbol_for(value);
            self.gap(GapKind::Leb128 { value, signed });
            return Ok(());
        };
        let mut bytes = smallvec::SmallVec::<[u8; 16]>::new();
        write_leb128(&mut bytes, signed, number, 1);
        self.bytes(&bytes)
    }

    /// Adds `count` copies of a pattern, or `count` bytes of no-ops.
    pub(crate) fn fill(&mut self, count: Value, fill: Fill) -> Result<()> {
        if self.would_lose(fill) {
            self.report.warn("the fill value is ignored in a section that holds only zeros");
        }
        let Some(count) = count.as_number() else {
            let count = self.symbol_for(count);
            self.gap(GapKind::Repeat { count, fill });
            return Ok(());
        };
        let Ok(count) = u64::try_from(count) else {
            self.report.warn("a negative size is ignored");
            return Ok(());
        };
        let length = count.saturating_mul(fill.unit());
        self.count_bulk(length)?;
        let part = self.part();
        match &mut part.zeros {
            Some(zeros) => *zeros += length,
            None => fill.write(&mut part.data, length),
        }
        Ok(())
    }

    pub(crate) fn would_lose(&mut self, fill: Fill) -> bool {
        matches!(fill, Fill::Pattern { bytes, .. } if bytes != [0; 4]) && self.part().zeros.is_some()
    }

    /// Comes before adding bytes that take no room in the source, of which a few lines could ask for any number.
    pub(crate) fn count_bulk(&mut self, length: u64) -> Result<()> {
        let part = self.part();
        let (limit, stored) = if part.zeros.is_some() { (LARGEST_ZERO_SECTION, 0) } else { (LARGEST_SECTION, length) };
        if length > limit.saturating_sub(part.length()) {
            bail!("the section would be larger than {limit} bytes");
        } else if self.bulk + stored > LARGEST_OBJECT {
            bail!("the object would be larger than {LARGEST_OBJECT} bytes");
        }
        self.bulk += stored;
        Ok(())
    }

    /// With no `fill`, code is padded with no-ops and data with zeros.
    pub(crate) fn align(&mut self, bytes: u64, most: Option<u32>, fill: Option<Fill>) -> Result<()> {
        if bytes <= 1 {
            return Ok(());
        } else if !bytes.is_power_of_two() || bytes >= LARGEST_SECTION {
            bail!("alignment {bytes} is not a power of 2 below {LARGEST_SECTION}");
        }
        let (id, place) = (self.sections.current_section(), self.place());
        let section = &mut self.sections[id];
        section.align = section.align.max(bytes);
        let is_code = section.has(elf::SHF_EXECINSTR);
        let (is_x86, most) = (self.machine.family.is_none(), most.unwrap_or(u32::MAX));
        let fill = match fill {
            Some(fill) if !is_code || !is_x86 || fill != Fill::pattern(1, 0x90) => fill,
            _ if is_code && !is_x86 => return self.align_code(bytes, most),
            _ if is_code => Fill::X86Nops { mode: self.x86_mode, longest: u8::MAX },
            _ => Fill::ZEROS,
        };
        if is_code || fill.unit() != 1 || place.gaps != 0 || section.parts[0].1 != place.part {
            self.gap(GapKind::Align { power: bytes.ilog2() as u8, most, fill });
            return Ok(());
        }
        let padding = place.offset.next_multiple_of(bytes) - place.offset;
        self.fill(Value::number(if padding <= most.into() { padding as i64 } else { 0 }), fill)
    }

    /// Notes a field that starts `from_end` bytes before the end of the section.
    #[inline]
    pub(crate) fn fixup(&mut self, from_end: u8, size: u8, kind: FixupKind, value: Value) {
        let origin = self.report.origin;
        let part = self.part();
        let (offset, gaps) = ((part.length() - u64::from(from_end)) as u32, part.gaps.len() as u32);
        part.fixups.push(Fixup { offset, gaps, size, kind, value, origin });
    }

    pub(crate) fn explicit_relocation(&mut self, place: Value, kind: elf::RelocationType, value: Value) {
        let fixup =
            Fixup { offset: 0, gaps: 0, size: 0, kind: FixupKind::Explicit(kind), value, origin: self.report.origin };
        self.part().explicit_relocations.push((place, fixup));
    }

    #[inline]
    pub(crate) fn gap(&mut self, kind: GapKind) {
        let origin = self.report.origin;
        let part = self.part();
        part.gaps.push(Gap { offset: part.length(), kind, origin });
    }
}
