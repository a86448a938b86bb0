//! Bytes in, tokens out: macros, includes and conditionals.
//!
//! Tokens flow from the file (`lex`), or from a stack of pending ones that macros have produced
//! (`expand`), into a short queue that the parser or the `-E` printer drains. A `#` at the start of
//! a line interrupts the flow for a `directive`.
//!
//! This crate must not know C's grammar, not even its keywords.

mod assertion;
mod builtin;
mod clock;
mod conditional;
mod define;
mod dependencies;
mod directive;
mod embed;
mod event;
mod expand;
mod expression;
mod header_name;
pub mod headers;
mod include;
mod lex;
mod line;
pub mod literal;
mod macros;
mod message;
mod options;
mod pragma;
mod precompiled;
mod print;
mod scan;
mod search;
mod spelling;
mod substitute;
mod target_macros;
mod token;
mod trace;

pub use dependencies::Rule;
pub use event::{Event, Step};
pub use options::{Definition, Features, Folder, Forced, Input, Options, SearchPath, Syntax};
pub use print::{Listing, Macros};
pub use token::{Kind, Token};
pub use trace::{Replacement, Trace};

use base::Context;
use base::diagnostic::Message;
use base::source::Position;
use base::timer::{self, Phase};
use std::fmt::Display;
use std::ops::Range;
use target::Target;

/// How many tokens are made in one go. Each stage then stays in the processor's caches and branch
/// predictors for a while, and the phase timer is read too seldom to matter.
const BATCH: usize = 512;

pub struct Preprocessor<'a> {
    context: &'a mut Context,
    target: &'static Target,
    target_macros: target_macros::TargetMacros,
    options: &'a Options,
    features: Features,
    dialect: scan::Dialect,

    cursor: lex::Cursor,
    /// Tokens to be read before any more of the file. The last is the next.
    pending: Vec<Token>,
    /// The output, of which `delivered` tokens have been taken.
    ready: Vec<Token>,
    delivered: usize,

    macros: macros::Table,
    expansion: expand::Workspace,
    files: include::Files,
    headers: search::Headers,
    conditionals: Vec<conditional::Conditional>,
    builtins: builtin::State,
    /// `None` until they are first needed.
    assertions: Option<assertion::Assertions>,
    precompiled: precompiled::Notes,
    trace: Option<Box<Trace>>,
    long_spellings: Vec<Range<u32>>,
    spelling_buffer: Vec<u8>,
    /// The tokens are going to the `-E` printer.
    is_printing: bool,
    keeps_comments: bool,
    /// C89 has none, and only the first is reported.
    has_met_line_comment: bool,
    /// How many messages there have been, shown or not.
    reports: usize,
}

impl<'a> Preprocessor<'a> {
    pub fn new(
        context: &'a mut Context,
        target: &'static Target,
        options: &'a Options,
        features: Features,
        input: Input,
    ) -> Preprocessor<'a> {
        let mut preprocessor = Preprocessor {
            dialect: scan::Dialect::new(&context.language, options.syntax == Syntax::Assembly),
            macros: macros::Table::new(&mut context.names),
            context,
            target,
            target_macros: Default::default(),
            options,
            features,
            // There is no file yet, and reaching the end of none opens the first.
            cursor: lex::Cursor::at_start_of(0..0),
            pending: Vec::with_capacity(BATCH),
            ready: Vec::with_capacity(BATCH + 64),
            delivered: 0,
            expansion: expand::Workspace::default(),
            files: include::Files::new(options, input),
            headers: search::Headers::default(),
            conditionals: Vec::new(),
            builtins: builtin::State::default(),
            assertions: None,
            precompiled: precompiled::Notes::default(),
            trace: options.record_trace.then(Box::default),
            long_spellings: Vec::new(),
            spelling_buffer: Vec::new(),
            is_printing: false,
            keeps_comments: false,
            has_met_line_comment: false,
            reports: 0,
        };
        if options.syntax != Syntax::Preprocessed {
            preprocessor.define_builtins();
        }
        preprocessor
    }

    /// The next token. At the end, and after a fatal error, it is [`Kind::EndOfInput`] for ever.
    #[inline]
    pub fn next_token(&mut self) -> Token {
        loop {
            if let Some(&token) = self.ready.get(self.delivered) {
                self.delivered += 1;
                return token;
            }
            self.refill();
        }
    }

    /// The token that [`next_token`](Self::next_token) will give, if it has been made already.
    #[inline]
    pub fn ready_token(&self) -> Option<Token> {
        self.ready.get(self.delivered).copied()
    }

    #[inline]
    pub fn context(&self) -> &Context {
        self.context
    }

    /// Frees the macros, when the last token has been read.
    pub fn release_macros(&mut self) {
        self.macros = macros::Table::new(&mut self.context.names);
    }

    #[inline]
    pub fn context_mut(&mut self) -> &mut Context {
        self.context
    }

    #[inline(never)]
    fn refill(&mut self) {
        self.expansion.furthest = (if self.pending.len() > 1 { self.furthest_output() } else { Position::NOWHERE }, 0);
        self.ready.clear();
        self.delivered = 0;
        let earlier_errors = self.context.diagnostics.rejections();
        timer::time(Phase::Preprocess, || self.fill());
        if self.files.is_discarding {
            self.ready.retain(|token| token.kind == Kind::Event);
        }
        self.trace_batch(earlier_errors);
        if self.context.diagnostics.has_stopped() {
            self.ready.clear();
            self.ready.push(Token::new(Kind::EndOfInput, Position::NOWHERE, 0));
        }
    }

    /// A batch stops short of a directive, so that its diagnostics come after the parser's for the
    /// text before it.
    fn fill(&mut self) {
        while self.ready.len() < BATCH && !self.context.diagnostics.has_stopped() {
            self.macros.move_plain_tokens(&mut self.pending, &mut self.ready);
            let token = if let Some(&token) = self.pending.last() { token } else { self.lex_plain_run() };
            self.pending.pop();
            let token = token.whole();
            match token.kind {
                Kind::Identifier => {
                    if let Some(token) = self.expand(token) {
                        self.ready.push(token);
                    }
                }
                Kind::EndOfMacro => self.end_expansion(token),
                Kind::Directive | Kind::EndOfInput if !self.ready.is_empty() => return self.pending.push(token),
                Kind::Directive => self.directive(token),
                Kind::EndOfInput if self.leave_file() => {}
                _ => self.ready.push(token),
            }
        }
    }

    #[cold]
    fn report(&mut self, position: Position, message: Message, arguments: &[&dyn Display]) {
        self.reports += 1;
        self.context.report(position, message, arguments);
    }

    /// Reports a message whose one argument is how `token` is written.
    #[cold]
    fn report_token(&mut self, token: Token, message: Message) {
        let shown = self.show(token);
        self.report(token.position, message, &[&shown]);
    }

    /// The same, and fails.
    #[cold]
    fn refuse<T>(&mut self, token: Token, message: Message) -> Option<T> {
        self.report_token(token, message);
        None
    }

    /// Reports a fatal error, and gives up on the rest of the file.
    #[cold]
    fn stop(&mut self, position: Position, message: Message, arguments: &[&dyn Display]) {
        self.report(position, message, arguments);
        self.cursor.at = self.cursor.at.max(self.cursor.end);
    }
}
