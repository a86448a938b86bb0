//! Macro expansion (C17 6.10.3).
//!
//! A macro's replacement goes onto the stack of pending tokens, above a token that marks its end,
//! and is then read like any other input: that is the rescanning. Until the mark is passed the macro
//! is active, and its own name, if met, is painted so that it is never expanded.

use crate::builtin::Builtin;
use crate::macros::{Body, Form, Macro, MacroId};
use crate::token::{Kind, Token, flag};
use crate::{Preprocessor, message};
use base::Id;
use base::diagnostic::Warning;
use base::language::Standard;
use base::source::Position;
use std::ops::Range;

/// Macro calls may nest this deeply in each other's arguments, and so may the parts of an `#if`.
const DEEPEST: usize = 10_000;
/// One use of a macro in a file may move this many tokens, counting every step on the way.
const MOST_TOKENS: usize = 20_000_000;

/// The buffers of the expansions in progress. Each is a stack, and an inner call leaves it as it
/// found it.
#[derive(Default)]
pub struct Workspace {
    /// The tokens of arguments, as written and as expanded.
    pub collected: Vec<Token>,
    pub arguments: Vec<Argument>,
    /// Bodies that are being filled in.
    pub filled: Vec<Token>,
    /// How many arguments or operands are being read, one inside another.
    pub depth: usize,
    active_macros: usize,
    tokens_moved: usize,
    /// The furthest position in a file of the output so far, and how many tokens of this batch that takes in.
    pub furthest: (Position, usize),
}

#[derive(Clone)]
pub struct Argument {
    pub written: Range<usize>,
    /// Worked out at the first use. An argument with no macro in it is its own expansion.
    pub expanded: Option<Range<usize>>,
}

/// One use of a macro.
#[derive(Clone, Copy)]
pub struct Call {
    pub body: Body,
    /// Where its arguments start in [`Workspace::arguments`].
    pub first_argument: usize,
    /// The call has no variable arguments, not even an empty one.
    pub omits_variadic: bool,
    placement: Placement,
}

/// Takes a position in a macro's definition to the position of that token in one expansion.
#[derive(Clone, Copy)]
struct Placement {
    definition: u32,
    expansion: u32,
    /// Zero once positions have run out: every token then stands where the macro's name does.
    scale: u32,
}

impl Call {
    /// A token of the body, as it appears in this expansion.
    #[inline(always)]
    pub fn place(&self, token: Token) -> Token {
        let Placement { definition, expansion, scale } = self.placement;
        Token { position: Position(expansion + (token.position.0 - definition) * scale), ..token }.whole()
    }
}

impl Preprocessor<'_> {
    /// The next token, whether or not it names a macro.
    #[inline]
    pub(crate) fn unexpanded(&mut self) -> Token {
        loop {
            let Some(&token) = self.pending.last() else { return self.lex() };
            self.pending.pop();
            if token.kind != Kind::EndOfMacro {
                return token;
            }
            self.end_expansion(token);
        }
    }

    /// The next token that is not a macro to expand.
    #[inline]
    pub(crate) fn expanded(&mut self) -> Token {
        loop {
            let token = self.unexpanded();
            if let Some(token) = self.expand(token) {
                return token;
            }
        }
    }

    /// Takes the next token after expansion, if it is of this kind.
    pub(crate) fn take_expanded(&mut self, kind: Kind) -> Option<Token> {
        // Queries nest through here, with no argument list to count them.
        let token = self.nested(Self::expanded)?;
        if token.kind != kind {
            self.pending.push(token);
        }
        (token.kind == kind).then_some(token)
    }

    /// Fails, leaving `token` to be read again.
    pub(crate) fn give_back<T>(&mut self, token: Token) -> Option<T> {
        self.pending.push(token);
        None
    }

    #[inline]
    pub(crate) fn end_expansion(&mut self, mark: Token) {
        self.macros.all[MacroId::new(mark.data as usize)].is_active = false;
        self.expansion.active_macros -= 1;
    }

    /// If the token is a macro, makes its expansion pending. Otherwise returns what stands for it.
    #[inline(always)]
    pub(crate) fn expand(&mut self, name: Token) -> Option<Token> {
        match self.macros.find(name) {
            Some(id) if !name.has(flag::PAINTED) => self.expand_macro(name, id),
            _ => Some(name),
        }
    }

    fn expand_macro(&mut self, name: Token, id: MacroId) -> Option<Token> {
        let definition = &mut self.macros.all[id];
        if definition.is_active || self.context.diagnostics.has_stopped() {
            return Some(name.with_flags(name.flags | flag::PAINTED));
        }
        let is_first_use = !std::mem::replace(&mut definition.is_used, true) && matches!(definition.form, Form::Unread);
        let reports_before_reading = is_first_use.then_some(self.reports);
        if self.expansion.active_macros == 0 && self.expansion.depth == 0 {
            self.expansion.tokens_moved = 0;
        }
        let Some(body) = self.body(id) else { return self.expand_special(name, id) };
        let (first_token, first_argument) = (self.expansion.collected.len(), self.expansion.arguments.len());
        let omits_variadic = match body.parameters {
            None => Some(false),
            Some(_) if !self.finds_parenthesis() => return Some(name),
            Some(parameters) => self.collect_arguments(name, parameters.len(), body.is_variadic),
        };
        if let Some(omits_variadic) = omits_variadic {
            let placement = self.place_expansion(name, id);
            self.push_expansion(name, id, &Call { body, first_argument, omits_variadic, placement });
        }
        self.expansion.collected.truncate(first_token);
        self.expansion.arguments.truncate(first_argument);
        // A body that drew a message is kept, so as not to draw it again.
        if reports_before_reading.is_some_and(|before| before == self.reports)
            && self.macros.tokens.remove_if_last(body.tokens)
        {
            self.macros.all[id].form = Form::Unread;
        }
        omits_variadic.is_none().then_some(name.with_flags(name.flags | flag::PAINTED))
    }

    fn expand_special(&mut self, name: Token, id: MacroId) -> Option<Token> {
        if let Form::Builtin(builtin) = self.macros.all[id].form {
            return self.expand_builtin(name, builtin).inspect(|&result| self.trace_computed(name, result));
        }
        // A macro that was defined before the poisoning may go on using the name.
        if self.context.sources.spelling(name.position) > self.macros.all[id].position {
            self.report_token(name, message::POISONED);
        }
        Some(name.with_flags(name.flags | flag::PAINTED))
    }

    /// Takes the parenthesis that makes the name of a function-like macro a call, if it is next.
    #[inline]
    pub(crate) fn finds_parenthesis(&mut self) -> bool {
        let next = self.unexpanded();
        if next.kind != Kind::LeftParenthesis {
            self.pending.push(next);
        }
        next.kind == Kind::LeftParenthesis
    }

    /// Reads up to the closing parenthesis. Returns whether the variable arguments were left out.
    fn collect_arguments(&mut self, name: Token, wanted: usize, is_variadic: bool) -> Option<bool> {
        let (first_token, mut given) = (self.expansion.collected.len(), 1);
        while self.collect_argument(name, is_variadic && given == wanted)? == Kind::Comma {
            given += 1;
        }
        let end = self.expansion.collected.len();
        self.charge(name, end - first_token);
        if given == wanted || wanted == 0 && given == 1 && end == first_token {
            if self.context.language.standard < Standard::C99 && wanted > 0 {
                self.check_empty_arguments(name, wanted);
            }
            let language = &self.context.language;
            return Some(is_variadic && wanted == 1 && end == first_token && language.gnu);
        } else if is_variadic && given + 1 == wanted {
            self.expansion.arguments.push(Argument { written: end..end, expanded: Some(end..end) });
            self.check_omission(name);
            return Some(true);
        }
        let message = if given < wanted { message::TOO_FEW_ARGUMENTS } else { message::TOO_MANY_ARGUMENTS };
        let shown = self.show(name);
        self.report(name.position, message, &[&shown, &given, &wanted]);
        let defined_at = self.macros.find(name).map_or(Position::NOWHERE, |id| self.macros.all[id].position);
        self.report(defined_at, message::DEFINED_HERE, &[&shown]);
        None
    }

    fn check_omission(&mut self, name: Token) {
        if self.context.language.standard < Standard::C23 && self.is_held_to_standard(name) {
            self.report_token(name, message::NO_VARIABLE_ARGUMENTS);
        }
    }

    #[cold]
    fn check_empty_arguments(&mut self, name: Token, count: usize) {
        let has_empty = self.expansion.arguments.iter().rev().take(count).any(|argument| argument.written.is_empty());
        if has_empty && self.is_held_to_standard(name) {
            self.report_token(name, message::EMPTY_ARGUMENT);
        }
    }

    fn is_held_to_standard(&self, name: Token) -> bool {
        self.context.diagnostics.is_enabled(Warning::Pedantic)
            && self.macros.find(name).is_some_and(|id| !self.context.sources.is_system(self.macros.all[id].position))
    }

    /// Returns the comma or parenthesis that ended the argument.
    #[inline]
    fn collect_argument(&mut self, name: Token, takes_commas: bool) -> Option<Kind> {
        let (start, mut depth, mut has_macros) = (self.expansion.collected.len(), 0_isize, false);
        let ending = loop {
            let token = self.unexpanded();
            let mut flags = token.flags & !flag::LINE_START | flag::ARGUMENT;
            depth +=
                isize::from(token.kind == Kind::LeftParenthesis) - isize::from(token.kind == Kind::RightParenthesis);
            if depth - isize::from((token.kind == Kind::Comma) & !takes_commas) < 0 {
                break token.kind;
            } else if let Some(id) = self.macros.find(token) {
                has_macros = true;
                flags |= match &self.macros.all[id] {
                    Macro { is_active: true, .. } => flag::PAINTED,
                    Macro { form: Form::Builtin(Builtin::VariadicName), .. } => self.stray_variadic_name(token),
                    _ => 0,
                };
            } else if token.is_end() {
                self.pending.push(token);
                return self.refuse(name, message::UNCLOSED_CALL);
            } else if token.is_control() {
                if token.kind == Kind::Directive {
                    has_macros = true;
                    self.directive(token);
                }
                continue;
            }
            self.expansion.collected.push(token.with_flags(flags));
        };
        let written = start..self.expansion.collected.len();
        self.expansion.arguments.push(Argument { expanded: (!has_macros).then(|| written.clone()), written });
        Some(ending)
    }

    /// An argument with its macros expanded, as if it were all that is left of the file (C17 6.10.3.1).
    #[inline]
    pub(crate) fn expanded_argument(&mut self, index: usize) -> Range<usize> {
        let Argument { written, expanded } = self.expansion.arguments[index].clone();
        expanded.unwrap_or_else(|| {
            let expanded = self.expand_collected(written);
            self.expansion.arguments[index].expanded = Some(expanded.clone());
            expanded
        })
    }

    pub(crate) fn expand_collected(&mut self, written: Range<usize>) -> Range<usize> {
        let start = self.expansion.collected.len();
        self.nested(|this| {
            this.pending.push(Token::new(Kind::EndOfInput, this.cursor.position(), 0));
            this.pending.extend(this.expansion.collected[written].iter().rev().map(|token| token.whole()));
            loop {
                this.macros.move_plain_tokens(&mut this.pending, &mut this.expansion.collected);
                match this.pending.pop() {
                    None | Some(Token { kind: Kind::EndOfInput, .. }) => break,
                    Some(mark @ Token { kind: Kind::EndOfMacro, .. }) => this.end_expansion(mark),
                    Some(token) => {
                        if let Some(token) = this.expand(token) {
                            this.expansion.collected.push(token);
                        }
                    }
                }
            }
        });
        start..self.expansion.collected.len()
    }

    /// Does `work` one level of recursion down, unless that is too deep.
    #[inline]
    pub(crate) fn nested<R>(&mut self, work: impl FnOnce(&mut Self) -> R) -> Option<R> {
        if self.expansion.depth == DEEPEST {
            self.stop(self.cursor.position(), message::NESTED_TOO_DEEPLY, &[&DEEPEST]);
        }
        if self.context.diagnostics.has_stopped() {
            return None;
        }
        self.expansion.depth += 1;
        let result = work(self);
        self.expansion.depth -= 1;
        Some(result)
    }

    #[inline]
    fn place_expansion(&mut self, name: Token, id: MacroId) -> Placement {
        let Range { start, end } = self.macros.all[id].text;
        match self.context.sources.add_expansion(name.name(), name.position, Position(start)..Position(end)) {
            Some(first) => Placement { definition: start, expansion: first.0, scale: 1 },
            None => Placement { definition: start, expansion: name.position.0, scale: 0 },
        }
    }

    fn push_expansion(&mut self, name: Token, id: MacroId, call: &Call) {
        let start = self.expansion.filled.len();
        if !call.body.is_verbatim {
            self.substitute(call);
        }
        self.macros.all[id].is_active = true;
        self.expansion.active_macros += 1;
        self.pending.push(Token::new(Kind::EndOfMacro, name.position, id.index() as u32));
        let mark = self.pending.len();
        if call.body.is_verbatim {
            self.pending.extend(self.macros.tokens[call.body.tokens].iter().rev().map(|&token| call.place(token)));
        } else {
            self.pending.extend(self.expansion.filled[start..].iter().rev().map(|token| token.whole()));
            self.expansion.filled.truncate(start);
        }
        if self.trace.is_some() {
            self.trace_replacement(name, id, call, mark);
        }
        self.charge(name, self.pending.len() - mark + 1);
        match self.pending[mark..].last_mut() {
            Some(first) => *first = first.with_flags(first.flags | name.flags & flag::SPACING),
            None => self.pass_spacing_on(name),
        }
    }

    /// When a token expands to nothing, the white space before it stays.
    fn pass_spacing_on(&mut self, vanished: Token) {
        if vanished.has(flag::SPACING) {
            let next = self.unexpanded();
            self.pending.push(next.with_flags(next.flags | vanished.flags & flag::SPACING));
        }
    }

    /// Counts tokens against the limit that stops an expansion that would never end in practice.
    #[inline]
    pub(crate) fn charge(&mut self, culprit: Token, tokens: usize) {
        self.expansion.tokens_moved += tokens;
        if self.expansion.tokens_moved > MOST_TOKENS {
            self.stop(self.context.sources.outermost(culprit.position), message::TOO_MANY_TOKENS, &[&MOST_TOKENS]);
        }
    }

    /// The furthest position in a file of the tokens output since none were pending.
    pub(crate) fn furthest_output(&mut self) -> Position {
        let (known, counted) = self.expansion.furthest;
        let positions = self.ready.iter().skip(counted).map(|token| token.position);
        let furthest = positions.filter(|position| !position.is_in_macro()).fold(known, Position::max);
        self.expansion.furthest = (furthest, self.ready.len());
        furthest
    }
}
