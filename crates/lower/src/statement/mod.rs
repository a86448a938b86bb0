//! Statements, as blocks and the edges between them.

mod assembly;
mod declare;
mod jump;
mod scope;
mod switch;

pub use jump::{Jumps, LabelState};
pub use scope::Exits;

use crate::body::Body;
use crate::operand::Operand;
use base::List;
use base::language::Standard;
use scope::Exit;
use syntax::tree::{ExpressionId, Spelling, Statement, StatementId, StatementKind};

impl Body<'_> {
    pub fn statements(&mut self, statements: List<StatementId>) {
        self.tree.statement_lists[statements].iter().for_each(|&statement| self.statement(statement));
    }

    pub fn statement(&mut self, id: StatementId) {
        let Statement { kind, position, spelling, .. } = self.tree.statements[id];
        if !matches!(
            kind,
            StatementKind::Block(_) | StatementKind::Label(_) | StatementKind::Declare { initializers: None, .. }
        ) {
            self.at(position);
        }
        let around = self.lifetimes.open_statement();
        match kind {
            StatementKind::Empty => {}
            StatementKind::Expression(expression) => _ = self.value(expression),
            StatementKind::Block(statements) => {
                let (guards, outer) = (self.exits.guards.len(), self.open_block(statements));
                // Before C99, only braces make a scope.
                let is_scope = spelling != Spelling::Implicit || self.context.language.standard >= Standard::C99;
                let block = is_scope.then(|| self.lifetimes.open_block());
                self.statements(statements);
                self.close_scope(guards);
                block.into_iter().for_each(|block| self.lifetimes.close_block(block));
                self.close_block(outer);
            }
            StatementKind::Declare { local, initializers } => self.declare(local, initializers),
            StatementKind::DeclareStatic(symbol) => self.declare_static(symbol),
            StatementKind::If { .. } => self.if_chain(id),
            StatementKind::Loop { condition, step, body } => self.repeat(condition, step, body, true),
            StatementKind::DoWhile { body, condition } => self.repeat(Some(condition), None, body, false),
            StatementKind::Switch { value, body, cases, default } => {
                self.switch(value, body, &self.tree.cases[cases], default)
            }
            StatementKind::Label(label) => self.label(label),
            StatementKind::Goto(label) => self.goto(label),
            StatementKind::ComputedGoto(address) => self.computed_goto(address),
            StatementKind::Break => self.take_exit(self.exits.on_break),
            StatementKind::Continue => self.take_exit(self.exits.on_continue),
            StatementKind::Return(value) => self.return_statement(value),
            StatementKind::Assembly(assembly) => self.assembly(&self.tree.assemblies[assembly], position),
        }
        self.lifetimes.close_statement(around);
    }

    /// A loop over `else if`s, which generated code strings together by the thousand.
    fn if_chain(&mut self, first: StatementId) {
        let end = self.builder.new_block();
        let mut next = Some(first);
        while let Some(id) = next {
            let StatementKind::If { condition, then, otherwise } = self.tree.statements[id].kind else {
                self.statement(id);
                break;
            };
            let if_true = self.builder.new_block();
            let if_false = if otherwise.is_some() { self.builder.new_block() } else { end };
            self.at(self.tree.statements[id].position);
            self.branch_on(condition, if_true, if_false);
            self.builder.start(if_true);
            self.statement(then);
            if otherwise.is_some() {
                self.builder.jump(end);
                self.builder.start(if_false);
            }
            next = otherwise;
        }
        self.builder.start(end);
    }

    /// The test goes after the body, so that each round takes one branch.
    fn repeat(
        &mut self,
        condition: Option<ExpressionId>,
        step: Option<ExpressionId>,
        body: StatementId,
        tests_first: bool,
    ) {
        let [start, next, end] = [(); 3].map(|()| self.builder.new_block());
        let test = if step.is_some() { self.builder.new_block() } else { next };
        if tests_first && condition.is_some() {
            self.builder.jump(test);
        }
        self.builder.start(start);
        let guards = self.exits.guards.len();
        let outer = (
            self.exits.on_break.replace(Exit { block: end, guards }),
            self.exits.on_continue.replace(Exit { block: next, guards }),
        );
        self.statement(body);
        (self.exits.on_break, self.exits.on_continue) = outer;
        self.builder.start(next);
        if let Some(step) = step {
            self.at(self.tree.expressions[step].position);
            self.value(step);
            self.builder.start(test);
        }
        if let Some(condition) = condition {
            self.at(self.tree.expressions[condition].position);
            self.branch_on(condition, start, end);
        }
        self.builder.jump(start);
        self.builder.start(end);
    }

    fn return_statement(&mut self, value: Option<ExpressionId>) {
        let guards = self.inlining.last().map_or(0, |call| call.guards);
        let operand = value.map_or(Operand::Void, |value| self.value_that_outlasts(value, guards));
        self.end_guards_from(guards);
        let Some(mut call) = self.inlining.pop() else { return self.leave(operand) };
        let operand = if value.is_some() { operand } else { self.unspecified(call.result) };
        self.bring(&mut call.join, operand);
        self.inlining.push(call);
    }
}
