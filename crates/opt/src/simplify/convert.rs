//! Rules for conversions and the other operations on one value.

use super::Simplifier;
use super::bits::ones;
use ir::Unary::{self, *};
use ir::{Binary, Op, Type, Value};

impl Simplifier<'_> {
    pub(super) fn rewrite_unary(&mut self, operator: Unary, ty: Type, operand: Value) -> Option<Value> {
        Some(match (operator, self.op(operand)) {
            (Negate | Not | ByteSwap | FloatNegate | Reinterpret, Op::Unary(inner, source)) if inner == operator => {
                source
            }
            (ByteSwap, _) if ty == Type::I8 => operand,
            (FloatAbsolute, Op::Unary(FloatAbsolute | FloatNegate, source)) => self.unary(operator, ty, source),
            (FloatToFloat, Op::Unary(FloatToFloat, source)) if self.ty(source) == ty && self.ty(operand) > ty => source,
            (FloatAbsolute | FloatNegate, Op::Unary(FloatToFloat, source)) if self.ty(source) < ty => {
                let narrow = self.unary(operator, self.ty(source), source);
                self.unary(FloatToFloat, ty, narrow)
            }
            (ZeroExtend | SignExtend | Truncate, Op::Select { condition, then, otherwise })
                if self.number(then).and(self.number(otherwise)).is_some() && self.has_one_use(operand) =>
            {
                let [then, otherwise] = [then, otherwise].map(|arm| self.unary(operator, ty, arm));
                self.make(ty, Op::Select { condition, then, otherwise })
            }
            (FloatToFloat, Op::Binary { operator, left, right, .. }) if ty == Type::F32 => {
                return self.in_single_precision(operator, left, right);
            }
            // Not a matter for `fold`: being constant on each way in is not enough.
            (IsConstant, Op::Constant(_)) => self.constant(ty, 1),
            (ObjectSize, _) if let Some(room) = self.room_after(operand) => self.constant(ty, room),
            (IsConstant | ObjectSize, _) if self.function.traits.is_final => {
                self.constant(ty, if operator == IsConstant { 0 } else { -1 })
            }
            (Truncate, _) => return self.truncate(ty, operand),
            (ZeroExtend, Op::Unary(ZeroExtend, source)) => self.unary(ZeroExtend, ty, source),
            (ZeroExtend, Op::Unary(Truncate, source)) if self.possible(source) <= ones(self.ty(operand)) => {
                self.resize(source, ty)
            }
            (SignExtend, Op::Unary(SignExtend, source)) => self.unary(SignExtend, ty, source),
            (ZeroExtend, _) if self.extends_freely(operand) && self.is_non_negative(operand) => {
                self.unary(SignExtend, ty, operand)
            }
            (SignExtend, _) if self.is_non_negative(operand) && !self.extends_freely(operand) => {
                self.unary(ZeroExtend, ty, operand)
            }
            // An index's constant part can then join the address's displacement.
            (SignExtend, Op::Binary { operator: Binary::Add, left, right, no_overflow: true }) => {
                let (number, wide) = (self.number(right)?, self.unary(SignExtend, ty, left));
                self.binary_with(Binary::Add, wide, number)
            }
            _ => return None,
        })
    }

    /// Where both extensions give the same, the one with zeros tells other rules more. But in the end it may cost more.
    fn extends_freely(&self, value: Value) -> bool {
        self.function.traits.is_final
            && self.ty(value) == Type::I32
            && self.module.options.target.keeps_words_extended()
    }

    fn room_after(&self, address: Value) -> Option<i64> {
        let (base, offset) = crate::memory::split_address(self.function, address, 0);
        let size = Some(self.module.bytes_at(self.function, base) as i64).filter(|&size| size > 0)?;
        Some(if (0..size).contains(&offset) { size - offset } else { 0 })
    }

    /// One operation on two `float`s, done in `double` and rounded back, gives what `float` itself would.
    fn in_single_precision(&mut self, operator: Binary, left: Value, right: Value) -> Option<Value> {
        let [left, right] = self.as_singles(left, right)?;
        Some(self.binary(operator, left, right))
    }

    /// Two `double`s as `float`s, if both are sure to be exactly that.
    pub(super) fn as_singles(&mut self, left: Value, right: Value) -> Option<[Value; 2]> {
        let narrow = |value| match self.op(value) {
            Op::Unary(FloatToFloat, source) if self.ty(source) == Type::F32 => Some(source),
            Op::Constant(bits) if self.ty(value) == Type::F64 => {
                let number = Some(f64::from_bits(bits as u64)).filter(|&number| f64::from(number as f32) == number)?;
                Some(self.constant(Type::F32, crate::fold::float_bits(Type::F32, number)?))
            }
            _ => None,
        };
        let [left, right] = [left, right].map(narrow);
        Some([left?, right?])
    }

    fn truncate(&mut self, ty: Type, operand: Value) -> Option<Value> {
        let stripped = self.strip(operand, ones(ty));
        let is_narrow = |value| {
            self.number(value).is_some()
                || matches!(self.op(value), Op::Unary(ZeroExtend | SignExtend, source) if self.ty(source) <= ty)
        };
        Some(match self.op(operand) {
            _ if self.possible(operand) & ones(ty) == 0 => self.constant(ty, 0),
            _ if stripped != operand => self.resize(stripped, ty),
            Op::Unary(extension @ (ZeroExtend | SignExtend), source) if self.ty(source) < ty => {
                self.unary(extension, ty, source)
            }
            Op::Unary(ZeroExtend | SignExtend | Truncate, source) => self.resize(source, ty),
            Op::Select { condition, then, otherwise }
                if is_narrow(then) && is_narrow(otherwise) && self.has_one_use(operand) =>
            {
                let [then, otherwise] = [then, otherwise].map(|arm| self.resize(arm, ty));
                self.make(ty, Op::Select { condition, then, otherwise })
            }
            Op::Binary {
                operator:
                    operator @ (Binary::Add | Binary::Subtract | Binary::Multiply | Binary::And | Binary::Or | Binary::Xor),
                left,
                right,
                ..
            } if is_narrow(left) && is_narrow(right) && self.has_one_use(operand) => {
                let [left, right] = [left, right].map(|value| self.resize(value, ty));
                self.binary(operator, left, right)
            }
            _ => return None,
        })
    }
}
