//! Filling in a macro's body: arguments, `#`, `##` and `__VA_OPT__`.

use crate::expand::Call;
use crate::spelling::escape;
use crate::token::{Kind, Token, flag};
use crate::{Preprocessor, Syntax, message, scan};
use base::source::PADDING;
use std::ops::Range;

/// New spellings count against the limit on an expansion too, at this rate.
const BYTES_PER_TOKEN: usize = 4;

impl Preprocessor<'_> {
    /// Adds the replacement for `call` to the filled-in bodies.
    pub(crate) fn substitute(&mut self, call: &Call) {
        let start = self.expansion.filled.len();
        if self.substitute_operands(call, 0..call.body.tokens.len()) && self.remove_placemarkers(start) {
            self.put_space_after_call();
        }
    }

    /// Every operand leaves at least one token, so `##` always has one on each side. Returns whether
    /// any of them may be a placemarker.
    fn substitute_operands(&mut self, call: &Call, mut body: Range<usize>) -> bool {
        let (mut after_paste, mut has_placemarkers) = (false, false);
        while let Some(index) = body.next() {
            let mut token = call.place(self.macros.tokens[call.body.tokens][index]);
            let start = self.expansion.filled.len();
            match token.kind {
                Kind::Parameter => {
                    let as_written = after_paste;
                    after_paste = after_paste && !self.settle_optional_comma(call, &mut token);
                    self.substitute_argument(call, token, as_written);
                }
                Kind::Optional => {
                    body.start += token.data as usize;
                    self.substitute_option(call, index + 1..body.start);
                    has_placemarkers = true;
                }
                _ if !after_paste && !token.has(flag::PASTE) => {
                    self.expansion.filled.push(token);
                    continue;
                }
                _ => self.expansion.filled.push(token.with_flags(token.flags & !flag::PASTE)),
            }
            has_placemarkers |= self.finish_operand(token, start);
            if std::mem::replace(&mut after_paste, token.has(flag::PASTE)) {
                self.paste(start);
            }
        }
        has_placemarkers
    }

    /// GNU's `, ## __VA_ARGS__` pastes nothing, and drops the comma if there are no such arguments.
    /// Returns whether the `##` before `parameter` is one of those.
    fn settle_optional_comma(&mut self, call: &Call, parameter: &mut Token) -> bool {
        let is_last = call.body.parameters.is_some_and(|all| all.len() == parameter.data as usize + 1);
        let is_candidate = is_last && call.body.is_variadic && !parameter.has(flag::STRINGIZE);
        let Some(comma) = self.expansion.filled.last_mut().filter(|last| is_candidate && last.kind == Kind::Comma)
        else {
            return false;
        };
        if call.omits_variadic {
            *comma = Token::new(Kind::Placemarker, comma.position, 0);
        }
        let written = self.expansion.arguments[call.first_argument + parameter.data as usize].written.clone();
        *parameter = parameter
            .spaced_like(self.expansion.collected[written].first().copied().unwrap_or(parameter.with_flags(0)));
        true
    }

    #[inline]
    fn substitute_argument(&mut self, call: &Call, parameter: Token, as_written: bool) {
        let index = call.first_argument + parameter.data as usize;
        let tokens = match as_written || parameter.has(flag::PASTE | flag::STRINGIZE) {
            true => self.expansion.arguments[index].written.clone(),
            false => self.expanded_argument(index),
        };
        self.charge(parameter, tokens.len());
        if !self.context.diagnostics.has_stopped() {
            self.expansion.filled.extend_from_slice(&self.expansion.collected[tokens]);
        }
    }

    /// C23 6.10.5.2: the operand counts only if the variable arguments expand to something.
    fn substitute_option(&mut self, call: &Call, operand: Range<usize>) {
        let last = call.first_argument + call.body.parameters.map_or(0, |all| all.len() - 1);
        if !self.expanded_argument(last).is_empty() {
            self.substitute_operands(call, operand);
        }
    }

    /// Makes the tokens from `start` on stand where `operand` stood. Returns whether there were none.
    #[inline]
    fn finish_operand(&mut self, operand: Token, start: usize) -> bool {
        if operand.has(flag::STRINGIZE) {
            self.stringize(operand, start);
        }
        let is_empty = self.expansion.filled.len() == start;
        if is_empty {
            self.expansion.filled.push(Token::new(Kind::Placemarker, operand.position, 0));
        }
        self.expansion.filled[start] = self.expansion.filled[start].spaced_like(operand);
        is_empty
    }

    /// The white space before a placemarker goes to the token after it. Returns whether some is left over.
    fn remove_placemarkers(&mut self, start: usize) -> bool {
        let (filled, mut kept, mut space) = (&mut self.expansion.filled, start, 0);
        for index in start..filled.len() {
            let token = filled[index].with_flags(filled[index].flags | space);
            if token.kind == Kind::Placemarker {
                space = token.flags & flag::SPACE;
            } else {
                (filled[kept], kept, space) = (token, kept + 1, 0);
            }
        }
        filled.truncate(kept);
        space != 0
    }

    /// The next token must not be read yet, as that would end the expansions that the call is in. Their marks are
    /// given the space too, so that no later call has to pass them again.
    fn put_space_after_call(&mut self) {
        for token in self.pending.iter_mut().rev() {
            let is_done = token.kind != Kind::EndOfMacro || token.has(flag::SPACE);
            token.flags |= flag::SPACE;
            if is_done {
                return;
            }
        }
        self.cursor.flags |= flag::SPACE;
    }

    /// Replaces the tokens from `start` on with a string literal that spells them (C17 6.10.3.2).
    fn stringize(&mut self, operator: Token, start: usize) {
        self.remove_placemarkers(start);
        let mut text = std::mem::take(&mut self.spelling_buffer);
        text.clear();
        text.push(b'"');
        for (index, &token) in self.expansion.filled[start..].iter().enumerate() {
            if index > 0 && token.has(flag::SPACE) {
                text.push(b' ');
            }
            match token.kind {
                Kind::String | Kind::Character => escape(self.spelling(token), &mut text),
                _ => self.write_token(token, &mut text),
            }
        }
        if text.iter().rev().take_while(|&&byte| byte == b'\\').count() % 2 == 1 {
            self.report(operator.position, message::FINAL_BACKSLASH, &[]);
            text.pop();
        }
        text.push(b'"');
        self.charge(operator, text.len() / BYTES_PER_TOKEN);
        let literal = self.make_token(Kind::String, operator.position, &text);
        self.spelling_buffer = text;
        self.expansion.filled.truncate(start);
        self.expansion.filled.push(literal);
    }

    /// Joins the token at `second` to the one before it (C17 6.10.3.3).
    fn paste(&mut self, second: usize) {
        let (left, right) = (self.expansion.filled[second - 1], self.expansion.filled[second]);
        let joined = match (left.kind, right.kind) {
            (Kind::Placemarker, _) => Some(right),
            (_, Kind::Placemarker) => Some(left),
            _ => self.join(left, right),
        };
        match joined {
            Some(joined) => {
                self.expansion.filled[second - 1] = joined.spaced_like(left);
                self.expansion.filled.remove(second);
            }
            None if self.options.syntax == Syntax::Assembly => self.expansion.filled[second].flags &= !flag::SPACE,
            None => {
                let (first, second) = (self.show(left), self.show(right));
                self.report(left.position, message::INVALID_PASTE, &[&first, &second]);
            }
        }
    }

    fn join(&mut self, left: Token, right: Token) -> Option<Token> {
        let mut text = std::mem::take(&mut self.spelling_buffer);
        text.clear();
        for piece in [self.spelling(left), self.spelling(right), PADDING] {
            text.extend_from_slice(piece);
        }
        let (kind, length) = scan::measure(&text, self.dialect);
        self.charge(left, length / BYTES_PER_TOKEN);
        let is_one_token = length + PADDING.len() == text.len() && kind != Kind::Stray;
        let joined = is_one_token.then(|| self.make_token(kind, left.position, &text[..length]));
        self.spelling_buffer = text;
        joined
    }
}
