//! Instructions and directives as text, as far as the three architectures write them alike.

use crate::object::Fill;
use crate::parse::cursor::{Cursor, show};
use crate::parse::{Alignment, Parser, lowered};
use crate::stream::MachineDirective;
use base::{HashMap, Result, bail, error};
use isa::risc::{Family, Instruction, Kind, Register};
use smallvec::{SmallVec, smallvec};

/// `STO_AARCH64_VARIANT_PCS` and `STO_RISCV_VARIANT_CC`: calls to the function need registers that the PLT would not
/// keep.
const VARIANT_CONVENTION: u8 = 0x80;

/// The ways to read a mnemonic, the best first, as instructions that have no operands yet.
pub type Readings = SmallVec<[Instruction; 1]>;

#[derive(Default)]
pub struct State {
    /// From `name .req register`, in lower case.
    aliases: HashMap<Vec<u8>, Vec<u8>>,
}

impl Parser<'_> {
    /// `word` is the first of the statement, all of which is in `text`.
    pub(crate) fn risc_instruction(
        &mut self,
        family: Family,
        word: &[u8],
        cursor: &mut Cursor,
        text: &[u8],
    ) -> Result<()> {
        if cursor.peek() == b'.' && cursor.eat_word(".req") {
            return self.register_alias(word, cursor);
        } else if self.out.options.debug && !self.state.is_inline {
            self.out.locate_in_own_source();
        }
        let buffer = &mut [0; 24];
        let name = lowered(word, buffer);
        let readings = match family {
            Family::Aarch64 => crate::aarch64::syntax::readings(name),
            Family::Riscv => plain_reading(family, name),
            Family::Arm => crate::arm::syntax::readings(name),
        };
        let first = readings.first().ok_or_else(|| error!("no such instruction: `{}'", show(text)))?;
        let mut instruction = self.risc_operands(family, *first, cursor)?;
        if readings.len() > 1 {
            let others = readings.iter().map(|reading| reading.with(instruction.operands()));
            instruction =
                { others }.find(|other| family.table().candidates(other).next().is_some()).unwrap_or(instruction);
        }
        self.out.encode_risc(&instruction).map_err(|error| error!("{error} in `{}'", show(text)))
    }

    fn register_alias(&mut self, name: &[u8], cursor: &mut Cursor) -> Result<()> {
        let (aliases, register) = (&mut self.state.risc.aliases, cursor.name()?.to_ascii_lowercase());
        let register = aliases.get(&register).cloned().unwrap_or(register);
        aliases.insert(name.to_ascii_lowercase(), register);
        Ok(())
    }

    /// An alias of a vector register may be given an arrangement where it is used.
    #[inline]
    pub(crate) fn register_named(&self, family: Family, word: &[u8]) -> Option<Register> {
        let aliases = &self.state.risc.aliases;
        // On RISC-V a name such as `SP` is a symbol's.
        let direct = family.register_named(word);
        if direct.is_some() || family == Family::Riscv {
            return direct;
        }
        family.register_named(lowered(word, &mut [0; 24])).or_else(|| {
            let name = (!aliases.is_empty()).then(|| word.to_ascii_lowercase())?;
            let (stem, arrangement) = name.split_at(memchr::memchr(b'.', &name).unwrap_or(name.len()));
            family.register_named(&[aliases.get(stem)?, arrangement].concat())
        })
    }

    pub(crate) fn risc_register(&self, family: Family, cursor: &mut Cursor) -> Option<Register> {
        cursor.attempt(|cursor| self.register_named(family, cursor.word()))
    }

    pub(crate) fn expect_risc_register(&self, family: Family, kind: Kind, cursor: &mut Cursor) -> Result<u8> {
        let register =
            cursor.attempt(|cursor| self.risc_register(family, cursor).filter(|register| register.kind == kind));
        register.map(|register| register.number as u8).ok_or_else(|| cursor.expected("a register"))
    }

    /// The DWARF number of a register that is given by name.
    pub(crate) fn risc_frame_register(&self, family: Family, cursor: &mut Cursor) -> Option<Option<u16>> {
        let Register { kind, number } = self.risc_register(family, cursor)?;
        Some(match (family, kind) {
            (_, Kind::X | Kind::W | Kind::R) => Some(number.min(31)),
            (Family::Riscv, _) => Some(32 + number),
            (Family::Aarch64, _) | (Family::Arm, Kind::S) => Some(64 + number),
            (Family::Arm, Kind::D) => Some(256 + number),
            (Family::Arm, _) => None,
        })
    }

    /// These come before the common directives, since a few of those mean something else here.
    pub(crate) fn risc_directive(&mut self, family: Family, name: &[u8], cursor: &mut Cursor) -> Option<Result<()>> {
        Some(match name {
            b"word" => self.integers(cursor, 4),
            b"xword" | b"dword" => self.integers(cursor, 8),
            b"half" => self.integers(cursor, 2),
            b"align" if cursor.is_at_end() => self.out.align(4, None, None),
            b"align" => self.align(cursor, Alignment::Power, 1),
            b"even" => self.out.align(2, None, Some(Fill::ZEROS)),
            b"float16" => self.list(cursor, Self::float::<rustc_apfloat::ieee::Half>),
            b"nop" => self.risc_instruction(family, b"nop", cursor, b"nop"),
            b"inst" | b"inst.n" | b"inst.w" => self.list(cursor, |parser, cursor| parser.raw_instruction(name, cursor)),
            b"ltorg" | b"pool" => self.out.machine_directive(MachineDirective::LiteralPool),
            b"unreq" => cursor.name().map(|name| _ = self.state.risc.aliases.remove(&name.to_ascii_lowercase())),
            _ if matches!((family, name), (Family::Aarch64, b"variant_pcs") | (Family::Riscv, b"variant_cc")) => {
                self.named_symbol(cursor).map(|symbol| self.out.symbols.attributes(symbol).other |= VARIANT_CONVENTION)
            }
            _ => match family {
                Family::Aarch64 => self.aarch64_directive(name, cursor)?,
                Family::Riscv => self.riscv_directive(name, cursor)?,
                Family::Arm => self.arm_directive(name, cursor)?,
            },
        })
    }

    fn raw_instruction(&mut self, directive: &[u8], cursor: &mut Cursor) -> Result<()> {
        let bits = self.constant(cursor)?;
        let is_thumb = self.out.risc.set == super::InstructionSet::Thumb;
        let is_narrow = directive == b"inst.n" || directive == b"inst" && is_thumb && bits < 0xe800;
        let size = if is_narrow { 2 } else { 4 };
        if !crate::object::fits(bits, size) {
            bail!("{bits:#x} is too large for an instruction of {size} bytes");
        } else if is_thumb {
            self.out.risc.arm.block = self.out.risc.arm.block.after(bits as u32);
        }
        self.out.put_instruction(bits as u32, size)
    }

    /// `.attribute` and `.eabi_attribute`, after the tag.
    pub(crate) fn attribute_value(&mut self, cursor: &mut Cursor) -> Result<super::Attribute> {
        cursor.expect(b',')?;
        Ok(match cursor.peek() {
            b'"' => super::Attribute::Text(cursor.string()?.into()),
            _ => super::Attribute::Number(self.number(cursor)?),
        })
    }
}

pub fn plain_reading(family: Family, name: &[u8]) -> Readings {
    family.table().mnemonic_named(name).map_or_else(Readings::new, |mnemonic| smallvec![Instruction::new(mnemonic, ())])
}
