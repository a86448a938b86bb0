//! `#pragma` and `_Pragma`. The preprocessor obeys those about files, macros and diagnostics, and
//! passes the rest on between a [`Pragma`](Kind::Pragma) token and an end of directive.

use crate::event::Step;
use crate::macros::Form;
use crate::token::{Kind, Token, flag};
use crate::{Preprocessor, Syntax, message};
use base::diagnostic::{Change, Message};
use base::source::{LineMarker, PADDING, Position};

impl Preprocessor<'_> {
    pub(crate) fn pragma_directive(&mut self, hash: Token) {
        let tokens = self.rest_of_line();
        self.pragma(hash.position, tokens);
    }

    /// operator: "_Pragma" "(" string ")"
    ///
    /// In a macro's argument it waits, and acts where the argument is used.
    pub(crate) fn pragma_operator(&mut self, name: Token) -> Option<Token> {
        if self.expansion.depth > 0 || self.cursor.in_directive || self.options.syntax == Syntax::Assembly {
            return Some(name);
        }
        let literal = self.take_expanded(Kind::LeftParenthesis).and_then(|_| self.take_expanded(Kind::String));
        let Some(literal) = literal.filter(|_| self.take_expanded(Kind::RightParenthesis).is_some()) else {
            return self.refuse(name, message::MALFORMED_PRAGMA_OPERATOR);
        };
        let text = destringize(self.spelling(literal));
        let range = self.store(name.position, &[&text, PADDING]);
        if !range.is_empty() {
            let tokens = self.reading(range.start..range.end - PADDING.len() as u32, Self::rest_of_line);
            self.pragma(
                name.position,
                tokens
                    .into_iter()
                    .map(|token| Token { position: name.position, flags: token.flags & !flag::IN_PLACE, ..token })
                    .collect(),
            );
        }
        None
    }

    fn pragma(&mut self, position: Position, mut tokens: Vec<Token>) {
        let word = |index: usize| tokens.get(index).map_or(&[][..], |&token| self.spelling(token));
        match (word(0), word(1)) {
            (b"once", _) => self.once(position),
            (b"push_macro", _) => self.save_macro(position, &tokens[1..], true),
            (b"pop_macro", _) => self.save_macro(position, &tokens[1..], false),
            (b"GCC", b"poison") => self.poison(&tokens[2..]),
            (b"GCC", b"system_header") => self.become_system_header(position),
            (b"GCC", b"warning") => self.pragma_message(position, &tokens[2..], message::PRAGMA_WARNING),
            (b"GCC", b"error") => self.pragma_message(position, &tokens[2..], message::PRAGMA_ERROR),
            (b"GCC", b"dependency") => {}
            (b"GCC", b"target" | b"push_options" | b"pop_options" | b"reset_options") => {
                self.follow_target_pragma(position, &tokens[1..]);
                self.pass_on(position, &tokens);
            }
            (b"GCC", b"diagnostic") => {
                self.diagnostic_pragma(position, &tokens[2..]);
                if self.is_printing {
                    self.pass_on(position, &tokens);
                }
            }
            (b"message", _) if !self.is_printing => {
                self.expand_operands(&mut tokens);
                self.pragma_message(position, &tokens[1..], message::PRAGMA_MESSAGE);
            }
            (b"message" | b"redefine_extname", _) => {
                self.expand_operands(&mut tokens);
                self.pass_on(position, &tokens);
            }
            _ => self.pass_on(position, &tokens),
        }
    }

    /// The tokens go straight to the output, so a pragma among a macro's arguments comes before its expansion.
    fn pass_on(&mut self, position: Position, tokens: &[Token]) {
        self.ready.push(Token { flags: flag::SPACING, ..Token::new(Kind::Pragma, position, 0) });
        self.ready.extend_from_slice(tokens);
        self.ready.push(Token::new(Kind::EndOfDirective, tokens.last().map_or(position, |last| last.position), 0));
    }

    fn once(&mut self, position: Position) {
        if self.include_level() == 0 {
            self.report(position, message::ONCE_IN_MAIN, &[]);
        }
        self.never_again();
    }

    fn expand_operands(&mut self, tokens: &mut Vec<Token>) {
        let start = self.expansion.collected.len();
        self.expansion.collected.extend(tokens.drain(1..));
        let expanded = self.expand_collected(start..self.expansion.collected.len());
        tokens.extend_from_slice(&self.expansion.collected[expanded]);
        self.expansion.collected.truncate(start);
    }

    /// The text of one or more string literals, in parentheses or not.
    fn string_operand(&mut self, position: Position, tokens: &[Token]) -> Option<Vec<u8>> {
        let literals = match tokens {
            [open, inside @ .., close]
                if (open.kind, close.kind) == (Kind::LeftParenthesis, Kind::RightParenthesis) =>
            {
                inside
            }
            _ => tokens,
        };
        let pieces: Option<Vec<_>> = literals.iter().map(|&literal| self.string_value(literal)).collect();
        let text = pieces.filter(|pieces| !pieces.is_empty()).map(|pieces| pieces.concat());
        if text.is_none() {
            self.report(position, message::PRAGMA_NEEDS_STRING, &[]);
        }
        text
    }

    fn pragma_message(&mut self, position: Position, tokens: &[Token], message: Message) {
        if let Some(text) = self.string_operand(position, tokens) {
            self.report(position, message, &[&String::from_utf8_lossy(&text)]);
        }
    }

    fn save_macro(&mut self, position: Position, tokens: &[Token], is_push: bool) {
        let Some(spelling) = self.string_operand(position, tokens) else { return };
        let name = self.context.names.intern(&spelling);
        let (current, saved) = (self.macros.named(name), self.macros.pushed.entry(name).or_default());
        if is_push {
            saved.push(current);
        } else if let Some(earlier) = saved.pop() {
            self.macros.set(name, earlier);
        }
    }

    fn poison(&mut self, names: &[Token]) {
        for &name in names {
            if name.kind != Kind::Identifier {
                return self.report(name.position, message::MALFORMED_DIRECTIVE, &[&"pragma GCC poison"]);
            }
            match self.macros.find(name).map(|id| self.macros.all[id].form) {
                Some(Form::Poisoned) => continue,
                Some(_) => self.report_token(name, message::POISONING_MACRO),
                None => {}
            }
            self.macros.define(name.name(), self.cursor.position(), 0..0, Form::Poisoned);
        }
    }

    fn become_system_header(&mut self, position: Position) {
        if self.include_level() == 0 {
            return self.report(position, message::SYSTEM_HEADER_IN_MAIN, &[]);
        }
        let start = Position(self.cursor.at as u32 + u32::from(self.cursor.in_directive));
        let Some(here) = self.context.sources.locate(start).filter(|here| !here.is_system) else { return };
        let (line, path, included_from) = (here.line, here.path.into(), here.included_from);
        self.mark_line(LineMarker { start, line, path, is_system: true, included_from }, Step::Stay, position);
    }

    fn diagnostic_pragma(&mut self, position: Position, tokens: &[Token]) {
        let option = tokens.get(1).and_then(|&literal| self.string_value(literal)).unwrap_or_default();
        let option = String::from_utf8_lossy(&option);
        let verb = tokens.first().map_or(&[][..], |&word| self.spelling(word)).to_vec();
        let Some(change) = diagnostic_change(&verb, &option) else {
            if verb != b"ignored_attributes" {
                self.report(position, message::MALFORMED_DIAGNOSTIC, &[]);
            }
            return;
        };
        if !self.is_printing && !self.in_system_file() && change.names_unknown_warning() {
            self.report(position, message::UNKNOWN_WARNING, &[&option]);
        }
        // A macro's arguments stand after its name, so a pragma in its body that comes after one of
        // them has to be placed by that.
        let (furthest, sources) = (self.furthest_output(), &self.context.sources);
        let after_arguments = (furthest > sources.outermost(position) && furthest < self.cursor.position())
            .then_some(Position(furthest.0 + 1));
        let place = after_arguments.unwrap_or(position);
        self.context.diagnostics.change(sources.trail(place), change);
        if self.options.is_header {
            self.precompiled.diagnostic_pragmas.push((place, verb, option.into()));
        }
    }
}

pub fn diagnostic_change<'a>(verb: &[u8], option: &'a str) -> Option<Change<'a>> {
    Some(match (verb, option.strip_prefix("-W")) {
        (b"push", _) => Change::Push,
        (b"pop", _) => Change::Pop,
        (b"ignored", Some(name)) => Change::Ignored(name),
        (b"warning", Some(name)) => Change::Warning(name),
        (b"error", Some(name)) => Change::Error(name),
        _ => return None,
    })
}

/// C17 6.10.9: drops the prefix and the quotes, and undoes `\"` and `\\`.
fn destringize(literal: &[u8]) -> Vec<u8> {
    let open = literal.iter().position(|&byte| byte == b'"').unwrap_or(0);
    let (mut bytes, mut text) = (literal[open + 1..literal.len() - 1].iter().copied().peekable(), Vec::new());
    while let Some(byte) = bytes.next() {
        text.push(bytes.next_if(|&next| byte == b'\\' && matches!(next, b'"' | b'\\')).unwrap_or(byte));
    }
    text
}
