//! RISC-V's directives.

use super::TAG_ARCHITECTURE;
use super::extensions::Extensions;
use crate::parse::Parser;
use crate::parse::cursor::{Cursor, show};
use crate::risc::Attribute;
use crate::stream::Setting;
use base::{Result, bail, error};
use isa::risc::{Context, Family, Instruction, Kind, Operand};
use isa::riscv::{Mnemonic, TABLE};
use isa::{Modifier, Value};

const TAGS: [(&str, u32); 6] = [
    ("stack_align", 4),
    ("arch", TAG_ARCHITECTURE),
    ("unaligned_access", 6),
    ("priv_spec", 8),
    ("priv_spec_minor", 10),
    ("priv_spec_revision", 12),
];

/// The position and width of each field that is given as a number.
type Fields = &'static [(u8, u8)];

/// The formats of `.insn`, each with an instruction that has it.
const FORMATS: [(&str, Mnemonic, Fields); 9] = [
    ("r", Mnemonic::Sub, &[(0, 7), (12, 3), (25, 7)]),
    ("i", Mnemonic::Xori, &[(0, 7), (12, 3)]),
    ("i", Mnemonic::Lb, &[(0, 7), (12, 3)]),
    ("s", Mnemonic::Sb, &[(0, 7), (12, 3)]),
    ("b", Mnemonic::Blt, &[(0, 7), (12, 3)]),
    ("sb", Mnemonic::Blt, &[(0, 7), (12, 3)]),
    ("u", Mnemonic::Auipc, &[(0, 7)]),
    ("j", Mnemonic::Jal, &[(0, 7)]),
    ("uj", Mnemonic::Jal, &[(0, 7)]),
];

/// The major opcodes' names, in order, without the two low bits.
const OPCODES: &str = "LOAD LOAD_FP CUSTOM_0 MISC_MEM OP_IMM AUIPC OP_IMM_32 - STORE STORE_FP CUSTOM_1 AMO OP LUI OP_32 - \
    MADD MSUB NMSUB NMADD OP_FP OP_V CUSTOM_2 - BRANCH JALR - JAL SYSTEM - CUSTOM_3";

impl Parser<'_> {
    pub(crate) fn riscv_directive(&mut self, name: &[u8], cursor: &mut Cursor) -> Option<Result<()>> {
        Some(match name {
            b"option" => self.riscv_option(cursor),
            b"attribute" => self.riscv_attribute(cursor),
            b"insn" => self.instruction_by_fields(cursor),
            b"dtprelword" | b"dtpreldword" => self.expression(cursor).and_then(|value| {
                self.out
                    .integer(if name == b"dtprelword" { 4 } else { 8 }, Value { modifier: Modifier::DtpOff, ..value })
            }),
            _ => return None,
        })
    }

    fn riscv_option(&mut self, cursor: &mut Cursor) -> Result<()> {
        match cursor.word() {
            b"arch" => cursor.expect(b',').and_then(|()| self.list(cursor, Self::change_extension)),
            b"csr" => cursor.expect(b'-').map(|()| _ = cursor.word()),
            b"no" => cursor.expect(b'-').map(|()| _ = cursor.take_rest()),
            name => match Setting::NAMES.iter().find(|row| row.1.as_bytes() == name) {
                Some(&(setting, _)) => self.out.riscv_setting(setting),
                None => bail!("unknown option `{}'", show(name)),
            },
        }
    }

    /// `+zba`, `-c` or a whole architecture, for the code that follows.
    fn change_extension(&mut self, cursor: &mut Cursor) -> Result<()> {
        let (is_added, is_removed) = (cursor.eat(b'+'), cursor.eat(b'-'));
        let (name, is_whole) = (show(cursor.word()), !is_added && !is_removed);
        let mut named = Extensions::default();
        if is_whole || !name.is_ascii() {
            named = Extensions::parse(&name)?;
        } else {
            named.add_piece(&name);
        }
        if is_added {
            self.out.risc.riscv.extensions.add_piece(&name);
        }
        let extensions = &mut self.out.risc.riscv.settings.extensions;
        *extensions = match (is_added, is_removed) {
            (true, _) => extensions.with(named.context()),
            (_, true) => Context(extensions.0 & !named.context().0),
            _ => named.context(),
        };
        match named.has("c") {
            true if !is_removed => self.out.riscv_setting(Setting::Compress),
            false if !is_whole => Ok(()),
            _ => self.out.riscv_setting(Setting::NoCompress),
        }
    }

    fn riscv_attribute(&mut self, cursor: &mut Cursor) -> Result<()> {
        let named = cursor.attempt(|cursor| {
            let word = cursor.word();
            TAGS.iter().find(|row| row.0.as_bytes() == word.strip_prefix(b"Tag_RISCV_").unwrap_or(word))
        });
        let tag = named.map_or_else(|| self.number(cursor), |row| Ok(row.1))?;
        match self.attribute_value(cursor)? {
            Attribute::Text(name) if tag == TAG_ARCHITECTURE => {
                self.out.choose_riscv(&String::from_utf8_lossy(&name))?
            }
            attribute => self.out.risc.attributes.set(tag, attribute),
        }
        Ok(())
    }

    /// `.insn bits`, `.insn size, bits`, or `.insn format opcode, function..., operands`.
    fn instruction_by_fields(&mut self, cursor: &mut Cursor) -> Result<()> {
        let format = cursor
            .attempt(|cursor| Some(cursor.word()).filter(|word| FORMATS.iter().any(|row| row.0.as_bytes() == *word)));
        let Some(format) = format else {
            let first = self.number::<u32>(cursor)?;
            let second = self.optional_number(cursor)?;
            let bits = second.unwrap_or(first);
            let size = if bits & 3 == 3 { 4 } else { 2 };
            return if size == 2 && bits > 0xffff || second.is_some() && first != u32::from(size) {
                Err(error!("the value conflicts with its length"))
            } else {
                self.out.put_instruction(bits, size)
            };
        };
        let mut models = FORMATS.iter().filter(|row| row.0.as_bytes() == format).peekable();
        let &&(_, model, fields) = models.peek().expect("the format was found");
        let (bits, mask) = self.opcode_fields(fields, cursor)?;
        let written = self.risc_operands(Family::Riscv, Instruction::new(model, ()), cursor)?;
        // The two files of registers are encoded alike.
        let as_integer = |&operand: &Operand| Operand {
            kind: if operand.kind == Kind::F { Kind::X } else { operand.kind },
            ..operand
        };
        let operands: Vec<Operand> = written.operands().iter().map(as_integer).collect();
        let (instruction, mut encoding) = (models.map(|row| Instruction::new(row.1, &operands[..])))
            .find_map(|instruction| Some((instruction, TABLE.encode(&instruction, Context::WIDE)?)))
            .ok_or_else(|| error!("the operands do not suit the format"))?;
        encoding.bits = encoding.bits & !mask | bits;
        self.out.put_encoding(&instruction, encoding)
    }

    /// The fields' bits, and a mask of them.
    fn opcode_fields(&mut self, fields: Fields, cursor: &mut Cursor) -> Result<(u32, u32)> {
        fields.iter().try_fold((0, 0), |(bits, mask), &(position, width)| {
            let named = cursor.attempt(|cursor| {
                let word = cursor.word();
                OPCODES.split(' ').position(|name| name.as_bytes() == word)
            });
            let number = named.map_or_else(|| self.number::<u32>(cursor), |index| Ok(4 * index as u32 + 3))?;
            if number >> width != 0 {
                bail!("{number} does not fit in {width} bits");
            }
            cursor.expect(b',').map(|()| (bits | number << position, mask | ((1 << width) - 1) << position))
        })
    }
}
