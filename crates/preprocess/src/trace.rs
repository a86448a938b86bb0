//! A record of the preprocessor's work, for those who show it: every token that it gave out, and every
//! step by which a macro in the user's own text was replaced.

use crate::Preprocessor;
use crate::expand::Call;
use crate::macros::MacroId;
use crate::token::{Kind, Token, flag};
use base::source::Position;

/// One use of a macro can take millions of steps, each of thousands of tokens. Nobody reads past these.
const MOST_STEPS: usize = 50;
const MOST_TOKENS: usize = 100;

#[derive(Default)]
pub struct Trace {
    pub tokens: Vec<Token>,
    /// In the order in which they were made: those in a macro's arguments come before its own.
    pub replacements: Vec<Replacement>,
    /// Whether any error was the preprocessor's.
    pub has_failed: bool,
}

/// One step of an expansion. Its result may name more macros, which are then steps of their own.
pub struct Replacement {
    /// The use in a file that led to it.
    pub position: Position,
    /// The macro's name, with its arguments as they were written.
    pub before: Vec<u8>,
    pub after: Vec<u8>,
    /// Where the macro is defined, and the text there from its name on. A computed macro has none.
    pub definition: Option<(Position, Vec<u8>)>,
}

impl Token {
    pub fn follows_space(self) -> bool {
        self.has(flag::SPACE)
    }
}

impl Preprocessor<'_> {
    /// What has happened so far, if [`Options::record_trace`](crate::Options::record_trace) is set.
    pub fn trace(&self) -> Option<&Trace> {
        self.trace.as_deref()
    }

    /// A token as source text.
    pub fn token_text(&self, token: Token) -> Vec<u8> {
        self.text_of(&[token])
    }

    pub(crate) fn trace_batch(&mut self, earlier_errors: usize) {
        let Some(trace) = &mut self.trace else { return };
        trace.has_failed |= self.context.diagnostics.rejections() > earlier_errors;
        let is_text = |token: &&Token| !token.is_control() && token.kind != Kind::Comment;
        trace.tokens.extend(self.ready.iter().filter(is_text));
    }

    /// The macro's replacement lies on the pending stack, from `mark` up.
    #[cold]
    pub(crate) fn trace_replacement(&mut self, name: Token, id: MacroId, call: &Call, mark: usize) {
        let Some(position) = self.traced_position(name) else { return };
        let mut before = self.token_text(name);
        if let Some(parameters) = call.body.parameters {
            let given = &self.expansion.arguments[call.first_argument..];
            let given = given.iter().take(parameters.len() - usize::from(call.omits_variadic));
            let texts: Vec<_> = given
                .map(|argument| self.abridged(self.expansion.collected[argument.written.clone()].iter()))
                .collect();
            before.extend([b"(", &texts.join(&b", "[..])[..], b")"].concat());
        }
        let defined = &self.macros.all[id];
        let body = &self.context.sources.text()[defined.text.start as usize..defined.text.end as usize];
        let definition = Some((defined.position, [self.spelling(name), body].concat()));
        let after = self.abridged(self.pending[mark..].iter().rev());
        self.add_replacement(Replacement { position, before, after, definition });
    }

    pub(crate) fn trace_computed(&mut self, name: Token, result: Token) {
        if let Some(position) = self.traced_position(name) {
            let (before, after) = (self.token_text(name), self.token_text(result));
            self.add_replacement(Replacement { position, before, after, definition: None });
        }
    }

    fn traced_position(&self, name: Token) -> Option<Position> {
        let (steps, sources) = (&self.trace.as_ref()?.replacements, &self.context.sources);
        let position = sources.outermost(name.position);
        let is_spent = steps.iter().rev().nth(MOST_STEPS - 1).is_some_and(|step| step.position == position);
        (!is_spent && !sources.is_system(position)).then_some(position)
    }

    fn add_replacement(&mut self, replacement: Replacement) {
        if let Some(trace) = &mut self.trace {
            trace.replacements.push(replacement);
        }
    }

    fn abridged<'t>(&self, tokens: impl ExactSizeIterator<Item = &'t Token>) -> Vec<u8> {
        let ending = if tokens.len() > MOST_TOKENS { " …" } else { "" };
        let shown: Vec<Token> = tokens.take(MOST_TOKENS).filter(|token| !token.is_control()).copied().collect();
        [&self.text_of(&shown), ending.as_bytes()].concat()
    }
}
