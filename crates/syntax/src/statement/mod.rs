//! Statements (C23 6.8).
//!
//! A block's statements collect on a stack until its closing brace. Declarations and labels put theirs
//! on the same stack, so neither nests what follows it, and a chain of `else if` is read in a loop.

mod assembly;
mod block;
mod fallthrough;
mod jump;
mod switch;

use crate::Parser;
use crate::keyword::Keyword;
use crate::report::messages;
use crate::scope::{Binding, Meaning};
use crate::tokens::Parsed;
use crate::tree::*;
use base::language::Standard;
use base::source::Position;
use preprocess::Kind;

messages! {
    STRAY_ELSE = error("'else' without a previous 'if'");
    NOT_AUTOMATIC = error("the declaration in a 'for' may declare only automatic variables");
    DECLARATION_IN_FOR = error("a declaration in a 'for' needs C99 or later");
}

/// What is known of the function being read, and of the place reached in it.
pub(crate) struct FunctionState {
    pub symbol: Option<SymbolId>,
    pub result: Type,
    pub last_parameter: Option<LocalId>,
    /// `__func__`
    pub name: Option<StringId>,
    /// The innermost local that needs work on leaving its scope.
    pub guard: Option<LocalId>,
    pub has_nested: bool,
    targets: Targets,
    jumps: jump::Jumps,
    /// The statements that are `[[fallthrough]];`, in order.
    fallthroughs: Vec<StatementId>,
}

/// Where `break`, `continue` and `case` belong.
#[derive(Clone, Copy, Default)]
struct Targets {
    is_in_loop: bool,
    switch: Option<switch::Switch>,
}

impl Default for FunctionState {
    fn default() -> FunctionState {
        let (targets, jumps) = Default::default();
        FunctionState {
            symbol: None,
            result: Type::VOID,
            last_parameter: None,
            name: None,
            guard: None,
            has_nested: false,
            fallthroughs: Vec::new(),
            targets,
            jumps,
        }
    }
}

impl Parser<'_> {
    pub(crate) fn enter_function(&mut self, symbol: SymbolId) {
        let result =
            self.types().signature(self.unit.symbols[symbol].ty).map_or(Type::ERROR, |signature| signature.result);
        (self.function.symbol, self.function.result, self.function.name) = (Some(symbol), result, None);
        self.function.jumps.reset(self.unit.bodies.labels.len());
    }

    /// Goes on with a function after one that is nested in it.
    pub(crate) fn resume_function(&mut self, outer: FunctionState) {
        self.function = FunctionState { has_nested: true, ..outer };
        self.function.jumps.pass_over_labels(self.unit.bodies.labels.len());
    }

    pub(crate) fn leave_function(&mut self) {
        self.function = FunctionState { jumps: std::mem::take(&mut self.function.jumps), ..FunctionState::default() };
    }

    #[inline]
    fn add_statement(&mut self, kind: StatementKind, position: Position) -> StatementId {
        self.spelt_statement(kind, position, Spelling::Plain)
    }

    #[inline]
    fn spelt_statement(&mut self, kind: StatementKind, position: Position, spelling: Spelling) -> StatementId {
        self.unit.bodies.statements.push(Statement { kind, position, spelling })
    }

    /// Adds a statement to the innermost block.
    #[inline]
    pub(crate) fn push_statement(&mut self, kind: StatementKind, position: Position) {
        let statement = self.add_statement(kind, position);
        self.stacks.statements.push(statement);
    }

    /// statement: compound-statement | selection | iteration | jump | asm-statement | expression? ";"
    ///
    /// Its labels and attributes have been read.
    fn unlabeled_statement(&mut self) -> Parsed<StatementId> {
        let (keyword, position) = (self.keyword, self.position());
        let kind = match keyword {
            Some(Keyword::If) => return self.if_statement(),
            Some(Keyword::For) => return self.for_statement(),
            Some(Keyword::While) => self.while_statement()?,
            Some(Keyword::Do) => self.do_statement()?,
            Some(Keyword::Switch) => self.switch_statement()?,
            Some(Keyword::Goto | Keyword::Break | Keyword::Continue | Keyword::Return) => self.jump_statement()?,
            Some(Keyword::Asm) => self.assembly_statement()?,
            Some(Keyword::Else) => {
                self.report(position, STRAY_ELSE, &[]);
                self.advance();
                StatementKind::Empty
            }
            _ if self.at(Kind::LeftBrace) => return self.compound_statement(),
            _ if self.eat(Kind::Semicolon) => StatementKind::Empty,
            _ => {
                let expression = self.discarded_expression()?;
                self.expect(Kind::Semicolon)?;
                StatementKind::Expression(expression)
            }
        };
        Ok(self.add_statement(kind, position))
    }

    #[inline]
    fn discarded_expression(&mut self) -> Parsed<ExpressionId> {
        self.expression().map(|expression| self.value(expression))
    }

    /// `( rule )` after `if` or the like. After an error inside, the statement goes on.
    fn statement_header<T: Default>(&mut self, rule: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        self.expect(Kind::LeftParenthesis)?;
        let result = rule(self).and_then(|result| self.expect(Kind::RightParenthesis).map(|_| result));
        Ok(result.unwrap_or_else(|_| {
            self.skip_past(Kind::RightParenthesis);
            T::default()
        }))
    }

    /// "(" expression ")"
    fn controlling_expression(&mut self) -> Parsed<ExpressionId> {
        let expression = self.statement_header(|parser| parser.expression().map(Some))?;
        Ok(expression.unwrap_or_else(|| self.error_node(self.position())))
    }

    fn tested_expression(&mut self) -> Parsed<ExpressionId> {
        self.controlling_expression().map(|expression| self.condition(expression))
    }

    /// "if" "(" expression ")" statement ("else" statement)?
    #[inline(never)]
    fn if_statement(&mut self) -> Parsed<StatementId> {
        self.implicitly_scoped(|parser| {
            let first = parser.if_branch()?;
            let mut last = first;
            while parser.eat_keyword(Keyword::Else) {
                let is_chained = parser.at_keyword(Keyword::If);
                let next = if is_chained { parser.if_branch()? } else { parser.substatement()? };
                if let StatementKind::If { otherwise, .. } = &mut parser.unit.bodies.statements[last].kind {
                    *otherwise = Some(next);
                }
                if !is_chained {
                    break;
                }
                last = next;
            }
            Ok(first)
        })
    }

    /// An `if` without its `else`.
    fn if_branch(&mut self) -> Parsed<StatementId> {
        let position = self.advance();
        let (condition, then) = (self.tested_expression()?, self.substatement()?);
        Ok(self.add_statement(StatementKind::If { condition, then, otherwise: None }, position))
    }

    fn loop_body(&mut self) -> Parsed<StatementId> {
        let was_in_loop = std::mem::replace(&mut self.function.targets.is_in_loop, true);
        let body = self.substatement();
        self.function.targets.is_in_loop = was_in_loop;
        body
    }

    /// "while" "(" expression ")" statement
    fn while_statement(&mut self) -> Parsed<StatementKind> {
        self.advance();
        self.implicitly_scoped(|parser| {
            Ok(StatementKind::Loop {
                condition: Some(parser.tested_expression()?),
                step: None,
                body: parser.loop_body()?,
            })
        })
    }

    /// "do" statement "while" "(" expression ")" ";"
    fn do_statement(&mut self) -> Parsed<StatementKind> {
        self.advance();
        let body = self.loop_body()?;
        if !self.eat_keyword(Keyword::While) {
            return Err(self.expected("'while'"));
        }
        let condition = self.implicitly_scoped(Self::tested_expression)?;
        self.expect(Kind::Semicolon).map(|_| StatementKind::DoWhile { body, condition })
    }

    /// "for" "(" (declaration | expression? ";") expression? ";" expression? ")" statement
    #[inline(never)]
    fn for_statement(&mut self) -> Parsed<StatementId> {
        let (position, first) = (self.advance(), self.stacks.statements.len());
        self.implicitly_scoped(|parser| {
            let (condition, step) = parser.statement_header(Self::for_clauses)?;
            let body = parser.loop_body()?;
            parser.push_statement(StatementKind::Loop { condition, step, body }, position);
            Ok(parser.statement_from(first, position))
        })
    }

    fn for_clauses(&mut self) -> Parsed<(Option<ExpressionId>, Option<ExpressionId>)> {
        let position = self.position();
        if self.at_declaration() || self.at_standard_attributes() || self.at_excused_declaration() {
            self.for_declaration(position)?;
        } else if !self.eat(Kind::Semicolon) {
            let start = self.discarded_expression()?;
            self.push_statement(StatementKind::Expression(start), position);
            self.expect(Kind::Semicolon)?;
        }
        let condition = (!self.at(Kind::Semicolon)).then(|| self.expression()).transpose()?;
        self.expect(Kind::Semicolon)?;
        let step = (!self.at(Kind::RightParenthesis)).then(|| self.discarded_expression()).transpose()?;
        Ok((condition.map(|condition| self.condition(condition)), step))
    }

    /// Until C23 it may declare only automatic variables (C17 6.8.5).
    fn for_declaration(&mut self, position: Position) -> Parsed<()> {
        if self.standard < Standard::C99 {
            self.report(position, DECLARATION_IN_FOR, &[]);
            return self.block_declaration(None);
        }
        self.block_declaration(None)?;
        // A function may be here only because an initializer calls it without a declaration.
        let is_allowed = |binding: &Binding| match binding.meaning {
            Meaning::Symbol(symbol) => self.unit.symbols[symbol].history.is_implicit,
            meaning => matches!(meaning, Meaning::Local(_) | Meaning::Undeclared),
        };
        if self.standard < Standard::C23 && !self.scopes.here().iter().all(is_allowed) {
            self.report(position, NOT_AUTOMATIC, &[]);
        }
        Ok(())
    }
}
