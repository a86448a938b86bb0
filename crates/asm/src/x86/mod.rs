//! x86-64 and i386: instructions into the object, and the two psABIs' relocations.

pub mod padding;
pub mod protection;
mod relocation;
pub mod syntax;

use crate::machine::{Comments, FixupKind, Machine, Unwinding};
use crate::object::{GapKind, ObjectWriter, Operator};
use crate::stream::Frame;
use isa::x86::{self, BUFFER_SIZE, EncodeError, Encoding, Field, FieldKind, Instruction, Mode};
use isa::{Modifier, Symbol, Value};
use object::elf;

static X86_64: Machine = Machine {
    elf: elf::EM_X86_64,
    family: None,
    comments: Comments::Hash,
    word_size: 8,
    has_addends: true,
    relocation: relocation::x86_64,
    constant_part: |_, _| None,
    unwinding: Unwinding {
        code_alignment: 1,
        data_alignment: -8,
        return_address: 16,
        initial: &[Frame::DefineCfa { register: 7, offset: 8 }, Frame::Offset { register: 16, offset: -8 }],
    },
};

static I386: Machine = Machine {
    elf: elf::EM_386,
    family: None,
    comments: Comments::Hash,
    word_size: 4,
    has_addends: false,
    relocation: relocation::i386,
    constant_part: |_, _| None,
    unwinding: Unwinding {
        code_alignment: 1,
        data_alignment: -4,
        return_address: 8,
        initial: &[Frame::DefineCfa { register: 4, offset: 4 }, Frame::Offset { register: 8, offset: -4 }],
    },
};

pub fn machine(word_size: u8) -> &'static Machine {
    if word_size == 8 { &X86_64 } else { &I386 }
}

pub fn mode(word_size: u8) -> Mode {
    if word_size == 8 { Mode::Bits64 } else { Mode::Bits32 }
}

const SHORT_JMP: u8 = 0xeb;

/// Replaces the two-byte jump that ends `code` with its long form, and returns the size of the field that then
/// ends it.
pub fn lengthen_branch(code: &mut Vec<u8>, growth: u8) -> u8 {
    let (start, length) = (code.len() - 2, code.len() + usize::from(growth));
    let opcode = code[start];
    code.truncate(start);
    // A condition's number is the low half of its opcode: 70 to 7F, or 0F 80 to 0F 8F.
    if opcode == SHORT_JMP {
        code.push(0xe9)
    } else {
        code.extend([0x0f, opcode + 0x10])
    }
    let size = length - code.len();
    code.resize(length, 0);
    size as u8
}

impl ObjectWriter {
    /// Encodes an instruction straight into the current section. Returns whether its size had to be guessed.
    #[inline(never)]
    pub(crate) fn encode_x86(&mut self, instruction: &Instruction) -> Result<bool, EncodeError> {
        self.lines_reach_instruction();
        let mode = self.x86_mode;
        let code = &mut self.part().data;
        let start = code.len();
        code.extend([0; BUFFER_SIZE]);
        let encoding = x86::encode(instruction, mode, code.last_chunk_mut().expect("room was just made"));
        code.truncate(start + encoding.map_or(0, |encoding| encoding.length.into()));
        let Encoding { length, displacement, immediate, guessed_size } = encoding?;
        if let Some(field) = displacement {
            self.x86_field(field, length, instruction.memory.displacement);
        }
        if let Some(field) = immediate {
            self.x86_field(field, length, instruction.immediate);
        }
        Ok(guessed_size)
    }

    fn x86_field(&mut self, field: Field, length: u8, value: Value) {
        let from_end = length - field.offset;
        let kind = match field.kind {
            FieldKind::ShortTarget => return self.x86_branch(value),
            FieldKind::Rewritable { is_relative, .. } if self.options.x86.fixed_relocations => {
                FixupKind::X86(if is_relative { FieldKind::Relative } else { FieldKind::Absolute })
            }
            kind => FixupKind::X86(kind),
        };
        // The processor counts from the end of the instruction, and a relocation from the field. The GOT's address
        // is always relative, and in an immediate it counts from the start of the instruction.
        let correction = match self.symbols.offset_table {
            _ if kind.is_relative() => -i64::from(from_end),
            Some(table) if self.counts_from(table, value) => i64::from(field.offset),
            _ => 0,
        };
        self.fixup(from_end, field.size, kind, value.plus(correction));
    }

    /// Whether `value` is `symbol` plus an offset, which may be a distance that is not yet known.
    fn counts_from(&self, symbol: Symbol, value: Value) -> bool {
        let sum = self.as_expression(value).map(|(expression, _)| self.parts_of(expression));
        value.symbol == Some(symbol) || matches!(sum, Some((Operator::Add, left, _)) if left.symbol == Some(symbol))
    }

    /// The short form is in the section already; the gap after it is what the long form may add.
    fn x86_branch(&mut self, target: Value) {
        let field_size = if self.x86_mode == Mode::Bits16 { 2 } else { 4 };
        let is_conditional = !self.part().data.ends_with(&[SHORT_JMP, 0]);
        let growth = field_size - 1 + u8::from(is_conditional);
        let modifier = target.modifier;
        let target = self.symbol_for(Value { modifier: Modifier::None, ..target });
        self.gap(GapKind::Branch { target, modifier, growth });
    }
}
