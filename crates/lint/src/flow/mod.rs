//! The second walk, which follows control through a function to learn where it can and cannot get.
//!
//! One pass in the order of the text is enough, with no graph: a loop cannot reach anything that its
//! first turn could not, and a forward `goto` is seen before its label. Code that only a backward `goto`
//! enters is taken to be unreachable, which can lose a warning but never invents one.

mod expression;
mod fallthrough;
mod partial;
mod uninitialized;

use crate::check::Check;
use base::diagnostic::Warning;
use base::language::Standard;
use base::source::Position;
use base::{Id, List, messages};
use syntax::tree::*;

messages! {
    NO_RESULT = warning(ReturnType, "control reaches the end of a non-void function");
}

pub const WARNINGS: &[Warning] = &[
    Warning::ArrayBounds,
    Warning::ImplicitFallthrough,
    Warning::InfiniteRecursion,
    Warning::MaybeUninitialized,
    Warning::ReturnType,
    Warning::Uninitialized,
];

/// Whether control can get to a place. Where paths join, the greater one holds.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Reach {
    #[default]
    Never,
    /// It can, and may run on into a `case` without surprising anyone.
    Fresh,
    /// It can, after doing the work of some `case`.
    Worked,
}

/// How control gets to where `break` and `continue` lead, and to the cases of the innermost `switch`.
#[derive(Clone, Copy, Default)]
struct Exits {
    breaks: Reach,
    continues: Reach,
    cases: Reach,
}

struct Flow<'c, 'a> {
    check: &'c mut Check<'a>,
    function: &'c Function,
    is_optimizing: bool,
    reach: Reach,
    exits: Exits,
    /// For each of the function's labels, whether a jump that can run leads to it.
    entered: Vec<bool>,
    /// How many conditions the current place depends on.
    conditions: u32,
    /// Some path has left the order of the text, so what follows may be skipped.
    has_jumped: bool,
    /// How many expressions enclose the current one.
    depth: u32,
    /// An expression was too deep to follow, so nothing that was found can be trusted.
    is_lost: bool,
    fall: fallthrough::State,
    variables: uninitialized::Variables,
}

pub fn follow(check: &mut Check, function: &Function, is_optimizing: bool) {
    if !check.wants_any(WARNINGS) {
        return;
    }
    let earlier_findings = check.findings.len();
    let mut flow = Flow {
        check,
        function,
        is_optimizing,
        reach: Reach::Fresh,
        exits: Exits::default(),
        entered: vec![false; function.labels.end.index() - function.labels.start.index()],
        conditions: 0,
        has_jumped: false,
        depth: 0,
        is_lost: false,
        fall: fallthrough::State::default(),
        variables: uninitialized::Variables::new(function),
    };
    flow.statement(function.body);
    flow.end_of_function();
    flow.report_uninitialized();
    if flow.is_lost {
        check.findings.truncate(earlier_findings);
    }
}

impl Flow<'_, '_> {
    fn end_of_function(&mut self) {
        let (check, function) = (&mut *self.check, self.function);
        let returns_zero = check.is_main(function) && check.context.language.standard >= Standard::C99;
        let Attributes { naked, no_return, .. } = check.unit.symbols[function.symbol].attributes;
        if self.reach > Reach::Never
            && check.result_type(function) != Type::VOID
            && !(returns_zero || naked || no_return)
        {
            check.report(function.end, NO_RESULT, &[]);
        }
    }

    /// Whether every call of the function gets here.
    fn is_certain(&self) -> bool {
        self.reach > Reach::Never && self.conditions == 0 && !self.has_jumped
    }

    fn statement(&mut self, id: StatementId) {
        let bodies = self.check.bodies;
        let statement = &bodies.statements[id];
        self.before_statement(statement);
        let doubts = self.variables.doubts;
        match statement.kind {
            StatementKind::Empty | StatementKind::DeclareStatic(_) => {}
            StatementKind::Expression(expression) => self.effects(expression),
            StatementKind::Block(statements) => self.block(statements),
            StatementKind::Declare { local, initializers: None } => self.declare_unset(local),
            StatementKind::Declare { initializers: Some(parts), .. } => {
                bodies.initializers[parts].iter().for_each(|part| _ = self.value(part.value))
            }
            StatementKind::If { condition, otherwise: None, .. } => self.optional(condition, |flow| flow.if_chain(id)),
            StatementKind::If { .. } => self.if_chain(id),
            StatementKind::Loop { condition, step, body } => {
                self.in_loop(|flow| flow.while_loop(condition, step, body))
            }
            StatementKind::DoWhile { body, condition } => self.in_loop(|flow| flow.do_loop(body, condition)),
            StatementKind::Switch { value, body, cases, default } => {
                let cases = &bodies.cases[cases];
                let switch = |flow: &mut Self| flow.switch(value, body, cases, default);
                if default.is_none() && !self.covers(cases, value) {
                    self.optional(value, switch)
                } else {
                    switch(self)
                }
            }
            StatementKind::Label(label) => self.label(label, statement.position),
            StatementKind::Goto(label) => {
                self.enter(label);
                self.leave();
            }
            StatementKind::Break => self.exits.breaks = self.exits.breaks.max(std::mem::take(&mut self.reach)),
            StatementKind::Continue => self.exits.continues = self.exits.continues.max(std::mem::take(&mut self.reach)),
            StatementKind::Return(None) => self.leave(),
            StatementKind::Return(Some(value)) | StatementKind::ComputedGoto(value) => {
                self.used_value(value);
                self.leave();
            }
            StatementKind::Assembly(assembly) => self.assembly(&bodies.assemblies[assembly]),
        }
        self.variables.doubts = doubts;
    }

    fn block(&mut self, statements: List<StatementId>) {
        self.check.bodies.statement_lists[statements].iter().for_each(|&statement| self.statement(statement));
    }

    fn leave(&mut self) {
        self.has_jumped |= std::mem::take(&mut self.reach) > Reach::Never;
    }

    fn enter(&mut self, label: LabelId) {
        // A nested function may jump to a label that is not its own.
        if let Some(is_entered) = self.entered.get_mut(label.index().wrapping_sub(self.function.labels.start.index())) {
            *is_entered |= self.reach > Reach::Never;
        }
    }

    fn label(&mut self, id: LabelId, position: Position) {
        let label = &self.check.bodies.labels[id];
        if label.name.is_none() {
            self.case_label(position);
            self.reach = self.reach.max(self.exits.cases).min(Reach::Fresh);
        } else {
            self.variables.may_come_again();
            if label.address_taken || label.is_captured || self.entered[id.index() - self.function.labels.start.index()]
            {
                self.reach = self.reach.max(Reach::Fresh);
            }
        }
    }

    /// Follows a part that runs unless `truth` is the opposite of `wanted`. Returns how control gets
    /// past it when it does not run, and leaves in `reach` how it does when it does.
    fn branch<T>(&mut self, truth: Option<bool>, wanted: bool, part: impl FnOnce(&mut Self) -> T) -> (Reach, T) {
        let skipping = if truth == Some(wanted) { Reach::Never } else { self.reach };
        if truth == Some(!wanted) {
            self.reach = Reach::Never;
        }
        self.conditions += u32::from(truth.is_none());
        let result = part(self);
        self.conditions -= u32::from(truth.is_none());
        (skipping, result)
    }

    /// The statement under an `if` or a loop. A `case` at its very start was put there on purpose.
    fn body(&mut self, body: StatementId) {
        self.reach = self.reach.min(Reach::Fresh);
        self.statement(body);
    }

    fn if_chain(&mut self, first: StatementId) {
        let (conditions, mut next, mut joined) = (self.conditions, Some(first), Reach::Never);
        while let Some(link) = next.take() {
            let StatementKind::If { condition, then, otherwise } = self.check.bodies.statements[link].kind else {
                self.body(link);
                break;
            };
            let truth = self.test(condition);
            self.fall.false_branches += u32::from(truth == Some(false));
            let (skipping, ()) = self.branch(truth, true, |flow| flow.body(then));
            self.fall.false_branches -= u32::from(truth == Some(false));
            joined = joined.max(std::mem::replace(&mut self.reach, skipping));
            self.conditions += u32::from(truth.is_none());
            next = otherwise;
        }
        (self.conditions, self.reach) = (conditions, self.reach.max(joined));
        self.fall.culprit = self.check.bodies.statements[first].position;
    }

    fn in_loop(&mut self, turn: impl FnOnce(&mut Self)) {
        let outer = self.exits;
        (self.exits.breaks, self.exits.continues) = (Reach::Never, Reach::Never);
        self.variables.enter_loop();
        turn(self);
        self.variables.leave_loop();
        self.reach = self.reach.max(self.exits.breaks.min(Reach::Fresh));
        self.exits = outer;
    }

    fn while_loop(&mut self, condition: Option<ExpressionId>, step: Option<ExpressionId>, body: StatementId) {
        let truth = condition.map_or(Some(true), |condition| self.test(condition));
        (self.reach, ()) = self.branch(truth, true, |flow| {
            flow.body(body);
            flow.reach = flow.reach.max(flow.exits.continues);
            step.into_iter().for_each(|step| flow.effects(step));
        });
    }

    fn do_loop(&mut self, body: StatementId, condition: ExpressionId) {
        self.statement(body);
        self.reach = self.reach.max(self.exits.continues);
        if self.value(condition) == Some(true) {
            self.reach = Reach::Never;
        }
    }

    fn switch(&mut self, value: ExpressionId, body: StatementId, cases: &[Case], default: Option<LabelId>) {
        self.test(value);
        let (outer, entry) = (self.exits, std::mem::take(&mut self.reach));
        // A constant picks one case. Rather than follow which, take none of them.
        let entry = if self.check.unit.constant(value).is_some() { Reach::Never } else { entry };
        self.exits = Exits { breaks: Reach::Never, cases: entry, ..outer };
        self.conditions += 1;
        self.statement(body);
        self.conditions -= 1;
        self.end_of_switch();
        let may_skip = default.is_none() && !self.covers(cases, value);
        self.reach = self.reach.max(self.exits.breaks).max(if may_skip { entry } else { Reach::Never });
        self.exits = Exits { continues: self.exits.continues, ..outer };
    }

    /// Whether there is a case for every value, as there may be for a `_Bool` or for `x & 3`.
    fn covers(&self, cases: &[Case], value: ExpressionId) -> bool {
        let range = self.check.range(value);
        let next_missing = |missing: i128, case: &Case| {
            if case.low <= missing { missing.max(case.high.saturating_add(1)) } else { missing }
        };
        cases.iter().fold(range.low, next_missing) > range.high
    }

    fn assembly(&mut self, assembly: &Assembly) {
        for operand in assembly.outputs.iter().chain(&assembly.inputs) {
            self.escape(operand.value);
        }
        assembly.labels.iter().for_each(|&label| self.enter(label));
    }
}
