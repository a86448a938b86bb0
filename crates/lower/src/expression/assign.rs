//! Assignment, plain and compound.

use super::Typed;
use crate::body::Body;
use crate::lvalue::Lvalue;
use crate::operand::{Integer, Operand};
use syntax::tree::{self, BinaryOperator, ExpressionId, TypeKind};

impl Body<'_> {
    #[inline]
    pub(super) fn assign(&mut self, target: ExpressionId, value: ExpressionId) -> Operand {
        if !self.types.has_variable_size(self.type_of(target)) {
            return self.store_value(target, value).0;
        }
        Operand::Memory(self.freeing_temporaries(|body| body.store_value(target, value).1))
    }

    /// Gives the value as it was stored, and where.
    #[inline(always)]
    fn store_value(&mut self, target: ExpressionId, value: ExpressionId) -> (Operand, Lvalue) {
        let (operand, lvalue, ty) = (self.value(value), self.lvalue(target), self.type_of(target));
        if ty.is_atomic() {
            self.store_atomic_object(lvalue, ty, operand);
            return (operand, lvalue);
        }
        self.store(lvalue, ty, operand);
        self.write_back(target, lvalue);
        (self.as_stored(lvalue, ty, operand), lvalue)
    }

    /// An assignment's value is what the target then holds, which a bit-field may have cut short.
    #[inline]
    fn as_stored(&mut self, lvalue: Lvalue, ty: tree::Type, operand: Operand) -> Operand {
        match lvalue.bits {
            Some(field) if self.integer(ty).bits > 1 => {
                self.narrow(operand, Integer { bits: field.width, ..self.integer(ty) })
            }
            _ => operand,
        }
    }

    /// The right side goes first: if it calls a function that changes the target, the update must see
    /// that (C17 6.5.16.2p3).
    pub(super) fn update(
        &mut self,
        operator: BinaryOperator,
        target: ExpressionId,
        value: ExpressionId,
        computation: tree::Type,
        postfix: bool,
    ) -> Operand {
        let (right, lvalue, ty) = (self.typed(value), self.lvalue(target), self.type_of(target));
        let combine = |body: &mut Self, old| body.combine(operator, (old, ty), right, computation);
        if ty.is_atomic() {
            let (old, new) = self.update_atomic_object(lvalue, ty, combine);
            return if postfix { old } else { new };
        }
        let old = match self.load(lvalue, ty) {
            old @ Operand::Memory(_) if postfix => Operand::Memory(self.copy_of(old, ty)),
            old => old,
        };
        let new = combine(self, old);
        self.store(lvalue, ty, new);
        self.write_back(target, lvalue);
        if postfix { old } else { self.as_stored(lvalue, ty, new) }
    }

    fn combine(
        &mut self,
        operator: BinaryOperator,
        (old, ty): Typed,
        right: Typed,
        computation: tree::Type,
    ) -> Operand {
        if let TypeKind::Pointer(_) = self.types.kind(ty) {
            let index = self.resize_integer(right.0, self.integer(right.1).signed, self.word.size() as u8).scalar();
            return self.offset_pointer(old.scalar(), index, ty, operator == BinaryOperator::Subtract).into();
        }
        let left = self.convert(old, ty, computation);
        let result = self.binary(operator, (left, computation), right, computation);
        self.convert(result, computation, ty)
    }
}
