//! The commands at the top level of a script.

use super::expression::OPERATORS;
use super::lexer::{BRACES, Lexer, PARENTHESES, Word};
use super::{Assignment, Command, Directive, Expression, Insertion, Region, Script, SegmentDescription, version};
use crate::Bytes;
use crate::elf::*;
use base::Result;
use std::path::{Path, PathBuf};

/// Finds and reads the file that an `INCLUDE` names.
pub type Include<'a> = &'a mut dyn FnMut(Bytes) -> Result<(PathBuf, Bytes)>;

pub struct Parser<'a> {
    pub script: &'a mut Script,
    include: Include<'a>,
    directives: Vec<Directive>,
    /// Where this file's commands start among the script's.
    first_command: usize,
    has_sections: bool,
}

impl Script {
    /// Adds the commands in `text`. If `may_replace_default`, a `SECTIONS` among them is the whole layout.
    pub fn read(
        &mut self,
        path: &Path,
        text: Bytes,
        may_replace_default: bool,
        include: Include,
    ) -> Result<Vec<Directive>> {
        let first_command = self.commands.len();
        let mut parser = Parser { script: self, include, directives: Vec::new(), first_command, has_sections: false };
        parser.each(&mut Lexer::new(path, text)?, &mut Parser::top_level)?;
        parser.script.is_complete |= parser.has_sections && may_replace_default;
        Ok(parser.directives)
    }
}

type Item<'a, 'p> = &'a mut dyn FnMut(&mut Parser<'p>, &mut Lexer) -> Result<()>;

impl<'p> Parser<'p> {
    /// Reads items to the end of the file.
    fn each(&mut self, lexer: &mut Lexer, item: Item<'_, 'p>) -> Result<()> {
        while !lexer.rest.is_empty() {
            if !lexer.eat(";") && !lexer.eat(",") {
                self.item_or_include(lexer, item)?;
            }
        }
        Ok(())
    }

    fn item_or_include(&mut self, lexer: &mut Lexer, item: Item<'_, 'p>) -> Result<()> {
        if !lexer.eat_keyword("INCLUDE") {
            return item(self, lexer);
        }
        let (path, text) = (self.include)(lexer.word(Word::Path)?)?;
        lexer.include(&path, text)?.nested(|lexer| self.each(lexer, item))
    }

    /// "{" item* "}"
    pub fn block(&mut self, lexer: &mut Lexer, item: Item<'_, 'p>) -> Result<()> {
        lexer.list(BRACES, |lexer| self.item_or_include(lexer, item))
    }

    fn top_level(&mut self, lexer: &mut Lexer) -> Result<()> {
        if let Some(command) = lexer.statement()? {
            self.script.commands.push(command);
            return Ok(());
        }
        match lexer.word(Word::Symbol)? {
            b"SECTIONS" => {
                self.has_sections = true;
                self.block(lexer, &mut Parser::sections_command)?;
            }
            b"MEMORY" => self.block(lexer, &mut Parser::region)?,
            b"PHDRS" => self.block(lexer, &mut Parser::segment)?,
            b"VERSION" => {
                lexer.list(BRACES, |lexer| version::node(lexer).map(|node| self.script.versions.push(node)))?
            }
            b"INSERT" => self.insertion(lexer)?,
            b"INPUT" => self.files(lexer, false)?,
            b"GROUP" => {
                self.directives.push(Directive::StartGroup);
                self.files(lexer, false)?;
                self.directives.push(Directive::EndGroup);
            }
            b"FORCE_COMMON_ALLOCATION" => self.directives.push(Directive::DefineCommon),
            b"FORCE_GROUP_ALLOCATION" => self.directives.push(Directive::DissolveGroups),
            keyword => self.command_with_names(lexer, keyword)?,
        }
        Ok(())
    }

    /// keyword "(" name* ")"
    pub fn command_with_names(&mut self, lexer: &mut Lexer, keyword: Bytes) -> Result<()> {
        let mut names = Vec::new();
        lexer.list(PARENTHESES, |lexer| lexer.word(Word::Path).map(|name| names.push(name)))?;
        match (keyword, &names[..]) {
            (b"ENTRY", &[name]) => self.script.entry = Some(name),
            (b"EXTERN", _) => self.directives.extend(names.into_iter().map(Directive::Extern)),
            (b"SEARCH_DIR", &[folder]) => self.directives.push(Directive::SearchFolder(folder)),
            (b"STARTUP", &[name]) => self.directives.insert(0, Directive::Startup(name)),
            (b"OUTPUT", &[path]) => self.directives.push(Directive::Output(path)),
            (b"OUTPUT_FORMAT", &[format, ..]) => self.directives.push(Directive::Format(format)),
            (b"TARGET", &[format]) => self.directives.push(Directive::InputFormat(format)),
            // The inputs and `OUTPUT_FORMAT` are checked against the target already.
            (b"OUTPUT_ARCH", [_]) => {}
            (b"REGION_ALIAS", &[alias, region]) => self.script.region_aliases.push((alias, region)),
            _ => return Err(lexer.error(&format!("unsupported command {}", keyword.escape_ascii()))),
        }
        Ok(())
    }

    /// files = "(" (name | "AS_NEEDED" files)* ")"
    fn files(&mut self, lexer: &mut Lexer, as_needed: bool) -> Result<()> {
        lexer.list(PARENTHESES, |lexer| match lexer.word(Word::Path)? {
            b"AS_NEEDED" => self.files(lexer, true),
            name => {
                self.directives.push(Directive::File { name, as_needed });
                Ok(())
            }
        })
    }

    /// insertion = "INSERT" ("AFTER" | "BEFORE") section
    fn insertion(&mut self, lexer: &mut Lexer) -> Result<()> {
        let is_after = lexer.eat_keyword("AFTER");
        if !is_after {
            lexer.expect("BEFORE")?;
        }
        let commands = self.script.commands.split_off(self.first_command);
        self.script.insertions.push(Insertion { commands, anchor: lexer.word(Word::Section)?, is_after });
        self.has_sections = false;
        Ok(())
    }

    /// region = name ("(" attributes ")")? ":" "ORIGIN" "=" expression "," "LENGTH" "=" expression
    fn region(&mut self, lexer: &mut Lexer) -> Result<()> {
        let name = lexer.word(Word::Section)?;
        let attributes = match lexer.rest {
            [b'(', rest @ ..] => lexer.advance(memchr::memchr(b')', rest).map_or(0, |end| end + 2)),
            _ => &[],
        };
        lexer.expect(":")?;
        let mut setting = |spellings: [&str; 3]| {
            lexer.eat(",");
            if !spellings.iter().any(|spelling| lexer.eat_keyword(spelling)) {
                return Err(lexer.unexpected(spellings[0]));
            }
            lexer.expect("=")?;
            lexer.expression()
        };
        let (origin, length) = (setting(["ORIGIN", "org", "o"])?, setting(["LENGTH", "len", "l"])?);
        self.script.regions.push(Region { name, attributes, origin, length });
        Ok(())
    }

    /// segment = name type ("FILEHDR" | "PHDRS" | "AT" "(" expression ")" | "FLAGS" "(" expression ")")* ";"
    fn segment(&mut self, lexer: &mut Lexer) -> Result<()> {
        let name = lexer.word(Word::Section)?;
        let mut segment = SegmentDescription { name, kind: segment_type(lexer)?, ..Default::default() };
        while !lexer.eat(";") {
            match lexer.word(Word::Symbol)? {
                b"FILEHDR" => segment.has_file_header = true,
                b"PHDRS" => segment.has_segment_table = true,
                b"AT" => segment.load_address = Some(lexer.parenthesized(Lexer::expression)?),
                b"FLAGS" => segment.flags = Some(lexer.parenthesized(Lexer::expression)?),
                _ => return Err(lexer.error("expected FILEHDR, PHDRS, AT, FLAGS or ';'")),
            }
        }
        self.script.segments.get_or_insert_default().push(segment);
        Ok(())
    }
}

fn segment_type(lexer: &mut Lexer) -> Result<ProgramType> {
    Ok(match lexer.expression()? {
        Expression::Number(number) => ProgramType(number as u32),
        Expression::Symbol(b"PT_NULL") => PT_NULL,
        Expression::Symbol(b"PT_LOAD") => PT_LOAD,
        Expression::Symbol(b"PT_DYNAMIC") => PT_DYNAMIC,
        Expression::Symbol(b"PT_INTERP") => PT_INTERP,
        Expression::Symbol(b"PT_NOTE") => PT_NOTE,
        Expression::Symbol(b"PT_PHDR") => PT_PHDR,
        Expression::Symbol(b"PT_TLS") => PT_TLS,
        Expression::Symbol(b"PT_GNU_EH_FRAME") => PT_GNU_EH_FRAME,
        Expression::Symbol(b"PT_GNU_STACK") => PT_GNU_STACK,
        Expression::Symbol(b"PT_GNU_RELRO") => PT_GNU_RELRO,
        Expression::Symbol(b"PT_GNU_PROPERTY") => PT_GNU_PROPERTY,
        _ => return Err(lexer.error("unknown segment type")),
    })
}

impl Lexer<'_> {
    /// An assignment or an assertion, which may stand anywhere; if one is next.
    pub fn statement(&mut self) -> Result<Option<Command>> {
        let keyword = self.peek(Word::Symbol);
        let (is_fallback, is_hidden) = match keyword {
            b"PROVIDE" => (true, false),
            b"PROVIDE_HIDDEN" => (true, true),
            b"HIDDEN" => (false, true),
            b"ASSERT" => {
                self.advance(keyword.len());
                return self.assertion().map(|(test, message)| Some(Command::Assert(test, message)));
            }
            _ => return Ok(self.assignment()?.map(Command::Assign)),
        };
        self.advance(keyword.len());
        let assignment =
            self.parenthesized(|lexer| lexer.assignment()?.ok_or_else(|| lexer.unexpected("an assignment")))?;
        Ok(Some(Command::Assign(Assignment { is_fallback, is_hidden, ..assignment })))
    }

    /// assignment = name operator? "=" expression
    fn assignment(&mut self) -> Result<Option<Assignment>> {
        let mut ahead = *self;
        if !self.at_quote() && self.peek(Word::Symbol).is_empty() {
            return Ok(None);
        }
        let name = Some(ahead.word(Word::Symbol)?).filter(|name| *name != b".");
        let spelling = match ahead.rest {
            [b'=', ..] => &[],
            [_, b'=', ..] => &ahead.rest[..1],
            [b'<', b'<', b'=', ..] | [b'>', b'>', b'=', ..] => &ahead.rest[..2],
            _ => return Ok(None),
        };
        let operator = OPERATORS.iter().find(|(known, ..)| known.as_bytes() == spelling);
        if operator.is_none() && !spelling.is_empty() {
            return Ok(None);
        }
        *self = ahead;
        self.advance(spelling.len() + 1);
        let mut value = self.expression()?;
        if let Some(&(_, operator, _)) = operator {
            value = Expression::binary(operator, name.map_or(Expression::Dot, Expression::Symbol), value);
        }
        Ok(Some(Assignment { name, value, is_fallback: false, is_hidden: false }))
    }
}
