//! x86 instructions as text: what AT&T and Intel syntax share, from the mnemonic to the encoder.

mod att;
mod intel;
mod operands;
mod prefixes;
mod registers;

pub use intel::size_named;

use crate::machine::FixupKind;
use crate::object::Fill;
use crate::options::X86Options;
use crate::parse::Parser;
use crate::parse::cursor::{Cursor, is_in_name, parse_digits, show};
use base::{HashMap, Result, bail, error};
use isa::Modifier;
use isa::x86::{Instruction, Mnemonic, Mode, Operand, Register, RegisterClass, Rounding, Spelling};
use operands::Draft;
use prefixes::{Prefix, prefer};

#[derive(Default)]
pub struct State {
    pub is_intel: bool,
    /// Registers need no `%`.
    is_naked: bool,
    /// From `name = %register`.
    aliases: HashMap<Vec<u8>, Register>,
}

impl State {
    pub fn new(options: X86Options) -> State {
        State { is_intel: options.intel_syntax, is_naked: options.naked_registers, aliases: HashMap::default() }
    }

    /// Whether a plain name could be a register or an operator.
    #[inline]
    pub fn has_named_registers(&self) -> bool {
        self.is_intel || self.is_naked || !self.aliases.is_empty()
    }

    pub fn is_register_alias(&self, name: &[u8]) -> bool {
        self.aliases.contains_key(name)
    }
}

#[inline]
fn find_spelling(word: &[u8]) -> Option<Spelling> {
    Spelling::find(word).or_else(|| Spelling::find_suffixed(word))
}

impl Parser<'_> {
    /// `word` is the first of the statement, all of which is in `text`.
    pub(crate) fn x86_instruction(&mut self, word: &[u8], cursor: &mut Cursor, text: &[u8]) -> Result<()> {
        if self.out.options.debug && !self.state.is_inline {
            self.out.locate_in_own_source();
        }
        let mut draft = Draft::new();
        let spelling = find_spelling(word)
            .map_or_else(|| self.prefixed_mnemonic(word, cursor, &mut draft, text), |found| Ok(Some(found)))?;
        let Some(spelling) = spelling else { return Ok(()) };
        draft.instruction.mnemonic = spelling.mnemonic;
        while !cursor.is_at_end() {
            self.x86_operand(cursor, &mut draft)?;
            if !cursor.eat(b',') {
                break;
            } else if cursor.is_at_end() {
                return Err(cursor.expected("an operand"));
            }
        }
        cursor.expect_end()?;
        let instruction = draft
            .finish(spelling, self.state.x86.is_intel, self.out.x86_mode)
            .map_err(|error| error!("{error} in `{}'", show(text)))?;
        self.emit_x86(instruction, text)
    }

    /// Reads prefixes up to a mnemonic. A prefix with none after it is just its byte.
    #[cold]
    fn prefixed_mnemonic(
        &mut self,
        first: &[u8],
        cursor: &mut Cursor,
        draft: &mut Draft,
        text: &[u8],
    ) -> Result<Option<Spelling>> {
        let (mut word, mut bytes) = (first, Vec::new());
        loop {
            if word.is_empty() && cursor.eat(b'{') {
                let name = cursor.word();
                prefer(name, &mut draft.instruction)
                    .ok_or_else(|| error!("unknown pseudo-prefix `{{{}}}'", show(name)))?;
                cursor.expect(b'}')?;
            } else if let Some(prefix) = Prefix::named(word) {
                bytes.push(prefix.byte());
                if cursor.is_at_end() {
                    self.out.lines_reach_instruction();
                    return self.out.bytes(&bytes).map(|()| None);
                }
                cursor.eat(b'/');
                if !prefix.add_to(&mut draft.instruction) {
                    bail!("same type of prefix used twice in `{}'", show(text));
                }
            } else {
                let spelling = find_spelling(word).or_else(|| draft.sizeless_string(word));
                // Intel's letter for 32 bits is `d`.
                let as_long = || {
                    Spelling::find_suffixed(
                        &[word.strip_suffix(b"d").filter(|_| self.state.x86.is_intel)?, b"l"].concat(),
                    )
                };
                let spelling = spelling.or_else(as_long).or_else(|| {
                    let (stem, ending) = word.split_at(memchr::memrchr(b'.', word)?);
                    prefer(&ending[1..], &mut draft.instruction).and(find_spelling(stem))
                });
                return spelling.map(Some).ok_or_else(|| error!("no such instruction: `{}'", show(text)));
            }
            word = cursor.word();
        }
    }

    #[inline]
    fn emit_x86(&mut self, instruction: &mut Instruction, text: &[u8]) -> Result<()> {
        // `call *x@TLSCALL(%rax)` has no displacement: the symbol only marks the call for the linker.
        if instruction.memory.displacement.modifier == Modifier::TlsCall {
            self.out.fixup(0, 0, FixupKind::Data, std::mem::take(&mut instruction.memory.displacement));
        }
        match self.out.encode_x86(instruction) {
            Ok(false) => {}
            Ok(true) if self.state.x86.is_intel => bail!("ambiguous operand size in `{}'", show(text)),
            // Compilers have always left these unsaid.
            Ok(true)
                if ["movzx", "movsx", "cvtsi2", "cvtusi2"]
                    .iter()
                    .any(|name| instruction.mnemonic.name().contains(name)) => {}
            Ok(true) => self
                .out
                .report
                .warn(format_args!("no suffix or register gives the size in `{}'; using the default", show(text))),
            Err(error) => bail!("{error} in `{}'", show(text)),
        }
        Ok(())
    }

    #[inline]
    fn x86_operand(&mut self, cursor: &mut Cursor, draft: &mut Draft) -> Result<()> {
        if cursor.peek() != b'{' {
            let operand = if self.state.x86.is_intel {
                self.intel_operand(cursor, draft)
            } else {
                self.att_operand(cursor, draft)
            };
            draft.push(operand?)?;
        }
        while cursor.eat(b'{') {
            self.decoration(cursor, draft)?;
        }
        Ok(())
    }

    /// What AVX-512 puts in braces: a mask, `z`, a broadcast or a rounding mode.
    fn decoration(&mut self, cursor: &mut Cursor, draft: &mut Draft) -> Result<()> {
        let extras = &mut draft.instruction.extras;
        if let Some(mask) = self.x86_register(cursor) {
            if mask.class != RegisterClass::Mask || mask.number == 0 {
                bail!("only k1 to k7 can be a write mask");
            }
            extras.mask = mask.number;
            return cursor.expect(b'}');
        }
        let name = cursor.take_while(|byte| is_in_name(byte) || byte == b'-');
        let count = name.strip_prefix(b"1to").and_then(|digits| parse_digits(digits, 10));
        match (name, count, Rounding::NAMES.iter().find(|(known, _)| known.as_bytes().eq_ignore_ascii_case(name))) {
            (b"z", ..) => extras.zeroing = true,
            (_, Some(count @ 2..=64), _) => extras.broadcast = Some(count as u8),
            (.., Some(&(_, rounding))) => extras.rounding = Some(rounding),
            _ => bail!("unknown vector operation `{{{}}}'", show(name)),
        }
        cursor.expect(b'}')
    }

    pub(crate) fn x86_directive(&mut self, name: &[u8], cursor: &mut Cursor) -> Option<Result<()>> {
        match name {
            b"att_syntax" | b"intel_syntax" => {
                self.state.x86.is_intel = name == b"intel_syntax";
                self.state.x86.is_naked = !cursor.eat_word("prefix") && cursor.eat_word("noprefix");
            }
            b"code16" => self.out.x86_mode = Mode::Bits16,
            b"code32" => self.out.x86_mode = Mode::Bits32,
            b"code64" => self.out.x86_mode = Mode::Bits64,
            b"nop" | b"nops" => return Some(self.nops(cursor, name == b"nops")),
            // Every instruction is always available.
            b"arch" | b"allow_index_reg" | b"sse_check" | b"operand_check" => _ = cursor.take_rest(),
            _ => return None,
        }
        Some(Ok(()))
    }

    /// `.nop size`, which uses one-byte instructions, or `.nops size, longest`.
    fn nops(&mut self, cursor: &mut Cursor, uses_long_ones: bool) -> Result<()> {
        if cursor.is_at_end() {
            return self.emit_x86(&mut Instruction::new(Mnemonic::Nop, [Operand::None; 4]), b"nop");
        }
        let size = self.expression(cursor)?;
        let longest = self.optional_number(cursor)?.filter(|&longest| longest != 0).unwrap_or(u8::MAX);
        let fill =
            if uses_long_ones { Fill::X86Nops { mode: self.out.x86_mode, longest } } else { Fill::pattern(1, 0x90) };
        self.out.fill(size, fill)
    }
}
