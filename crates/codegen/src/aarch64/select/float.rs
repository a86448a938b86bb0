//! `float` and `double`.

use crate::aarch64::Aarch64;
use crate::select::Selector;
use ir::{Binary, Unary, Value};
use isa::aarch64::Mnemonic::*;

impl Selector<'_, Aarch64> {
    pub(super) fn float_binary(&mut self, value: Value, operator: Binary, left: Value, right: Value) {
        let (result, ty) = (self.result(value), self.ty(value));
        if let Some((terms, subtracted)) = self.fused(operator, left, right) {
            let mnemonic = match subtracted {
                [true, _] => Fmsub,
                [_, true] => Fnmsub,
                _ => Fmadd,
            };
            let terms = terms.map(|term| self.read(term));
            return self.compute_into(mnemonic, result, ty, &terms);
        }
        let operands = [self.read(left), self.read(right)];
        self.compute_into(
            [Fadd, Fsub, Fmul, Fdiv][operator as usize - Binary::FloatAdd as usize],
            result,
            ty,
            &operands,
        );
    }

    pub(super) fn float_unary(&mut self, value: Value, operator: Unary, operand: Value) {
        let mnemonic = match operator {
            Unary::FloatNegate => Fneg,
            Unary::FloatAbsolute => Fabs,
            Unary::SquareRoot => Fsqrt,
            Unary::IntegerToFloat => Scvtf,
            Unary::FloatToInteger => Fcvtzs,
            _ => Fcvt,
        };
        let (result, source) = (self.result(value), self.read(operand));
        self.compute_into(mnemonic, result, self.ty(value), &[source]);
    }
}
