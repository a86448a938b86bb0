//! Expressions: which kind goes where, and those that only move values about.

mod assign;
mod bit_field;
mod complex;
mod condition;
mod convert;
mod double_word;
mod float;
mod integer;
mod packed;
mod pointer;
mod vector;

use crate::body::Body;
use crate::operand::{Integer, Operand};
use base::List;
use ir::Reach;
use syntax::tree::{self, BinaryOperator, Comparison, ExpressionId, ExpressionKind, Shape, StatementId, UnaryOperator};

/// An operand with its C type.
pub type Typed = (Operand, tree::Type);

impl Body<'_> {
    pub fn value(&mut self, id: ExpressionId) -> Operand {
        let tree::Expression { kind, ty, .. } = &self.tree.expressions[id];
        match *kind {
            ExpressionKind::Integer(number) => match self.types.shape(*ty) {
                Shape::Integer { size, signed: true, .. } => self.integer_constant(size, (number as i64).into()),
                shape => self.constant(shape, number.into()),
            },
            ExpressionKind::Local(_)
            | ExpressionKind::Symbol(_)
            | ExpressionKind::Dereference(_)
            | ExpressionKind::Member { .. }
            | ExpressionKind::String(_)
            | ExpressionKind::CompoundLiteral { .. }
            | ExpressionKind::ComplexPart { .. } => {
                let lvalue = self.lvalue(id);
                if ty.is_atomic() { self.load_atomic_object(lvalue, *ty) } else { self.load(lvalue, *ty) }
            }
            _ => self.nested(id, |body| body.operation(id), |body| body.unspecified(*ty)),
        }
    }

    pub fn typed(&mut self, id: ExpressionId) -> Typed {
        (self.value(id), self.type_of(id))
    }

    fn operation(&mut self, id: ExpressionId) -> Operand {
        let tree::Expression { kind, ty, .. } = self.tree.expressions[id];
        match kind {
            ExpressionKind::WideConstant(constant) => {
                self.constant(self.types.shape(ty), self.tree.wide_constants[constant])
            }
            ExpressionKind::AddressOf(object) => {
                let lvalue = self.keeping_temporaries(|body| body.lvalue(object));
                self.address_of(lvalue).into()
            }
            ExpressionKind::LabelAddress(label) => {
                let symbol = self.lowerer.label_symbol(label);
                self.address(symbol, Reach::Direct).into()
            }
            ExpressionKind::Convert(operand) => {
                let (operand, from) = self.typed(operand);
                self.convert(operand, from, ty)
            }
            ExpressionKind::Register(variable) => self.read_register(variable),
            ExpressionKind::Reinterpret(operand) => self.reinterpret(operand, ty),
            ExpressionKind::Splat(element) => self.splat(element, ty),
            ExpressionKind::Unary(UnaryOperator::Not, _) | ExpressionKind::And(..) | ExpressionKind::Or(..) => {
                self.truth_value(id, ty)
            }
            ExpressionKind::Unary(operator, operand) => {
                let operand = self.value(operand);
                self.unary(operator, operand, ty)
            }
            ExpressionKind::Binary(operator, left, right) => {
                let (left, right) = (self.typed(left), self.typed(right));
                self.binary(operator, left, right, ty)
            }
            ExpressionKind::Compare(comparison, left, right) => self.comparison(comparison, left, right, ty),
            ExpressionKind::Conditional { condition, then, otherwise } => {
                self.conditional(condition, then, otherwise, ty)
            }
            ExpressionKind::PointerOffset { pointer, index, subtract } => {
                let (pointer, index) = (self.value(pointer).scalar(), self.value(index).scalar());
                self.offset_pointer(pointer, index, ty, subtract).into()
            }
            ExpressionKind::PointerDifference(left, right) => self.pointer_difference(left, right).into(),
            ExpressionKind::Assign { target, value } => self.assign(target, value),
            ExpressionKind::Update { operator, target, value, computation, postfix } => {
                self.update(operator, target, value, computation, postfix)
            }
            ExpressionKind::Comma(first, second) => {
                self.value(first);
                self.value(second)
            }
            ExpressionKind::Call { callee, arguments } => self.call(id, callee, arguments),
            ExpressionKind::Builtin { builtin, arguments } => {
                self.builtin(id, builtin, &self.tree.expression_lists[arguments])
            }
            ExpressionKind::Block { statements, result } => self.statement_expression(statements, result),
            _ => unreachable!("`value` takes leaves and lvalues, and a unit with errors is not lowered"),
        }
    }

    pub fn unary(&mut self, operator: UnaryOperator, operand: Operand, ty: tree::Type) -> Operand {
        match self.types.shape(ty) {
            Shape::Float(format) => self.negate_float(operand.scalar(), format).into(),
            Shape::Complex => self.complex_unary(operator, operand, ty),
            Shape::Vector => self.vector_unary(operator, operand, ty),
            _ => self.integer_unary(operator, operand, self.integer(ty)),
        }
    }

    #[inline]
    pub fn binary(&mut self, operator: BinaryOperator, left: Typed, right: Typed, ty: tree::Type) -> Operand {
        match self.types.shape(ty) {
            Shape::Integer { size, bits, signed } => {
                let no_overflow = signed && !self.wraps;
                self.integer_binary(operator, left.0, right.0, Integer { size, bits, signed }, no_overflow)
            }
            Shape::Float(format) => self.float_binary(operator, left.0.scalar(), right.0.scalar(), format).into(),
            Shape::Complex => self.complex_binary(operator, left, right, ty),
            _ => self.vector_binary(operator, left, right, ty),
        }
    }

    fn comparison(
        &mut self,
        comparison: Comparison,
        left: ExpressionId,
        right: ExpressionId,
        ty: tree::Type,
    ) -> Operand {
        let (left, right) = (self.typed(left), self.typed(right));
        if self.types.shape(ty) == Shape::Vector {
            return self.vector_compare(comparison, left, right, ty);
        }
        let truth = self.compare(comparison, left, right);
        self.resize_integer(truth.into(), false, self.integer(ty).size)
    }

    fn conditional(
        &mut self,
        condition: ExpressionId,
        then: ExpressionId,
        otherwise: ExpressionId,
        ty: tree::Type,
    ) -> Operand {
        let (if_true, if_false) = (self.builder.new_block(), self.builder.new_block());
        self.branch_on(condition, if_true, if_false);
        let is_void = self.types.shape(ty) == Shape::Void;
        let arm = |id| move |body: &mut Self| Some(body.value(id)).filter(|_| !is_void).unwrap_or(Operand::Void);
        self.join_arms(if_true, arm(then), if_false, arm(otherwise))
    }

    fn statement_expression(&mut self, statements: List<StatementId>, result: Option<ExpressionId>) -> Operand {
        let (guards, outer) = (self.exits.guards.len(), self.open_block(statements));
        let block = self.lifetimes.open_block();
        self.statements(statements);
        let operand = result.map_or(Operand::Void, |result| {
            self.at(self.tree.expressions[result].position);
            self.value_that_outlasts(result, guards)
        });
        self.close_scope(guards);
        self.lifetimes.close_block_with_value(block);
        self.close_block(outer);
        operand
    }
}
