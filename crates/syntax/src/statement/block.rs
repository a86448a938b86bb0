//! Blocks, the items in them, and GNU's blocks that are expressions.

use crate::Parser;
use crate::declaration::{AttributeList, Subject};
use crate::keyword::Keyword;
use crate::report::messages;
use crate::scope::ScopeKind;
use crate::tokens::{Abandoned, Parsed};
use crate::tree::*;
use base::diagnostic::{Message, Warning};
use base::language::Standard;
use base::source::Position;
use preprocess::Kind;

messages! {
    LATE_DECLARATION = violation(DeclarationAfterStatement, "ISO C90 forbids mixed declarations and code");
    OUTSIDE_FUNCTION = error("a statement expression is allowed only inside a function");
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Item {
    Declaration,
    Label,
    Statement,
}

impl Parser<'_> {
    #[inline]
    fn scoped<T>(&mut self, rule: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        let (outer, guard, barrier) =
            (self.scopes.enter(ScopeKind::Block), self.function.guard, self.function.jumps.barrier);
        let result = self.nested(rule);
        self.function.guard = guard;
        self.function.jumps.lower_barriers_to(barrier);
        self.scopes.leave(outer);
        result
    }

    /// Since C99, a statement that controls others is a scope, and so is each of those.
    #[inline]
    pub(super) fn implicitly_scoped<T>(&mut self, rule: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.standard >= Standard::C99 { self.scoped(rule) } else { self.nested(rule) }
    }

    /// Makes a block of the statements on the stack from `first` on.
    #[inline]
    pub(crate) fn block_from(&mut self, first: usize, position: Position, spelling: Spelling) -> StatementId {
        let statements = self.unit.bodies.statement_lists.add(self.stacks.statements.drain(first..));
        self.spelt_statement(StatementKind::Block(statements), position, spelling)
    }

    /// The same, but one statement needs no block.
    #[inline]
    pub(super) fn statement_from(&mut self, first: usize, position: Position) -> StatementId {
        let only = (self.stacks.statements.len() == first + 1).then(|| self.stacks.statements.pop()).flatten();
        only.unwrap_or_else(|| self.block_from(first, position, Spelling::Implicit))
    }

    /// Makes statements of the preludes from `first` on.
    #[inline]
    pub(crate) fn run_preludes(&mut self, first: usize) {
        for index in first..self.stacks.preludes.len() {
            let prelude = self.stacks.preludes[index];
            let statement = self.spelt_statement(
                StatementKind::Expression(prelude),
                self.node(prelude).position,
                Spelling::Implicit,
            );
            self.stacks.statements.push(statement);
        }
        self.stacks.preludes.truncate(first);
    }

    /// compound-statement: "{" block-item* "}"
    pub(super) fn compound_statement(&mut self) -> Parsed<StatementId> {
        let (position, first) = (self.position(), self.stacks.statements.len());
        self.scoped(Self::block_items)?;
        Ok(self.block_from(first, position, Spelling::Plain))
    }

    /// Reads from brace to brace in the current scope, leaving the statements on the stack. Returns
    /// where the block ends.
    pub(crate) fn block_items(&mut self) -> Parsed<Position> {
        self.expect(Kind::LeftBrace)?;
        let mut previous = Item::Declaration;
        while !self.at(Kind::RightBrace) && !self.at(Kind::EndOfInput) {
            let position = self.position();
            match self.block_item(true) {
                Ok(Item::Declaration) if previous != Item::Declaration => {
                    self.report_late_declaration(previous, position);
                    previous = Item::Declaration;
                }
                Ok(item) => previous = item,
                Err(Abandoned) => self.skip_item(),
            }
        }
        if previous == Item::Label {
            self.since(Standard::C23, self.position(), "a label at the end of a block");
        }
        self.expect(Kind::RightBrace)
    }

    fn report_late_declaration(&mut self, previous: Item, position: Position) {
        if previous == Item::Label {
            self.since(Standard::C23, position, "a label before a declaration");
        } else if self.standard >= Standard::C99 {
            self.report(position, Message::warning(Warning::DeclarationAfterStatement, LATE_DECLARATION.text), &[]);
        } else if !self.report(position, LATE_DECLARATION, &[]) {
            self.since(Standard::C99, position, "mixed declarations and code");
        }
    }

    /// block-item: declaration | label | statement
    #[inline]
    fn block_item(&mut self, may_declare: bool) -> Parsed<Item> {
        let (position, attributes) = (self.position(), self.attributes(None)?);
        if self.label(attributes)? {
            self.confine_attributes(attributes, Subject::Label);
            return Ok(Item::Label);
        }
        if may_declare && (self.at_declaration() || self.at_keyword(Keyword::Label) || self.at_excused_declaration()) {
            return self.block_declaration(attributes).map(|()| Item::Declaration);
        }
        let statement = self.unlabeled_statement()?;
        if attributes.is_some() {
            self.apply_statement_attributes(statement, attributes, position);
        }
        self.stacks.statements.push(statement);
        Ok(Item::Statement)
    }

    /// `__extension__` may begin an expression too.
    #[inline]
    pub(super) fn at_excused_declaration(&mut self) -> bool {
        self.at_keyword(Keyword::Extension) && {
            let token = self.token;
            self.advance();
            let is_declaration = self.nested(|parser| {
                Ok(parser.at_declaration() || parser.at_standard_attributes() || parser.at_excused_declaration())
            });
            self.put_back(&[token]);
            is_declaration.unwrap_or(false)
        }
    }

    #[inline(never)]
    pub(super) fn block_declaration(&mut self, attributes: AttributeList) -> Parsed<()> {
        if self.eat_keyword(Keyword::Extension) {
            self.excused(|parser| parser.nested(|parser| parser.block_declaration(attributes)))
        } else if self.at_keyword(Keyword::Label) {
            self.label_declaration()
        } else {
            self.declaration(attributes)
        }
    }

    /// The statement that an `if`, a loop or a `switch` controls, with its labels.
    pub(super) fn substatement(&mut self) -> Parsed<StatementId> {
        if self.at(Kind::LeftBrace) {
            return self.compound_statement();
        }
        let (position, first) = (self.position(), self.stacks.statements.len());
        self.implicitly_scoped(|parser| {
            while parser.block_item(false)? == Item::Label {}
            Ok(parser.statement_from(first, position))
        })
    }

    /// statement-expression: "(" compound-statement ")"
    ///
    /// Its value is that of its last statement, if that is an expression.
    pub(crate) fn statement_expression(&mut self, position: Position) -> Parsed<ExpressionId> {
        if self.function.symbol.is_none() {
            self.advance();
            self.skip_past(Kind::RightBrace);
            return Ok(self.fail(position, OUTSIDE_FUNCTION, &[]));
        }
        self.extension(position, "braced groups within expressions");
        let first = self.stacks.statements.len();
        self.scoped(|parser| {
            parser.forbid_entering_expression();
            parser.block_items()
        })?;
        let result = self.take_result(first);
        let statements = self.unit.bodies.statement_lists.add(self.stacks.statements.drain(first..));
        Ok(match result {
            // As in gcc, `({ 1; })` is a constant.
            Some(result) if statements.is_empty() && self.unit.constant(result).is_some() => {
                self.flagged(result, Flags::LOOSE.and(Flags::SYNTHETIC))
            }
            _ => self.add(
                ExpressionKind::Block { statements, result },
                result.map_or(Type::VOID, |result| self.type_of(result)),
                position,
            ),
        })
    }

    /// Empty statements after the last expression do not count.
    fn take_result(&mut self, first: usize) -> Option<ExpressionId> {
        let statements =
            self.stacks.statements[first..].iter().map(|&statement| self.unit.bodies.statements[statement]);
        let (index, last) =
            statements.enumerate().rfind(|(_, statement)| !matches!(statement.kind, StatementKind::Empty))?;
        let (StatementKind::Expression(result), Spelling::Plain) = (last.kind, last.spelling) else { return None };
        self.stacks.statements.truncate(first + index);
        Some(result)
    }
}
