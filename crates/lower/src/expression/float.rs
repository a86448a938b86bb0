//! Floating arithmetic. `_Float16` is computed as `float`, and `_Float128` by libgcc.

use crate::body::Body;
use crate::operand::{Integer, float_type};
use ir::{Access, Binary, Condition, Type, Unary, Value};
use syntax::tree::{BinaryOperator, Comparison, Shape};
use target::FloatFormat::{self, Double, Extended, Half, Quad, Single};

/// The letter by which libgcc's function names tell a format.
pub fn float_mode(format: FloatFormat) -> char {
    match format {
        Half => 'h',
        Single => 's',
        Double => 'd',
        Extended => 'x',
        Quad => 't',
    }
}

impl Body<'_> {
    pub(super) fn float_binary(
        &mut self,
        operator: BinaryOperator,
        left: Value,
        right: Value,
        format: FloatFormat,
    ) -> Value {
        let (machine, name) = match operator {
            BinaryOperator::Add => (Binary::FloatAdd, "__addtf3"),
            BinaryOperator::Subtract => (Binary::FloatSubtract, "__subtf3"),
            BinaryOperator::Multiply => (Binary::FloatMultiply, "__multf3"),
            _ => (Binary::FloatDivide, "__divtf3"),
        };
        match format {
            Half => {
                let [left, right] = [left, right].map(|half| self.float_to_float(half, Half, Single));
                let result = self.builder.binary(machine, left, right);
                self.float_to_float(result, Single, Half)
            }
            Quad => self.compute_on_quads(name, left, right, Shape::Float(Quad)),
            _ => self.builder.binary(machine, left, right),
        }
    }

    fn compute_on_quads(&mut self, name: &str, left: Value, right: Value, result: Shape) -> Value {
        self.compute_with(name, &[left, right].map(|value| (value.into(), Shape::Float(Quad))), result).scalar()
    }

    pub fn float_compare(&mut self, comparison: Comparison, left: Value, right: Value, format: FloatFormat) -> Value {
        match comparison {
            Comparison::Equal => self.float_test(Condition::FloatEqual, left, right, format),
            Comparison::NotEqual => self.float_test(Condition::FloatNotEqual, left, right, format),
            Comparison::Less => self.float_test(Condition::FloatLess, left, right, format),
            Comparison::LessOrEqual => self.float_test(Condition::FloatAtMost, left, right, format),
            Comparison::Greater => self.float_test(Condition::FloatLess, right, left, format),
            Comparison::GreaterOrEqual => self.float_test(Condition::FloatAtMost, right, left, format),
        }
    }

    pub fn float_test(&mut self, condition: Condition, left: Value, right: Value, format: FloatFormat) -> Value {
        if format != Quad {
            let [left, right] = [left, right].map(|value| self.float_to_float(value, format, format.max(Single)));
            return self.builder.compare(condition, left, right);
        }
        let (name, against_zero) = match condition {
            Condition::FloatEqual => ("__eqtf2", Condition::Equal),
            Condition::FloatNotEqual => ("__netf2", Condition::NotEqual),
            Condition::FloatLess => ("__lttf2", Condition::Less),
            Condition::FloatAtMost => ("__letf2", Condition::LessOrEqual),
            _ => ("__unordtf2", Condition::NotEqual),
        };
        let answer = self.compute_on_quads(name, left, right, Integer::INT.shape());
        self.builder.compare_with(against_zero, answer, 0)
    }

    pub fn float_to_float(&mut self, value: Value, from: FloatFormat, to: FloatFormat) -> Value {
        if from == to {
            return value;
        } else if [from, to].iter().all(|format| (Single..=Extended).contains(format)) {
            return self.builder.unary(Unary::FloatToFloat, float_type(to), value);
        } else if let Some(converted) = self.convert_half(value, from, to) {
            return converted;
        }
        let name = format!("__{}{}f{}f2", if from < to { "extend" } else { "trunc" }, float_mode(from), float_mode(to));
        self.compute_with(&name, &[(value.into(), Shape::Float(from))], Shape::Float(to)).scalar()
    }

    /// Converts to or from `_Float16`, if the processor can.
    fn convert_half(&mut self, value: Value, from: FloatFormat, to: FloatFormat) -> Option<Value> {
        match (from, to) {
            (Half, Single | Double) => self.builder.follow(&format!("from_half.f{}", float_type(to).bits()), &[value]),
            (Single | Double, Half) => self.builder.follow(&format!("to_half.f{}", float_type(from).bits()), &[value]),
            _ => None,
        }
    }

    pub fn negate_float(&mut self, value: Value, format: FloatFormat) -> Value {
        match format {
            Half | Quad => self.edit_sign(value, |body, top, sign| body.builder.binary_with(Binary::Xor, top, sign)),
            _ => self.builder.unary(Unary::FloatNegate, float_type(format), value),
        }
    }

    pub fn absolute_float(&mut self, value: Value, format: FloatFormat) -> Value {
        match format {
            Half | Quad => self.edit_sign(value, |body, top, sign| body.builder.binary_with(Binary::And, top, !sign)),
            _ => self.builder.unary(Unary::FloatAbsolute, float_type(format), value),
        }
    }

    /// The integer at the top of a float, whose own sign is the float's; and, if it took a trip through
    /// memory to get it, the float's address there.
    pub fn top_bits(&mut self, value: Value) -> (Value, Option<Value>) {
        let ty = self.builder.ty(value);
        if ty.size() <= self.word.size() {
            return (self.as_integer(value), None);
        }
        let address = self.scratch(16, 16).address;
        self.builder.store(address, 0, value, Access::ANY);
        (self.builder.load(Type::I16, address, ty.size() as i32 - 2, Access::ANY), Some(address))
    }

    /// Replaces the float's top bits by what `edit` makes of them and of the sign's mask.
    pub fn edit_sign(&mut self, value: Value, edit: impl FnOnce(&mut Self, Value, i64) -> Value) -> Value {
        let (ty, (top, address)) = (self.builder.ty(value), self.top_bits(value));
        let edited = edit(self, top, 1 << (self.builder.ty(top).bits() - 1));
        let Some(address) = address else { return self.integer_as(edited, ty) };
        self.builder.store(address, ty.size() as i32 - 2, edited, Access::ANY);
        self.builder.load(ty, address, 0, Access::ANY)
    }
}
