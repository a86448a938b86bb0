//! What stands inside `SECTIONS`: output sections, and the rules that fill them.

use super::lexer::{Lexer, PARENTHESES, Word};
use super::parse::Parser;
use super::{Command, Constraint, Expression, Fill, OutputDescription, OutputId, Pattern, Rule, SectionPattern};
use crate::elf::*;
use crate::options::SectionOrder;
use base::Result;

impl Parser<'_> {
    pub fn sections_command(&mut self, lexer: &mut Lexer) -> Result<()> {
        if let Some(command) = lexer.statement()? {
            self.script.commands.push(command);
            return Ok(());
        }
        match lexer.word(Word::Section)? {
            keyword @ b"ENTRY" => self.command_with_names(lexer, keyword),
            b"OVERLAY" => Err(lexer.error("unsupported command OVERLAY")),
            name => self.output_section(lexer, OutputDescription { name, ..Default::default() }),
        }
    }

    /// output-section = name heading "{" output-command* "}" trailer
    fn output_section(&mut self, lexer: &mut Lexer, mut output: OutputDescription) -> Result<()> {
        lexer.heading(&mut output)?;
        let id = (output.name != b"/DISCARD/").then(|| self.script.outputs.next_id());

        self.block(lexer, &mut |parser, lexer| {
            output.commands.extend(parser.output_command(lexer, id)?);
            Ok(())
        })?;
        lexer.trailer(&mut output)?;
        if id.is_some() {
            let id = self.script.outputs.push(output);
            self.script.commands.push(Command::Output(id));
        }
        Ok(())
    }

    fn output_command(&mut self, lexer: &mut Lexer, output: Option<OutputId>) -> Result<Option<Command>> {
        if let Some(command) = lexer.statement()? {
            return Ok(Some(command));
        }
        let keyword = lexer.peek(Word::Symbol);
        let size = match keyword {
            b"BYTE" => 1,
            b"SHORT" => 2,
            b"LONG" => 4,
            b"QUAD" | b"SQUAD" => 8,
            // These two matter only to a.out and COFF.
            b"CONSTRUCTORS" | b"CREATE_OBJECT_SYMBOLS" => return lexer.word(Word::Symbol).map(|_| None),
            _ if lexer.eat_keyword("FILL") => return Ok(Some(Command::Fill(lexer.parenthesized(Lexer::fill)?))),
            _ => {
                let mut rule = Rule::new(output);
                lexer.rule(&mut rule)?;
                return Ok(Some(Command::Inputs(self.script.rules.push(rule))));
            }
        };
        lexer.advance(keyword.len());
        Ok(Some(Command::Data(size, lexer.parenthesized(Lexer::expression)?)))
    }
}

impl Lexer<'_> {
    pub fn at_section_type(&self) -> bool {
        let mut ahead = *self;
        let types: [&[u8]; 7] = [b"NOLOAD", b"INFO", b"COPY", b"DSECT", b"OVERLAY", b"READONLY", b"TYPE"];
        ahead.eat("(") && types.contains(&ahead.peek(Word::Symbol))
    }

    /// heading = address? ("(" type ")")? ":" ("AT" | "ALIGN" | "SUBALIGN") "(" expression ")"... constraint?
    fn heading(&mut self, output: &mut OutputDescription) -> Result<()> {
        if !self.rest.starts_with(b":") && !self.at_section_type() {
            output.address = Some(self.expression()?);
        }
        if self.at_section_type() {
            self.parenthesized(|lexer| lexer.section_type(output))?;
        }
        self.expect(":")?;

        while !self.rest.starts_with(b"{") {
            match self.word(Word::Symbol)? {
                b"AT" => output.load_address = Some(self.parenthesized(Self::expression)?),
                b"ALIGN" => output.alignment = Some(self.parenthesized(Self::expression)?),
                b"SUBALIGN" => output.input_alignment = Some(self.parenthesized(Self::expression)?),
                b"ALIGN_WITH_INPUT" => output.pads_load_address_alike = true,
                b"ONLY_IF_RO" => output.constraint = Some(Constraint::ReadOnly),
                b"ONLY_IF_RW" => output.constraint = Some(Constraint::Writable),
                _ => return Err(self.error("expected AT, ALIGN, SUBALIGN or '{'")),
            }
        }
        Ok(())
    }

    fn section_type(&mut self, output: &mut OutputDescription) -> Result<()> {
        match self.word(Word::Symbol)? {
            b"NOLOAD" => output.kind = Some(SHT_NOBITS),
            b"READONLY" => output.removed_flags = SHF_WRITE,
            b"TYPE" => {
                self.expect("=")?;
                output.kind = Some(match self.expression()? {
                    Expression::Number(number) => SectionType(number as u32),
                    Expression::Symbol(b"SHT_PROGBITS") => SHT_PROGBITS,
                    Expression::Symbol(b"SHT_NOBITS") => SHT_NOBITS,
                    Expression::Symbol(b"SHT_NOTE") => SHT_NOTE,
                    Expression::Symbol(b"SHT_INIT_ARRAY") => SHT_INIT_ARRAY,
                    Expression::Symbol(b"SHT_FINI_ARRAY") => SHT_FINI_ARRAY,
                    _ => return Err(self.error("unknown section type")),
                });
            }
            _ => output.removed_flags = SHF_ALLOC,
        }
        Ok(())
    }

    /// trailer = (">" region)? ("AT" ">" region)? (":" segment)* ("=" fill)?
    fn trailer(&mut self, output: &mut OutputDescription) -> Result<()> {
        loop {
            if self.eat(">") {
                output.region = Some(self.word(Word::Section)?);
            } else if self.eat_keyword("AT") {
                self.expect(">")?;
                output.load_region = Some(self.word(Word::Section)?);
            } else if self.eat(":") {
                output.segments.push(self.word(Word::Section)?);
            } else if self.eat("=") {
                output.fill = Some(self.fill()?);
            } else {
                return Ok(());
            }
        }
    }

    /// A plain hexadecimal number is a pattern of as many bytes as it spells.
    fn fill(&mut self) -> Result<Fill> {
        let word = self.peek(Word::Symbol);
        Ok(match (self.expression()?, word) {
            (Expression::Number(number), [b'0', b'x' | b'X', digits @ ..]) => {
                Fill::Pattern(number.to_be_bytes()[8 - digits.len().div_ceil(2).min(8)..].to_vec().leak())
            }
            (value, _) => Fill::Value(value),
        })
    }

    /// rule = "KEEP" "(" rule ")" | flags? excluded? files ("(" section-pattern* ")")?
    fn rule(&mut self, rule: &mut Rule) -> Result<()> {
        if self.eat_keyword("KEEP") {
            rule.keeps = true;
            return self.parenthesized(|lexer| lexer.rule(rule));
        }
        if self.eat_keyword("INPUT_SECTION_FLAGS") {
            self.list(PARENTHESES, |lexer| lexer.section_flag(rule))?;
        }
        let files = self.section_pattern()?;
        (rule.files, rule.sorts_files) = (files.name, !files.order.is_empty());
        if self.rest.starts_with(b"(") {
            self.list(PARENTHESES, |lexer| lexer.section_pattern().map(|pattern| rule.sections.push(pattern)))?;
        } else {
            rule.sections.push(SectionPattern { name: Pattern::new(b"*"), excluded_files: vec![], order: vec![] });
        }
        rule.sections.iter_mut().for_each(|pattern| pattern.excluded_files.extend(&files.excluded_files));
        Ok(())
    }

    fn section_flag(&mut self, rule: &mut Rule) -> Result<()> {
        self.eat("&");
        let flags = if self.eat("!") { &mut rule.forbidden_flags } else { &mut rule.required_flags };
        *flags |= match self.word(Word::Symbol)? {
            b"SHF_WRITE" => SHF_WRITE,
            b"SHF_ALLOC" => SHF_ALLOC,
            b"SHF_EXECINSTR" => SHF_EXECINSTR,
            b"SHF_MERGE" => SHF_MERGE,
            b"SHF_STRINGS" => SHF_STRINGS,
            b"SHF_TLS" => SHF_TLS,
            _ => return Err(self.error("unknown section flag")),
        };
        Ok(())
    }

    /// section-pattern = ("EXCLUDE_FILE" "(" pattern* ")")? (sort "(" section-pattern ")" | pattern)
    fn section_pattern(&mut self) -> Result<SectionPattern> {
        let mut excluded_files = Vec::new();
        if self.eat_keyword("EXCLUDE_FILE") {
            self.list(PARENTHESES, |lexer| lexer.word(Word::Path).map(|name| excluded_files.push(Pattern::new(name))))?;
        }
        let key = match self.word(Word::Path)? {
            b"SORT" | b"SORT_BY_NAME" => SectionOrder::Name,
            b"SORT_BY_ALIGNMENT" => SectionOrder::Alignment,
            b"SORT_BY_INIT_PRIORITY" => SectionOrder::Priority,
            b"SORT_NONE" => SectionOrder::Input,
            name => return Ok(SectionPattern { name: Pattern::new(name), excluded_files, order: Vec::new() }),
        };
        let mut pattern = self.parenthesized(Self::section_pattern)?;
        pattern.order.insert(0, key);
        pattern.excluded_files.append(&mut excluded_files);
        Ok(pattern)
    }
}
