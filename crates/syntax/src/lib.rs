//! Tokens in, a typed tree out, one definition at a time. All of C's type rules and its constant
//! evaluation are here, and every conversion is explicit in the tree.
//!
//! C cannot be parsed without knowing what its names mean, so there is a single pass: a
//! recursive-descent [`Parser`] checks each construct and folds its constants as it reads it. Its
//! methods are spread over the modules by topic. A function named after a grammar rule reads tokens,
//! and has the rule above it; the others work on nodes.
//!
//! This crate must not know of IR or registers.

mod builtin;
mod constant;
mod declaration;
mod expression;
mod initializer;
mod keyword;
mod pragma;
mod predefined;
mod report;
mod scope;
mod statement;
mod suggestion;
mod tokens;
pub mod tree;

use base::Context;
use base::language::Standard;
use preprocess::{Features, Kind, Preprocessor, Token};
use std::collections::VecDeque;
use target::Target;
use tree::{Definition, ExpressionId, StatementId, Type, Unit};

/// Readies a fresh context for a parser. Keywords take the first names, so that telling one from an
/// identifier is a comparison.
pub fn prepare(context: &mut Context) {
    keyword::intern(&mut context.names);
}

/// The answers to `__has_builtin`, `__has_attribute` and `__has_c_attribute`.
pub fn features(_target: &Target) -> Features {
    Features {
        builtin: builtin::exists,
        attribute: declaration::gnu_attribute_version,
        c_attribute: declaration::standard_attribute_version,
    }
}

pub struct Parser<'a> {
    preprocessor: Preprocessor<'a>,
    target: &'static Target,
    standard: Standard,
    /// The next token, and the keyword that it is.
    token: Token,
    keyword: Option<keyword::Keyword>,
    tokens: tokens::Tokens,
    unit: Unit,
    scopes: scope::Scopes,
    stacks: Stacks,
    surroundings: Surroundings,
    file: declaration::FileState,
    function: statement::FunctionState,
    pragmas: pragma::Pragmas,
    predefined: predefined::Predefined,
    /// Definitions that are complete and have not been handed out.
    ready: VecDeque<Definition>,
}

/// Lists under construction. Constructs nest, so each takes the top of a shared stack and no list
/// needs an allocation of its own.
#[derive(Default)]
struct Stacks {
    expressions: Vec<ExpressionId>,
    statements: Vec<StatementId>,
    types: Vec<Type>,
    /// What must be evaluated before the declaration or expression being read, such as the lengths of
    /// its variable arrays.
    preludes: Vec<ExpressionId>,
    prefixes: Vec<declaration::Prefix>,
    derivations: Vec<declaration::Derivation>,
    members: Vec<declaration::Member>,
    cases: Vec<tree::Case>,
    text: Vec<u8>,
}

/// How many constructs of some kinds enclose the next token.
#[derive(Default)]
struct Surroundings {
    nesting: u32,
    /// `__extension__`, which silences `-pedantic`.
    extensions: u32,
    /// Operands that never run, in which undefined arithmetic deserves no warning.
    unevaluated: u32,
}

impl<'a> Parser<'a> {
    /// The preprocessor's context must have been through [`prepare`].
    pub fn new(mut preprocessor: Preprocessor<'a>, target: &'static Target) -> Parser<'a> {
        let token = preprocessor.next_token();
        let language = &preprocessor.context().language;
        let mut parser = Parser {
            target,
            standard: language.standard,
            token,
            keyword: None,
            tokens: tokens::Tokens::new(token, language),
            unit: Unit::new(target, language),
            scopes: scope::Scopes::default(),
            stacks: Stacks::default(),
            surroundings: Surroundings::default(),
            file: declaration::FileState::default(),
            function: statement::FunctionState::default(),
            pragmas: pragma::Pragmas::default(),
            predefined: predefined::Predefined::default(),
            ready: VecDeque::new(),
            preprocessor,
        };
        parser.declare_predefined_types();
        parser.start_tokens();
        parser
    }

    /// Reads on until a definition is complete. The nodes of the one before may then be gone.
    pub fn next_definition(&mut self) -> Option<Definition> {
        self.release_delivered();
        while self.ready.is_empty() && !self.file.is_finished {
            self.recycle_nodes();
            if self.at(Kind::EndOfInput) {
                self.finish_unit();
            } else {
                self.external_declaration();
            }
        }
        self.file.delivered = self.ready.pop_front();
        self.file.delivered
    }

    /// The tree so far, and the context that gives its names and positions their meaning.
    pub fn parts(&mut self) -> (&Unit, &mut Context) {
        (&self.unit, self.preprocessor.context_mut())
    }

    /// Frees the macros and the scopes, when the last definition has been read.
    pub fn release_scopes(&mut self) {
        self.preprocessor.release_macros();
        (self.scopes, self.stacks) = Default::default();
    }

    /// Frees the symbols, when only the types are still to be read.
    pub fn release_symbols(&mut self) {
        self.unit.symbols = Default::default();
    }

    /// Frees the tree, when all of it has been lowered.
    pub fn release_unit(&mut self) {
        self.unit = Unit::new(self.target, &self.context().language);
    }

    pub fn preprocessor(&self) -> &Preprocessor<'a> {
        &self.preprocessor
    }

    #[inline]
    fn context(&self) -> &Context {
        self.preprocessor.context()
    }

    #[inline]
    fn types(&self) -> &tree::Types {
        &self.unit.types
    }
}
