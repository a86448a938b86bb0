//! The first walk, which shows each statement and expression to the checks that judge its form.
//!
//! Statements nest no deeper than the parser allows, so they are walked by recursion. A sum or a chain
//! of `->` may be of any length, so expressions wait on a stack.

use crate::check::Check;
use base::List;
use base::diagnostic::Warning::{self, *};
use syntax::tree::*;

/// Unless one of these is on, the walk stays out of expressions.
const INSIDE_EXPRESSIONS: &[Warning] = &[
    Address,
    ArrayCompare,
    BoolCompare,
    BoolOperation,
    CastFunctionType,
    CharSubscripts,
    Conversion,
    DanglingElse,
    DoublePromotion,
    EmptyBody,
    EnumCompare,
    EnumConversion,
    FloatConversion,
    FloatEqual,
    Warning::Format,
    IntInBoolContext,
    LogicalNotParentheses,
    MemsetEltSize,
    MemsetTransposedArgs,
    MisleadingIndentation,
    MultistatementMacros,
    Nonnull,
    Parentheses,
    SequencePoint,
    SignCompare,
    SignConversion,
    SizeofPointerMemaccess,
    Switch,
    SwitchDefault,
    SwitchEnum,
    TautologicalCompare,
    TypeLimits,
    UnusedButSetParameter,
    UnusedButSetVariable,
    UnusedValue,
    UnusedVariable,
];

/// The warnings that are on by default, and need only a glance at each statement.
const AT_A_GLANCE: &[Warning] = &[ReturnLocalAddr, SwitchBool, UnusedResult];

#[derive(Default)]
pub struct State {
    is_thorough: bool,
    waiting: Vec<(ExpressionId, Role)>,
}

/// What becomes of an expression's value.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    Used,
    Discarded,
    /// Compared with zero.
    Tested,
    /// Used, after a conversion that is not the program's concern or that has a warning of its own.
    Adapted,
}

impl Check<'_> {
    pub fn walk(&mut self, function: &Function) {
        self.memory.walk.is_thorough = self.wants_any(INSIDE_EXPRESSIONS);
        if self.memory.walk.is_thorough || self.wants_any(AT_A_GLANCE) {
            self.statement(function.body);
        }
    }

    fn statement(&mut self, id: StatementId) {
        let statement = &self.bodies.statements[id];
        match statement.kind {
            StatementKind::Expression(value) if statement.spelling == Spelling::Implicit => {
                self.full(value, Role::Used)
            }
            StatementKind::Expression(value) => self.full(value, Role::Discarded),
            StatementKind::Block(statements) => self.block(statements),
            StatementKind::Declare { initializers: Some(initializers), .. } => {
                for part in &self.bodies.initializers[initializers] {
                    self.full(part.value, if part.bit_field.is_some() { Role::Adapted } else { Role::Used });
                }
            }
            StatementKind::DeclareStatic(symbol) => self.memory.stores.declare_static(symbol),
            StatementKind::If { .. } => self.if_chain(statement),
            StatementKind::Loop { condition, step, body } => {
                condition.into_iter().for_each(|condition| self.full(condition, Role::Tested));
                step.into_iter().for_each(|step| self.full(step, Role::Discarded));
                self.statement(body);
            }
            StatementKind::DoWhile { body, condition } => {
                self.empty_body(body, "a 'do'");
                self.statement(body);
                self.full(condition, Role::Tested);
            }
            StatementKind::Switch { value, body, cases, default } => {
                self.switch(statement.position, value, &self.bodies.cases[cases], default.is_some());
                self.full(value, Role::Adapted);
                self.statement(body);
            }
            StatementKind::Return(Some(value)) => {
                self.returned_address(value);
                self.full(value, Role::Used);
            }
            StatementKind::ComputedGoto(value) => self.full(value, Role::Adapted),
            StatementKind::Assembly(assembly) => {
                let Assembly { outputs, inputs, .. } = &self.bodies.assemblies[assembly];
                outputs.iter().chain(inputs).for_each(|operand| self.full(operand.value, Role::Adapted));
            }
            _ => {}
        }
    }

    fn block(&mut self, statements: List<StatementId>) {
        let statements = &self.bodies.statement_lists[statements];
        statements.iter().for_each(|&statement| self.statement(statement));
        if self.wants(MisleadingIndentation) || self.wants(MultistatementMacros) {
            statements.windows(2).for_each(|pair| self.unguarded_successor(pair[0], pair[1]));
        }
    }

    fn if_chain(&mut self, first: &Statement) {
        let mut link = first;
        while let StatementKind::If { condition, then, otherwise } = link.kind {
            self.full(condition, Role::Tested);
            self.statement(then);
            let Some(otherwise) = otherwise else {
                self.empty_body(then, "an 'if'");
                return self.dangling_else(link.position, then);
            };
            link = &self.bodies.statements[otherwise];
            if !matches!(link.kind, StatementKind::If { .. }) {
                self.empty_body(otherwise, "an 'else'");
                self.statement(otherwise);
            }
        }
    }

    /// An expression that is not part of another.
    #[inline]
    fn full(&mut self, expression: ExpressionId, role: Role) {
        if self.memory.walk.is_thorough {
            self.whole_expression(expression, role);
        } else if role == Role::Discarded {
            self.dropped_result(expression);
        }
    }

    fn whole_expression(&mut self, root: ExpressionId, role: Role) {
        let (outer, mut has_inner_store) = (self.memory.walk.waiting.len(), false);
        self.memory.walk.waiting.push((root, role));
        while self.memory.walk.waiting.len() > outer
            && let Some((expression, role)) = self.memory.walk.waiting.pop()
        {
            let node = self.node(expression);
            let is_store = matches!(node.kind, ExpressionKind::Assign { .. } | ExpressionKind::Update { .. });
            has_inner_store |= is_store && expression != root;
            self.in_role(expression, role);
            self.operation(node);
            self.queue_operands(node, role);
        }
        if has_inner_store {
            self.sequence_points(root);
        }
    }

    #[inline]
    fn in_role(&mut self, expression: ExpressionId, role: Role) {
        match role {
            Role::Discarded => self.discarded(expression),
            Role::Tested => self.condition(expression),
            Role::Used => self.implicit_conversion(expression),
            Role::Adapted => {}
        }
    }

    #[inline]
    fn operation(&mut self, node: &Expression) {
        use ExpressionKind::*;
        match node.kind {
            Binary(_, left, right) if self.types.is_float(node.ty) => {
                [left, right].into_iter().for_each(|operand| self.promoted_float(operand))
            }
            Binary(operator, left, right) => self.arithmetic_precedence(node, operator, [left, right]),
            Compare(comparison, left, right) => self.comparison(node, comparison, [left, right]),
            Or(left, right) => self.logical_precedence([left, right]),
            Conditional { then, otherwise, .. } => self.mixed_choice([then, otherwise]),
            Unary(UnaryOperator::Complement, operand) => self.complement(node, operand),
            Update { value, .. } => self.update(node, value),
            Dereference(address) if node.flags.has(Flags::SUBSCRIPT) => self.char_subscript(node, address),
            Convert(operand) if node.flags.has(Flags::CAST) => self.function_cast(node, operand),
            Call { callee, arguments } => self.call(node, callee, &self.bodies.expression_lists[arguments]),
            Block { statements, result } => {
                self.block(statements);
                result.into_iter().for_each(|result| self.full(result, Role::Adapted));
            }
            _ => {}
        }
    }

    #[inline]
    fn queue_operands(&mut self, node: &Expression, role: Role) {
        use ExpressionKind::*;
        let waiting = &mut self.memory.walk.waiting;
        let inherited = match node.kind {
            Comma(left, right) if node.flags.has(Flags::SYNTHETIC) => {
                return waiting.extend([(left, Role::Adapted), (right, Role::Adapted)]);
            }
            Comma(left, right) => {
                let role = if role == Role::Discarded { role } else { Role::Adapted };
                return waiting.extend([(left, Role::Discarded), (right, role)]);
            }
            Conditional { condition, then, otherwise } => {
                return waiting.extend([(condition, Role::Tested), (then, Role::Used), (otherwise, Role::Used)]);
            }
            And(..) | Or(..) | Unary(UnaryOperator::Not, _) => Role::Tested,
            Compare(..) | PointerOffset { .. } | Builtin { .. } | Splat(_) => Role::Adapted,
            Assign { target, .. } if self.unit.bit_field(target).is_some() => Role::Adapted,
            Update { .. } if self.types.is_pointer(node.ty) => Role::Adapted,
            _ => Role::Used,
        };
        self.bodies.for_each_operand(node, |operand| {
            // Half of all nodes are names and plain constants, about which there is nothing to say.
            let Expression { kind, origin, .. } = &self.bodies.expressions[operand];
            if !matches!(kind, Local(_) | Symbol(_) | Integer(_)) || origin.is_some() {
                waiting.push((operand, inherited));
            }
        });
    }
}
