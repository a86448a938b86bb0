//! Lines that start with `#`: telling them apart, and the small ones.

use crate::event::Event;
use crate::token::{Kind, Token};
use crate::{Preprocessor, Syntax, message, scan};
use base::diagnostic::{Message, Warning};
use base::language::Standard;
use base::source::Position;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Directive {
    Define,
    Undefine,
    If(Test),
    ElseIf(Test),
    Else,
    EndIf,
    Include,
    IncludeNext,
    /// An old spelling of "include once".
    Import,
    Embed,
    Line,
    Pragma,
    Error,
    Warning,
    /// Text for the object file's `.comment` section, which a compiler is free to drop.
    Ident,
    Assert,
    Unassert,
    /// No name, or one that means nothing.
    Other,
}

/// What decides whether a branch of a conditional is taken.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Test {
    Expression,
    Defined,
    NotDefined,
}

impl Directive {
    #[inline]
    fn named(word: &[u8], has_elifdef: bool) -> Directive {
        match word {
            b"define" => Directive::Define,
            b"undef" => Directive::Undefine,
            b"if" => Directive::If(Test::Expression),
            b"ifdef" => Directive::If(Test::Defined),
            b"ifndef" => Directive::If(Test::NotDefined),
            b"elif" => Directive::ElseIf(Test::Expression),
            b"elifdef" if has_elifdef => Directive::ElseIf(Test::Defined),
            b"elifndef" if has_elifdef => Directive::ElseIf(Test::NotDefined),
            b"else" => Directive::Else,
            b"endif" => Directive::EndIf,
            b"include" => Directive::Include,
            b"include_next" => Directive::IncludeNext,
            b"import" => Directive::Import,
            b"embed" => Directive::Embed,
            b"line" => Directive::Line,
            b"pragma" => Directive::Pragma,
            b"error" => Directive::Error,
            b"warning" => Directive::Warning,
            b"ident" | b"sccs" => Directive::Ident,
            b"assert" => Directive::Assert,
            b"unassert" => Directive::Unassert,
            _ => Directive::Other,
        }
    }
}

impl Preprocessor<'_> {
    /// Obeys the directive that `hash` starts.
    pub(crate) fn directive(&mut self, hash: Token) {
        self.cursor.in_directive = true;
        let (after_hash, position) = (self.cursor, hash.position);
        let directive = self.directive_name();
        self.check_standard(directive, position);
        match directive {
            Directive::Pragma => self.pragma_directive(hash),
            Directive::Other => {
                self.cursor = after_hash;
                return self.other_directive(hash);
            }
            Directive::Ident => self.ident(position),
            _ if self.options.syntax == Syntax::Preprocessed => {}
            Directive::Define => self.define(),
            Directive::Undefine => self.undefine(),
            Directive::If(_) | Directive::ElseIf(_) | Directive::Else | Directive::EndIf => {
                return self.conditional(directive, position);
            }
            Directive::Include | Directive::IncludeNext | Directive::Import => {
                return self.include(directive, hash);
            }
            Directive::Embed => return self.embed(hash),
            Directive::Assert | Directive::Unassert => self.change_assertions(position, directive == Directive::Assert),
            Directive::Line => return self.line(position, false),
            Directive::Error => self.user_message(position, message::ERROR_DIRECTIVE),
            Directive::Warning => self.user_message(position, message::WARNING_DIRECTIVE),
        }
        self.end_directive();
    }

    /// `-pedantic`.
    #[inline]
    pub(crate) fn check_standard(&mut self, directive: Directive, position: Position) {
        if !self.context.diagnostics.is_enabled(Warning::Pedantic) || self.options.syntax != Syntax::C {
            return;
        }
        self.check_spacing(position);
        let (name, is_in_c23) = match directive {
            Directive::Warning => ("warning", true),
            Directive::Embed => ("embed", true),
            Directive::ElseIf(Test::Defined) => ("elifdef", true),
            Directive::ElseIf(Test::NotDefined) => ("elifndef", true),
            Directive::IncludeNext => ("include_next", false),
            Directive::Ident => ("ident", false),
            Directive::Assert => ("assert", false),
            Directive::Unassert => ("unassert", false),
            _ => return,
        };
        if !is_in_c23 || self.context.language.standard < Standard::C23 {
            self.report(position, message::EXTENSION_DIRECTIVE, &[&name]);
        }
    }

    /// C17 6.10: only spaces and horizontal tabs may stand between the tokens of a directive.
    #[cold]
    fn check_spacing(&mut self, hash: Position) {
        let (text, mut at) = (self.context.sources.text(), hash.0 as usize);
        let Some(end) =
            (at < self.cursor.end).then(|| scan::directive_end(text, self.cursor.at, self.cursor.end, self.dialect))
        else {
            return;
        };
        while at < end && !matches!(text[at], 0x0b | 0x0c) {
            at = scan::step(text, at, end, self.dialect);
        }
        if at < end {
            self.report(Position(at as u32), message::VERTICAL_SPACE, &[]);
        }
    }

    /// Reads the word after the `#`. Skipping a group reads little else, so a plain one is not interned.
    #[inline]
    pub(crate) fn directive_name(&mut self) -> Directive {
        let (text, language) = (self.context.sources.text(), &self.context.language);
        let has_elifdef = language.gnu || language.standard >= Standard::C23;
        let start = scan::indentation_end(text, self.cursor.at);
        let end = scan::word_end(text, start);
        if (end > start && text[end] != b'\\') || !matches!(text[end], b'\\' | b'/' | b'\r' | 0x0b | 0x0c) {
            self.cursor.at = end;
            return Directive::named(&text[start..end], has_elifdef);
        }
        let word = self.lex();
        Directive::named(self.spelling(word), has_elifdef)
    }

    /// Passes whatever is left of the directive's line.
    #[inline]
    pub(crate) fn end_directive(&mut self) {
        while let Some(token) = self.pending.pop() {
            if token.kind == Kind::EndOfMacro {
                self.end_expansion(token);
            }
        }
        let (text, cursor) = (self.context.sources.text(), &mut self.cursor);
        if text[cursor.at] != b'\n' {
            cursor.at = scan::directive_end(text, cursor.at, cursor.end, self.dialect);
        }
        cursor.in_directive = false;
    }

    /// Complains if there is more on the line.
    #[inline]
    pub(crate) fn expect_end(&mut self, directive: &str) {
        if self.in_system_file() {
            return;
        }
        let token = self.unexpanded();
        if !token.is_end() {
            let is_label = matches!(directive, "else" | "endif");
            self.report(
                token.position,
                if is_label { message::ENDIF_LABEL } else { message::EXTRA_TOKENS },
                &[&directive],
            );
        }
    }

    /// The directive's remaining tokens, as they are written.
    pub(crate) fn rest_of_line(&mut self) -> Vec<Token> {
        std::iter::repeat_with(|| self.lex()).take_while(|token| !token.is_end()).collect()
    }

    fn user_message(&mut self, position: Position, message: Message) {
        let (text, start) = (self.context.sources.text(), self.cursor.at);
        let line =
            String::from_utf8_lossy(&text[start..scan::directive_end(text, start, self.cursor.end, self.dialect)]);
        let words: Vec<&str> = line.split_whitespace().filter(|&word| word != "\\").collect();
        let text = words.join(" ");
        self.report(position, message, &[&text]);
    }

    fn ident(&mut self, position: Position) {
        let text = self.expanded();
        if text.kind != Kind::String {
            self.report(text.position, message::MALFORMED_DIRECTIVE, &[&"ident"]);
        } else if self.is_printing {
            self.record(Event::Verbatim { position, text: [b"#ident ", self.spelling(text)].concat() });
        }
    }

    /// An empty directive, a line marker, a comment in assembly, or a mistake.
    fn other_directive(&mut self, hash: Token) {
        if self.options.syntax == Syntax::Assembly && !self.is_line_marker() {
            self.cursor.in_directive = false;
            return self.pending.push(Token { kind: Kind::Hash, ..hash });
        }
        let first = self.lex();
        if first.kind == Kind::Number {
            self.pending.push(first);
            return self.line(hash.position, true);
        } else if !first.is_end() {
            self.report_token(first, message::INVALID_DIRECTIVE);
        }
        self.end_directive();
    }
}
