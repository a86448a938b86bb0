//! `.file`, `.loc` and the `.cfi_*` directives.

use super::Parser;
use super::cursor::{Cursor, show};
use crate::dwarf::{Position, Rule, Tables};
use crate::stream::{Directive, Frame};
use base::{Result, bail, error};
use gimli::constants::DW_EH_PE_omit;
use isa::Symbol;
use isa::risc::Family;

impl Parser<'_> {
    /// `.file "name"`, or `.file number "folder" "name" md5 checksum` with the folder and checksum optional.
    pub(super) fn file(&mut self, cursor: &mut Cursor) -> Result<()> {
        if cursor.peek() == b'"' {
            return self.out.obey(Directive::SourceFile(&cursor.string()?));
        }
        let number = self.number(cursor)?;
        let first = cursor.string()?;
        let second = (cursor.peek() == b'"').then(|| cursor.string()).transpose()?;
        if cursor.eat_word("md5") {
            cursor.integer()?;
        }
        let (folder, name) = second.as_ref().map_or((None, &first), |name| (Some(&*first), name));
        self.out.obey(Directive::LineFile { number, folder, name })
    }

    /// `.loc file line column`, and then any number of options.
    pub(super) fn location(&mut self, cursor: &mut Cursor) -> Result<()> {
        let (file, line) = (self.number(cursor)?, self.number(cursor)?);
        let column = if cursor.peek().is_ascii_digit() { self.number(cursor)? } else { 0 };
        let (mut position, mut view) = (Position { file, line, column, ..Position::default() }, None);
        while !cursor.is_at_end() {
            match cursor.word() {
                b"view" => view = Some(self.view(cursor)?),
                b"is_stmt" => self.state.is_not_statement = self.constant(cursor)? == 0,
                b"discriminator" => position.discriminator = self.number(cursor)?,
                b"prologue_end" => position.ends_prologue = true,
                b"epilogue_begin" => position.begins_epilogue = true,
                b"basic_block" => position.begins_block = true,
                b"isa" => _ = self.constant(cursor)?,
                b"" => return cursor.expect_end(),
                other => bail!("unknown .loc option `{}'", show(other)),
            }
        }
        self.out.locate(Position { is_statement: !self.state.is_not_statement, ..position })?;
        view.map_or(Ok(()), |symbol| self.out.number_view(symbol))
    }

    /// A symbol to define, or `0` or `-0` to start counting again.
    fn view(&mut self, cursor: &mut Cursor) -> Result<Option<Symbol>> {
        if matches!(cursor.peek(), b'-' | b'0') {
            self.constant(cursor).map(|_| None)
        } else {
            self.named_symbol(cursor).map(Some)
        }
    }

    /// `name` comes after `.cfi_`.
    pub(super) fn frame(&mut self, name: &[u8], cursor: &mut Cursor) -> Result<()> {
        let frame = match name {
            b"startproc" if cursor.eat_word("simple") => return self.out.frame_rule(Rule::StartBare),
            b"startproc" => Frame::Start,
            b"endproc" => Frame::End,
            b"def_cfa" => {
                self.register_and_offset(cursor).map(|(register, offset)| Frame::DefineCfa { register, offset })?
            }
            b"def_cfa_register" => Frame::CfaRegister(self.frame_register(cursor)?),
            b"def_cfa_offset" => Frame::CfaOffset(self.constant(cursor)?),
            b"offset" => {
                self.register_and_offset(cursor).map(|(register, offset)| Frame::Offset { register, offset })?
            }
            b"remember_state" => Frame::RememberState,
            b"restore_state" => Frame::RestoreState,
            b"personality" => {
                self.frame_pointer(cursor).map(|(encoding, symbol)| Frame::Personality { encoding, symbol })?
            }
            b"lsda" => self.frame_pointer(cursor).map(|(encoding, symbol)| Frame::LanguageData { encoding, symbol })?,
            b"restore" => {
                return self.list(cursor, |parser, cursor| {
                    parser.frame_register(cursor).and_then(|register| parser.out.frame(Frame::Restore(register)))
                });
            }
            b"sections" => return self.frame_sections(cursor),
            _ => return self.frame_rule(name, cursor),
        };
        self.out.frame(frame)
    }

    fn frame_rule(&mut self, name: &[u8], cursor: &mut Cursor) -> Result<()> {
        let rule = match name {
            b"adjust_cfa_offset" => Rule::AdjustCfaOffset(self.constant(cursor)?),
            b"rel_offset" => {
                self.register_and_offset(cursor).map(|(register, offset)| Rule::RelativeOffset { register, offset })?
            }
            b"val_offset" => {
                self.register_and_offset(cursor).map(|(register, offset)| Rule::ValueOffset { register, offset })?
            }
            b"register" => {
                let register = self.frame_register(cursor)?;
                cursor.expect(b',')?;
                Rule::InRegister { register, holder: self.frame_register(cursor)? }
            }
            b"same_value" => Rule::SameValue(self.frame_register(cursor)?),
            b"return_column" => Rule::ReturnColumn(self.frame_register(cursor)?),
            b"window_save" | b"negate_ra_state" => Rule::Escape(gimli::constants::DW_CFA_GNU_window_save.0),
            b"signal_frame" => Rule::SignalFrame,
            b"b_key_frame" if self.out.machine.family == Some(Family::Aarch64) => Rule::BKey,
            b"undefined" => {
                return self.list(cursor, |parser, cursor| {
                    parser.frame_register(cursor).and_then(|register| parser.out.frame_rule(Rule::Undefined(register)))
                });
            }
            b"escape" => {
                return self.list(cursor, |parser, cursor| {
                    parser.constant(cursor).and_then(|byte| parser.out.frame_rule(Rule::Escape(byte as u8)))
                });
            }
            _ => bail!("unknown pseudo-op: `.cfi_{}'", show(name)),
        };
        self.out.frame_rule(rule)
    }

    /// A register, by its name or its DWARF number.
    fn frame_register(&mut self, cursor: &mut Cursor) -> Result<u16> {
        let named = match self.out.machine.family {
            None => self.x86_frame_register(cursor),
            Some(family) => self.risc_frame_register(family, cursor),
        };
        match named {
            Some(number) => number.ok_or_else(|| error!("the register has no DWARF number")),
            None => self.number(cursor),
        }
    }

    fn register_and_offset(&mut self, cursor: &mut Cursor) -> Result<(u16, i64)> {
        let register = self.frame_register(cursor)?;
        cursor.expect(b',')?;
        Ok((register, self.constant(cursor)?))
    }

    fn frame_pointer(&mut self, cursor: &mut Cursor) -> Result<(u8, Symbol)> {
        let encoding = self.number(cursor)?;
        if encoding == DW_EH_PE_omit.0 {
            return Ok((encoding, self.out.here()));
        }
        cursor.expect(b',')?;
        let value = self.expression(cursor)?;
        Ok((encoding, self.out.symbol_for(value)))
    }

    fn frame_sections(&mut self, cursor: &mut Cursor) -> Result<()> {
        self.out.frames.chosen = Tables::default();
        self.list(cursor, |parser, cursor| {
            match cursor.word() {
                b".eh_frame" => parser.out.frames.chosen.eh_frame = true,
                b".debug_frame" => parser.out.frames.chosen.debug_frame = true,
                other => bail!("cannot write unwind tables in `{}'", show(other)),
            }
            Ok(())
        })
    }
}
