//! The parser's view of the token stream: looking ahead, demanding a token, and finding a place to
//! go on from after a syntax error.

use crate::Parser;
use crate::keyword::{Keyword, Keywords};
use crate::report::messages;
use base::language::Language;
use base::name::Name;
use base::source::Position;
use preprocess::{Kind, Token};

messages! {
    EXPECTED = error("expected {} before {}");
    EXPECTED_AT_END = error("expected {} at end of input");
    STRAY = error("stray '{}' in program");
    TOO_DEEP = fatal("constructs are nested more than {} deep");
}

/// Far above any real program, and low enough that every stage may recurse this deep.
pub(crate) const NESTING_LIMIT: u32 = 32768;

/// A syntax error has been reported, and the construct around it given up. An error of types needs
/// no such thing: it leaves an `Error` node, and parsing goes on.
pub(crate) struct Abandoned;

pub(crate) type Parsed<T> = Result<T, Abandoned>;

pub(crate) struct Tokens {
    pub keywords: Keywords,
    /// Tokens that were read ahead or put back. The next is last.
    queued: Vec<Token>,
    previous: Token,
    /// How many bytes of the current `#embed` have been taken.
    embedded_used: usize,
    /// Where the last syntax error was: one token draws only one.
    last_error: Position,
}

impl Tokens {
    pub(crate) fn new(first: Token, language: &Language) -> Tokens {
        let keywords = Keywords::new(language);
        Tokens { keywords, queued: Vec::new(), previous: first, embedded_used: 0, last_error: Position::NOWHERE }
    }
}

#[inline(always)]
fn is_interruption(token: Token) -> bool {
    matches!(token.kind, Kind::Stray | Kind::Pragma)
}

impl Parser<'_> {
    pub(crate) fn start_tokens(&mut self) {
        let first = self.past_interruptions(self.token);
        self.make_current(first);
    }

    #[inline(always)]
    fn make_current(&mut self, token: Token) {
        self.token = token;
        self.keyword = self.keyword_of(token);
    }

    #[inline(always)]
    pub(crate) fn keyword_of(&self, token: Token) -> Option<Keyword> {
        if token.kind == Kind::Identifier { self.tokens.keywords.get(token.name()) } else { None }
    }

    pub fn is_keyword(&self, token: Token) -> bool {
        self.keyword_of(token).is_some()
    }

    fn fetch(&mut self) -> Token {
        let token = self.preprocessor.next_token();
        self.past_interruptions(token)
    }

    /// Pragmas and stray bytes may stand between any two tokens, so the grammar never sees them.
    fn past_interruptions(&mut self, mut token: Token) -> Token {
        loop {
            match token.kind {
                Kind::Pragma => self.pragma(token.position),
                Kind::Stray => {
                    let spelling = self.preprocessor.spelling(token).escape_ascii().to_string();
                    self.report(token.position, STRAY, &[&spelling.replace("\\\\", "\\")]);
                }
                _ => return token,
            }
            token = self.preprocessor.next_token();
        }
    }

    /// The token after the current one, in the usual case that it is just waiting in the preprocessor.
    #[inline(always)]
    fn waiting_token(&self) -> Option<Token> {
        self.preprocessor.ready_token().filter(|token| self.tokens.queued.is_empty() && !is_interruption(*token))
    }

    /// Moves past the current token, and returns its position.
    #[inline(always)]
    pub(crate) fn advance(&mut self) -> Position {
        let position = self.token.position;
        self.step();
        position
    }

    #[inline(never)]
    fn step(&mut self) {
        if self.waiting_token().is_none() {
            return self.step_slowly();
        }
        let next = self.preprocessor.next_token();
        self.tokens.previous = self.token;
        self.make_current(next);
    }

    #[cold]
    #[inline(never)]
    fn step_slowly(&mut self) {
        self.tokens.previous = self.token;
        let next = self.tokens.queued.pop().unwrap_or_else(|| self.fetch());
        self.make_current(next);
    }

    /// The token after the current one.
    #[inline(always)]
    pub(crate) fn peek(&mut self) -> Token {
        self.waiting_token().unwrap_or_else(|| self.peek_slowly())
    }

    #[cold]
    #[inline(never)]
    fn peek_slowly(&mut self) -> Token {
        self.tokens.queued.last().copied().unwrap_or_else(|| {
            let token = self.fetch();
            self.tokens.queued.push(token);
            token
        })
    }

    /// Makes `tokens` come next, before the current one.
    pub(crate) fn put_back(&mut self, tokens: &[Token]) {
        let [first, rest @ ..] = tokens else { return };
        self.tokens.queued.push(self.token);
        self.tokens.queued.extend(rest.iter().rev());
        self.make_current(*first);
    }

    #[inline]
    pub(crate) fn position(&self) -> Position {
        self.token.position
    }

    #[inline]
    pub(crate) fn at(&self, kind: Kind) -> bool {
        self.token.kind == kind
    }

    pub(crate) fn follows(&self, kind: Kind) -> bool {
        self.tokens.previous.kind == kind
    }

    #[inline]
    pub(crate) fn at_keyword(&self, keyword: Keyword) -> bool {
        self.keyword == Some(keyword)
    }

    /// The current token's name, if it is an identifier and no keyword.
    #[inline]
    pub(crate) fn at_identifier(&self) -> Option<Name> {
        (self.at(Kind::Identifier) && self.keyword.is_none()).then(|| self.token.name())
    }

    #[inline]
    pub(crate) fn eat(&mut self, kind: Kind) -> bool {
        let is_there = self.at(kind);
        if is_there {
            self.advance();
        }
        is_there
    }

    #[inline]
    pub(crate) fn eat_keyword(&mut self, keyword: Keyword) -> bool {
        self.at_keyword(keyword) && self.eat(Kind::Identifier)
    }

    #[inline]
    pub(crate) fn expect(&mut self, kind: Kind) -> Parsed<Position> {
        if self.at(kind) { Ok(self.advance()) } else { self.missing(kind) }
    }

    /// A closing token is missed where it belongs, just after the token before. When a semicolon is
    /// missing from the end of a line, the best recovery is to imagine it.
    #[cold]
    fn missing(&mut self, kind: Kind) -> Parsed<Position> {
        let previous = self.tokens.previous;
        let closes = matches!(kind, Kind::Semicolon | Kind::RightParenthesis | Kind::RightBracket);
        let position = match closes && !previous.position.is_in_macro() {
            true => Position(previous.position.0 + self.spelling(previous).len() as u32),
            false => self.position(),
        };
        let abandoned = self.expected_at(position, &format!("'{}'", kind.punctuation().unwrap_or_default()));
        let line = |position| self.context().sources.locate(position).map(|location| location.line);
        let ends_line = self.at(Kind::RightBrace) || line(previous.position) != line(self.position());
        if kind == Kind::Semicolon && ends_line { Ok(position) } else { Err(abandoned) }
    }

    #[cold]
    pub(crate) fn expected(&mut self, what: &str) -> Abandoned {
        self.expected_at(self.position(), what)
    }

    fn expected_at(&mut self, position: Position, what: &str) -> Abandoned {
        if std::mem::replace(&mut self.tokens.last_error, self.token.position) == self.token.position {
            return Abandoned;
        }
        let found = match self.token.kind {
            Kind::EndOfInput => {
                self.report(self.tokens.previous.position, EXPECTED_AT_END, &[&what]);
                return Abandoned;
            }
            Kind::Number | Kind::Embedded => "numeric constant".to_owned(),
            Kind::String => "string constant".to_owned(),
            Kind::Character => "character constant".to_owned(),
            _ => format!("'{}'", String::from_utf8_lossy(self.spelling(self.token))),
        };
        self.report(position, EXPECTED, &[&what, &found]);
        Abandoned
    }

    pub(crate) fn spelling(&self, token: Token) -> &[u8] {
        match token.kind.punctuation() {
            Some(punctuation) => punctuation.as_bytes(),
            None if token.kind == Kind::Identifier => self.bytes(token.name()),
            None if token.kind == Kind::EndOfInput => &[],
            None => self.preprocessor.spelling(token),
        }
    }

    #[inline]
    pub(crate) fn bytes(&self, name: Name) -> &[u8] {
        self.context().names.bytes(name)
    }

    pub(crate) fn intern(&mut self, spelling: &[u8]) -> Name {
        self.preprocessor.context_mut().names.intern(spelling)
    }

    #[inline]
    pub(crate) fn identifier(&mut self) -> Parsed<(Name, Position)> {
        match self.at_identifier() {
            Some(name) => Ok((name, self.advance())),
            None => Err(self.expected("identifier")),
        }
    }

    /// The bytes of the current `#embed` that have not been taken.
    pub(crate) fn embedded_bytes(&self) -> &[u8] {
        &self.preprocessor.spelling(self.token)[self.tokens.embedded_used..]
    }

    /// Moves past `count` bytes of the current `#embed`. If any are left, a comma comes next.
    pub(crate) fn advance_embedded(&mut self, count: usize) {
        if count < self.embedded_bytes().len() {
            self.tokens.embedded_used += count;
            let mut comma = self.token;
            comma.kind = Kind::Comma;
            self.put_back(&[comma]);
        } else {
            self.tokens.embedded_used = 0;
            self.advance();
        }
    }

    /// Runs a rule that can contain itself, within the limit on nesting.
    #[inline(always)]
    pub(crate) fn nested<T>(&mut self, rule: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.surroundings.nesting >= NESTING_LIMIT {
            return Err(self.too_deep());
        }
        self.surroundings.nesting += 1;
        let result = rule(self);
        self.surroundings.nesting -= 1;
        result
    }

    #[cold]
    pub(crate) fn too_deep(&mut self) -> Abandoned {
        self.report(self.position(), TOO_DEEP, &[&NESTING_LIMIT]);
        Abandoned
    }

    /// `( rule )`
    #[inline]
    pub(crate) fn parenthesized<T>(&mut self, rule: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        self.expect(Kind::LeftParenthesis)?;
        let result = rule(self)?;
        self.expect(Kind::RightParenthesis)?;
        Ok(result)
    }

    /// After an error inside brackets, skips past their end. A brace that nothing opened is left alone.
    #[cold]
    pub(crate) fn skip_past(&mut self, close: Kind) {
        let mut depth = 0_usize;
        loop {
            match self.token.kind {
                kind if kind == close && depth == 0 => break,
                Kind::EndOfInput => return,
                Kind::RightBrace | Kind::LeftBrace if depth == 0 && close != Kind::RightBrace => return,
                Kind::LeftBrace => depth += 1,
                Kind::RightBrace => depth -= 1,
                Kind::LeftParenthesis if close == Kind::RightParenthesis => depth += 1,
                Kind::RightParenthesis if close == Kind::RightParenthesis => depth -= 1,
                _ => {}
            }
            self.advance();
        }
        self.advance();
    }

    /// After an error, skips the rest of a declaration or statement, stopping at the end of its block.
    #[cold]
    pub(crate) fn skip_item(&mut self) {
        while !self.at(Kind::EndOfInput) && !self.at(Kind::RightBrace) && !self.eat(Kind::Semicolon) {
            if self.eat(Kind::LeftBrace) {
                return self.skip_past(Kind::RightBrace);
            }
            self.advance();
        }
    }
}
