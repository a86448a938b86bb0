//! `#if` to `#endif`, and the groups that they skip.
//!
//! A header that is one conditional from top to bottom, on a macro not being defined, is noticed
//! here. While that macro stays defined, including the header again does nothing at all.

use crate::builtin::Builtin;
use crate::directive::{Directive, Test};
use crate::macros::Form;
use crate::token::Kind;
use crate::{Preprocessor, message, scan};
use base::name::Name;
use base::source::Position;

pub struct Conditional {
    position: Position,
    /// One of its branches has been read, so the rest are skipped.
    is_settled: bool,
    has_else: bool,
    /// The macro, as long as this may be a header's include guard.
    guard: Option<Name>,
}

impl Preprocessor<'_> {
    pub(crate) fn conditional(&mut self, mut directive: Directive, mut position: Position) {
        loop {
            let is_taken = match directive {
                Directive::If(test) => self.open_conditional(test, position),
                Directive::ElseIf(test) => self.next_branch(Some(test), position),
                Directive::Else => self.next_branch(None, position),
                _ => self.close_conditional(position),
            };
            self.end_directive();
            let Some(next) = (!is_taken).then(|| self.skip_group()).flatten() else { return };
            (directive, position) = next;
            self.check_standard(directive, position);
        }
    }

    /// Finds the directive that ends the current group.
    fn skip_group(&mut self) -> Option<(Directive, Position)> {
        let mut depth = 0_usize;
        loop {
            let (text, cursor) = (self.context.sources.text(), &mut self.cursor);
            let next = scan::next_directive(text, cursor.at, cursor.end, self.dialect);
            (cursor.at, cursor.in_directive) = (next.unwrap_or(cursor.end), next.is_some());
            let position = Position(next? as u32 - 1);
            match self.directive_name() {
                Directive::If(_) => depth += 1,
                Directive::EndIf if depth > 0 => depth -= 1,
                directive @ (Directive::ElseIf(_) | Directive::Else | Directive::EndIf) if depth == 0 => {
                    return Some((directive, position));
                }
                Directive::Include | Directive::IncludeNext | Directive::Import | Directive::Embed => {
                    self.skip_header_name()
                }
                _ => {}
            }
        }
    }

    fn open_conditional(&mut self, test: Test, position: Position) -> bool {
        let guard = if self.is_first_in_file(position) { self.guard_macro(test) } else { None };
        let is_taken = self.test(test);
        self.conditionals.push(Conditional { position, is_settled: is_taken, has_else: false, guard });
        is_taken
    }

    /// The macro in `#ifndef NAME`, `#if !defined NAME` or `#if !defined(NAME)`.
    fn guard_macro(&mut self, test: Test) -> Option<Name> {
        let (defined, mut ahead) = (self.macros.known.defined, [None; 6]);
        self.reading(self.cursor.at as u32..self.cursor.end as u32, |this| {
            let tokens = std::iter::repeat_with(|| this.lex()).take_while(|token| !token.is_end());
            ahead.iter_mut().zip(tokens).for_each(|(slot, token)| *slot = Some(token));
        });
        use Kind::{Bang, Identifier, LeftParenthesis, RightParenthesis};
        let index = match (test, ahead.map(|token| token.map(|token| token.kind))) {
            (Test::NotDefined, [Some(Identifier), ..]) => 0,
            (Test::Expression, [Some(Bang), Some(Identifier), rest @ ..]) if ahead[1]?.name() == defined => {
                match rest {
                    [Some(Identifier), None, ..] => 2,
                    [Some(LeftParenthesis), Some(Identifier), Some(RightParenthesis), None] => 3,
                    _ => return None,
                }
            }
            _ => return None,
        };
        Some(ahead[index]?.name())
    }

    fn test(&mut self, test: Test) -> bool {
        if test == Test::Expression {
            return self.condition();
        }
        let directive = if test == Test::Defined { "ifdef" } else { "ifndef" };
        let Some(name) = self.macro_name(directive) else { return false };
        self.expect_end(directive);
        self.is_defined(name) == (test == Test::Defined)
    }

    #[inline]
    pub(crate) fn is_defined(&mut self, name: crate::Token) -> bool {
        let Some(id) = self.macros.find(name) else { return false };
        match self.macros.all[id].form {
            Form::Builtin(Builtin::VariadicName) => return false,
            Form::Poisoned => self.report_token(name, message::POISONED),
            _ => self.macros.all[id].is_used = true,
        }
        true
    }

    /// The innermost conditional, unless it was opened in another file.
    fn innermost(&mut self, directive: &str, position: Position) -> Option<&mut Conditional> {
        if self.conditionals.len() == self.outer_conditionals() {
            self.report(position, message::WITHOUT_IF, &[&directive]);
            return None;
        }
        self.conditionals.last_mut()
    }

    /// `#else`, or with a test `#elif`.
    fn next_branch(&mut self, test: Option<Test>, position: Position) -> bool {
        let directive = if test.is_some() { "elif" } else { "else" };
        let Some(open) = self.innermost(directive, position) else { return true };
        let Conditional { position: opened_at, is_settled, has_else, .. } = *open;
        (open.has_else, open.guard) = (has_else || test.is_none(), None);
        if has_else {
            self.report(position, message::AFTER_ELSE, &[&directive]);
            self.report(opened_at, message::CONDITIONAL_BEGAN, &[]);
        } else if test.is_none() {
            self.expect_end(directive);
        }
        let is_taken = !is_settled && test.is_none_or(|test| self.test(test));
        if let Some(open) = self.conditionals.last_mut() {
            open.is_settled |= is_taken;
        }
        is_taken
    }

    fn close_conditional(&mut self, position: Position) -> bool {
        let Some(&mut Conditional { guard, .. }) = self.innermost("endif", position) else { return true };
        self.conditionals.pop();
        self.expect_end("endif");
        let (text, cursor) = (self.context.sources.text(), self.cursor);
        if let Some(guard) = guard.filter(|_| scan::next_significant(text, cursor.at, cursor.end) >= cursor.end) {
            self.set_guard(guard);
        }
        true
    }

    /// At the end of a file, reports the conditionals that it left open.
    pub(crate) fn abandon_conditionals(&mut self) {
        for open in self.conditionals.split_off(self.outer_conditionals()) {
            self.report(open.position, message::UNTERMINATED_CONDITIONAL, &[]);
        }
    }
}
