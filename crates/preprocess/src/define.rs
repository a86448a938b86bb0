//! `#define` and `#undef`: from a definition's text to a body that is ready to be filled in.

use crate::event::Event;
use crate::macros::{Body, Form, Macro, MacroId};
use crate::token::{Kind, Token, flag};
use crate::{Preprocessor, Syntax, message, scan};
use base::List;
use base::diagnostic::Warning;
use base::language::Standard;
use base::name::Name;

impl Preprocessor<'_> {
    pub(crate) fn define(&mut self) {
        let Some(name) = self.definable_name("define") else { return };
        let start = self.cursor.at as u32;
        let end = scan::directive_end(self.context.sources.text(), self.cursor.at, self.cursor.end, self.dialect);
        let form = if self.in_system_file() || self.is_plainly_valid(end) {
            self.cursor.at = end;
            Form::Unread
        } else {
            let Some(body) = self.read_body() else { return };
            Form::Read(body)
        };
        let earlier = self.macros.find(name);
        let id = self.macros.define(name.name(), name.position, start..self.cursor.at as u32, form);
        if let Some(earlier) = earlier {
            self.check_redefinition(earlier, id);
        }
        if self.files.records_macros {
            let text = self.definition_text(id);
            self.record(Event::Define { position: name.position, text });
        }
    }

    /// Whether the definition that runs to `end` can have nothing to report, and so can wait for a use.
    fn is_plainly_valid(&self, end: usize) -> bool {
        let (text, start) = (self.context.sources.text(), self.cursor.at);
        let replacement = match text[start] {
            b' ' | b'\t' | b'\n' => Some(start),
            b'(' => scan::plain_parameters_end(text, start),
            _ => None,
        };
        // Only `-pedantic` pays to look for a universal character name, which would be reported at any use.
        let is_pedantic = self.context.diagnostics.is_enabled(Warning::Pedantic);
        end < self.cursor.end
            && replacement.is_some_and(|at| scan::has_only_plain_tokens(text, at, end))
            && !(is_pedantic && text[start..end].windows(2).any(|pair| matches!(pair, b"\\u" | b"\\U")))
    }

    pub(crate) fn undefine(&mut self) {
        let Some(name) = self.definable_name("undef") else { return };
        if let Some(id) = self.macros.find(name) {
            if let Form::Builtin(_) = self.macros.all[id].form {
                self.report_token(name, message::BUILTIN_UNDEFINED);
            }
            self.check_used(id);
            self.macros.set(name.name(), None);
        }
        if self.files.records_macros {
            self.record(Event::Undefine { position: name.position, name: name.name() });
        }
        self.expect_end("undef");
    }

    /// The name after a directive that needs one.
    #[inline]
    pub(crate) fn macro_name(&mut self, directive: &str) -> Option<Token> {
        let name = self.lex();
        match name.kind {
            Kind::Identifier => match self.macros.find(name).map(|id| self.macros.all[id].form) {
                Some(Form::Poisoned) => self.report_token(name, message::POISONED),
                _ => return Some(name),
            },
            Kind::EndOfDirective => self.report(name.position, message::NO_MACRO_NAME, &[&directive]),
            _ => self.report(name.position, message::BAD_MACRO_NAME, &[]),
        }
        None
    }

    #[inline]
    fn definable_name(&mut self, directive: &str) -> Option<Token> {
        let name = self.macro_name(directive)?;
        if name.name() == self.macros.known.defined {
            return self.refuse(name, message::RESERVED_MACRO_NAME);
        }
        self.check_variadic_name(name);
        Some(name)
    }

    /// A macro's body, which is read now if it has not been kept. Built-in macros have none.
    #[inline]
    pub(crate) fn body(&mut self, id: MacroId) -> Option<Body> {
        match self.macros.all[id].form {
            Form::Read(body) => Some(body),
            Form::Unread => {
                let body = self.reading(self.macros.all[id].text.clone(), Self::read_body).unwrap_or_default();
                self.macros.all[id].form = Form::Read(body);
                Some(body)
            }
            Form::Builtin(_) | Form::Poisoned => None,
        }
    }

    /// definition: [ "(" parameters ")" ] replacement-list
    #[inline(never)]
    fn read_body(&mut self) -> Option<Body> {
        let (mut body, mut first) = (Body::default(), self.lex());
        let mut parameters = Vec::new();
        let mut is_valid = true;
        if first.kind == Kind::LeftParenthesis && !first.has(flag::SPACE) {
            let is_variadic = self.read_parameters(&mut parameters);
            (body.is_variadic, is_valid) = (is_variadic == Some(true), is_variadic.is_some());
            body.parameters = Some(self.macros.parameters.add(parameters.iter().copied()));
            first = self.lex();
        } else if !first.has(flag::SPACE) && !first.is_end() && self.context.language.standard >= Standard::C99 {
            self.report(first.position, message::NO_SPACE_AFTER_NAME, &[]);
        }
        let tokens = is_valid.then(|| self.read_replacement(first, body)).flatten();
        for name in parameters {
            self.macros.parameter_numbers[name] = 0;
        }
        body.tokens = tokens?;
        let is_plain =
            |token: &Token| !token.has(flag::PASTE) && !matches!(token.kind, Kind::Parameter | Kind::Optional);
        body.is_verbatim = self.macros.tokens[body.tokens].iter().all(is_plain);
        Some(body)
    }

    /// Returns whether the macro is variadic.
    fn read_parameters(&mut self, parameters: &mut Vec<Name>) -> Option<bool> {
        loop {
            let token = self.lex();
            let (name, mut after) = match token.kind {
                Kind::RightParenthesis if parameters.is_empty() => return Some(false),
                Kind::Identifier => {
                    self.check_variadic_name(token);
                    (token.name(), self.lex())
                }
                Kind::Ellipsis => (self.macros.known.variadic_arguments, token),
                _ => return self.refuse(token, message::EXPECTED_PARAMETER),
            };
            let Ok(number) = u16::try_from(parameters.len() + 1) else {
                return self.refuse(token, message::TOO_MANY_PARAMETERS);
            };
            if std::mem::replace(self.macros.parameter_numbers.entry(name), number) != 0 {
                return self.refuse(token, message::DUPLICATE_PARAMETER);
            }
            parameters.push(name);
            let is_variadic = after.kind == Kind::Ellipsis;
            if is_variadic {
                self.check_variadic(token);
                after = self.lex();
            }
            match after.kind {
                Kind::RightParenthesis => return Some(is_variadic),
                Kind::Comma if !is_variadic => {}
                _ => return self.refuse(after, message::UNCLOSED_PARAMETERS),
            }
        }
    }

    fn check_variadic(&mut self, parameter: Token) {
        if parameter.kind == Kind::Identifier {
            self.report(parameter.position, message::NAMED_VARIADIC, &[]);
        } else if self.context.language.standard < Standard::C99 {
            self.report(parameter.position, message::EARLY_VARIADIC, &[]);
        }
    }

    fn read_replacement(&mut self, first: Token, body: Body) -> Option<List<Token>> {
        let start = self.expansion.filled.len();
        let end = self.read_operands(first.with_flags(first.flags & !flag::SPACING), body, false);
        let tokens = self.expansion.filled.drain(start..);
        // An empty list at the pool's end would be left beyond it if the one before were removed.
        end.map(|_| if tokens.len() == 0 { List::EMPTY } else { self.macros.tokens.add(tokens) })
    }

    /// Reads to the end of the line, or to the parenthesis that closes a `__VA_OPT__`. The operators
    /// `#` and `##` become flags on their operands.
    fn read_operands(&mut self, mut token: Token, body: Body, in_option: bool) -> Option<()> {
        let (mut last_operand, mut depth, mut open_paste) = (None::<usize>, 0, None);
        while !(token.is_end() || in_option && depth == 0 && token.kind == Kind::RightParenthesis) {
            depth +=
                isize::from(token.kind == Kind::LeftParenthesis) - isize::from(token.kind == Kind::RightParenthesis);
            if token.kind == Kind::HashHash {
                let Some(left) = last_operand else { return self.refuse(token, message::PASTE_AT_END) };
                self.expansion.filled[left].flags |= flag::PASTE;
                (open_paste, token) = (Some(token), self.lex());
                continue;
            }
            (last_operand, open_paste) = (Some(self.expansion.filled.len()), None);
            token = self.read_operand(token, body, in_option)?;
        }
        match open_paste {
            Some(operator) => self.refuse(operator, message::PASTE_AT_END),
            None if in_option && token.is_end() => self.refuse(token, message::UNCLOSED_OPTION),
            None => Some(()),
        }
    }

    /// Adds the operand that starts with `token` to the body, and returns the token after it.
    #[inline]
    fn read_operand(&mut self, token: Token, body: Body, in_option: bool) -> Option<Token> {
        let mut operand = self.classify(token, body);
        if token.kind == Kind::Hash && body.parameters.is_some() {
            let next = self.lex();
            operand = self.classify(next, body).spaced_like(token);
            operand.flags |= flag::STRINGIZE;
            if !matches!(operand.kind, Kind::Parameter | Kind::Optional) {
                let hash = self.classify(token, body);
                self.expansion.filled.push(hash);
                let is_assembly = self.options.syntax == Syntax::Assembly;
                return if is_assembly { Some(next) } else { self.refuse(token, message::STRINGIZE_WITHOUT_PARAMETER) };
            }
        }
        let index = self.expansion.filled.len();
        self.expansion.filled.push(operand);
        if operand.kind == Kind::Optional {
            let (open, first) = (self.lex(), self.lex());
            if in_option || open.kind != Kind::LeftParenthesis {
                return self.refuse(operand, message::MISPLACED_OPTION);
            }
            self.read_operands(first, body, true)?;
            self.expansion.filled[index].data = (self.expansion.filled.len() - index - 1) as u32;
        }
        Some(self.lex())
    }

    /// Tells parameters and `__VA_OPT__` from other identifiers.
    #[inline]
    fn classify(&mut self, token: Token, body: Body) -> Token {
        let token = token.with_flags(token.flags & !flag::IN_PLACE);
        if token.kind != Kind::Identifier {
            return token;
        }
        let (name, known) = (token.name(), self.macros.known);
        if let Some(&number @ 1..) = self.macros.parameter_numbers.get(name) {
            return Token { kind: Kind::Parameter, data: u32::from(number - 1), ..token }.whole();
        } else if name == known.variadic_option && body.is_variadic {
            return Token { kind: Kind::Optional, ..token };
        }
        self.check_variadic_name(token);
        token
    }

    /// For an identifier that is not in the body of a variadic macro.
    #[inline]
    pub(crate) fn check_variadic_name(&mut self, token: Token) {
        if token.name() == self.macros.known.variadic_option || token.name() == self.macros.known.variadic_arguments {
            self.report_token(token, message::NOT_VARIADIC);
        }
    }

    /// C17 6.10.3: a macro may be defined again only as it was.
    fn check_redefinition(&mut self, earlier: MacroId, later: MacroId) {
        let Macro { name, position, .. } = self.macros.all[later];
        self.check_used(earlier);
        if self.in_system_file() && !self.context.diagnostics.is_enabled(Warning::SystemHeaders) {
            return;
        }
        let shown = self.context.names.show(name).into_owned();
        if self.body(earlier).is_none() {
            self.report(position, message::BUILTIN_REDEFINED, &[&shown]);
        } else if self.definition_text(earlier) != self.definition_text(later) {
            self.report(position, message::REDEFINED, &[&shown]);
            self.report(self.macros.all[earlier].position, message::PREVIOUS_DEFINITION, &[]);
        }
    }

    /// `-Wunused-macros`, for a macro that is going out of use.
    pub(crate) fn check_used(&mut self, id: MacroId) {
        let Macro { name, position, is_used, .. } = self.macros.all[id];
        if !is_used && self.context.diagnostics.is_enabled(Warning::UnusedMacros) && self.is_in_main_file(position) {
            let shown = self.context.names.show(name).into_owned();
            self.report(position, message::UNUSED_MACRO, &[&shown]);
        }
    }

    /// What would follow `#define`, with white space and comments made uniform.
    pub(crate) fn definition_text(&mut self, id: MacroId) -> Vec<u8> {
        let Macro { name, ref text, .. } = self.macros.all[id];
        let (text, mut out) = (text.clone(), self.context.names.bytes(name).to_vec());
        let tokens = self.reading(text, Self::rest_of_line);
        let has_parameters =
            tokens.first().is_some_and(|open| open.kind == Kind::LeftParenthesis && !open.has(flag::SPACE));
        let close = tokens.iter().position(|token| has_parameters && token.kind == Kind::RightParenthesis);
        let (parameters, replacement) = tokens.split_at(close.map_or(0, |close| close + 1));
        parameters.iter().for_each(|&token| out.extend(self.spelling(token)));
        out.push(b' ');
        out.extend(self.text_of(replacement));
        out
    }
}
