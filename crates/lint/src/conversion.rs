//! Conversions that may change a value, and casts between unlike functions.

use crate::check::Check;
use crate::range::Range;
use crate::reading::HORIZON;
use base::diagnostic::{Message, Warning};
use base::messages;
use syntax::tree::ExpressionKind::*;
use syntax::tree::{BinaryOperator, Expression, ExpressionId, Signature, Type, TypeKind};

messages! {
    NARROWING = warning(Conversion, "conversion from '{}' to '{}' may change the value");
    SIGN = warning(SignConversion, "conversion from '{}' to '{}' may change the sign");
    FLOATING = warning(FloatConversion, "conversion from '{}' to '{}' may change the value");
    PROMOTION = warning(DoublePromotion, "implicit conversion from 'float' to 'double'");
    CHAR_SUBSCRIPT = warning(CharSubscripts, "array subscript has type 'char'");
    FUNCTION_CAST = warning(CastFunctionType, "cast between the incompatible function types '{}' and '{}'");
}

const LOSSES: &[Warning] = &[Warning::Conversion, Warning::SignConversion, Warning::FloatConversion];

impl Check<'_> {
    #[inline]
    pub fn implicit_conversion(&mut self, expression: ExpressionId) {
        let node = self.node(expression);
        if let Some(operand) = self.unconverted(node) {
            self.converted_enumeration(operand, node.ty);
            self.lossy_conversion(node, operand, node.ty);
        }
    }

    /// `target op= value` converts its result back to the target's type.
    pub fn narrowing_update(&mut self, node: &Expression, value: ExpressionId) {
        use BinaryOperator::*;
        let Update { operator: Add | Subtract | Multiply | Or | Xor, .. } = node.kind else { return };
        let (value, types) = (self.written(value), self.types);
        let given = self.node(value).ty;
        if types.size(given) > types.size(node.ty) || types.is_float(given) {
            self.lossy_conversion(node, value, node.ty);
        }
    }

    /// An operand of arithmetic or a variadic argument, where nothing in the source asks for a `double`.
    #[inline]
    pub fn promoted_float(&mut self, operand: ExpressionId) {
        let node = self.node(operand);
        if self.wants(Warning::DoublePromotion)
            && self.types.plain(node.ty) == Type::DOUBLE
            && self.unconverted(node).is_some_and(|written| self.types.plain(self.node(written).ty) == Type::FLOAT)
        {
            self.report(node.position, PROMOTION, &[]);
        }
    }

    fn lossy_conversion(&mut self, node: &Expression, operand: ExpressionId, to: Type) {
        if self.wants_any(LOSSES)
            && let Some(message) = self.loss(operand, to)
        {
            self.report(node.position, message, &[&self.show_type(self.node(operand).ty), &self.show_type(to)]);
        }
    }

    fn loss(&self, operand: ExpressionId, to: Type) -> Option<Message> {
        let (types, from) = (self.types, self.node(operand).ty);
        if !types.is_real(from) || !types.is_real(to) || types.is_bool(to) {
            return None;
        }
        match (types.is_float(from), types.is_float(to)) {
            (false, false) => self.integer_loss(operand, to),
            _ if self.unit.constant(operand).is_some() => (!self.unit.converts_exactly(operand, to))
                .then_some(if types.is_float(from) { FLOATING } else { NARROWING }),
            (true, false) => Some(FLOATING),
            (true, true) => (types.size(to) < types.size(from)).then_some(FLOATING),
            (false, true) => {
                let exact = 1 << if types.size(to) <= 4 { f32::MANTISSA_DIGITS } else { f64::MANTISSA_DIGITS };
                let is_exact = types.size(to) > 8 || self.fits(operand, Range { low: -exact, high: exact }, HORIZON);
                (!is_exact).then_some(NARROWING)
            }
        }
    }

    fn integer_loss(&self, operand: ExpressionId, to: Type) -> Option<Message> {
        let (types, from) = (self.types, self.node(operand).ty);
        let is_enumeration = |ty| matches!(types.kind(ty), TypeKind::Enum(_));
        if is_enumeration(from) || is_enumeration(to) || self.fits(operand, self.range_of_type(to), HORIZON) {
            return None;
        }
        let [signed, unsigned] = [true, false].map(|sign| self.range_of_type(types.with_sign(to, sign)));
        if types.width(to) >= types.width(from) || self.fits(operand, signed.union(unsigned), HORIZON) {
            return Some(SIGN);
        }
        // The parser has reported a constant that is too large for either sign.
        self.unit.constant(operand).is_none().then_some(NARROWING)
    }

    /// As in gcc, arithmetic on operands that fit counts as fitting, or `c = c + 1` could not be written.
    fn fits(&self, expression: ExpressionId, range: Range, depth: u32) -> bool {
        let fits = |operand| depth == 0 || self.fits(self.written(operand), range, depth - 1);
        range.contains(self.range(expression))
            || match self.node(expression).kind {
                Binary(BinaryOperator::ShiftLeft | BinaryOperator::ShiftRight, operand, _) | Unary(_, operand) => {
                    fits(operand)
                }
                Binary(BinaryOperator::And, left, right) => fits(left) || fits(right),
                Binary(_, left, right) | Conditional { then: left, otherwise: right, .. } => fits(left) && fits(right),
                _ => false,
            }
    }

    /// Plain `char` may be signed, and then the upper half of a table is out of reach.
    pub fn char_subscript(&mut self, node: &Expression, address: ExpressionId) {
        let PointerOffset { index, .. } = self.node(address).kind else { return };
        if self.types.plain(self.node(self.written(index)).ty) == Type::CHAR && self.unit.constant(index).is_none() {
            self.report(node.position, CHAR_SUBSCRIPT, &[]);
        }
    }

    pub fn function_cast(&mut self, cast: &Expression, operand: ExpressionId) {
        let from = self.node(operand).ty;
        let signature = |pointer| self.types.signature(self.types.pointee(pointer)?);
        if let Some((ours, theirs)) = signature(from).zip(signature(cast.ty))
            && !self.are_called_alike(ours, theirs)
        {
            self.report(cast.position, FUNCTION_CAST, &[&self.show_type(from), &self.show_type(cast.ty)]);
        }
    }

    /// `void (*)(void)` is by convention the pointer to any function.
    fn are_called_alike(&self, ours: Signature, theirs: Signature) -> bool {
        let is_generic = |it: Signature| self.types.is_void(it.result) && it.parameters.is_empty() && it.has_prototype;
        let takes = |it: Signature, count| it.is_variadic || !it.has_prototype || it.parameters.len() >= count;
        let mut pairs = self.types.type_lists[ours.parameters].iter().zip(&self.types.type_lists[theirs.parameters]);
        let agree = self.are_passed_alike(ours.result, theirs.result)
            && takes(ours, theirs.parameters.len())
            && takes(theirs, ours.parameters.len())
            && pairs.all(|(&first, &second)| self.are_passed_alike(first, second));
        agree || is_generic(ours) || is_generic(theirs)
    }

    fn are_passed_alike(&self, first: Type, second: Type) -> bool {
        let types = self.types;
        types.is_pointer(first) && types.is_pointer(second)
            || types.is_integer(first) && types.is_integer(second) && types.size(first) == types.size(second)
            || types.are_compatible_unqualified(first, second)
    }
}
