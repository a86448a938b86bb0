//! `float` and `double`.

use crate::aarch64::Aarch64;
use crate::load_store::Floats;
use crate::select::Selector;
use ir::{Binary, Unary, Value};
use isa::aarch64::Mnemonic::*;

impl Floats<Self> for Aarch64 {
    fn float_binary(selector: &mut Selector<Self>, value: Value, operator: Binary, left: Value, right: Value) {
        let (result, ty) = (selector.result(value), selector.ty(value));
        if let Some((terms, subtracted)) = selector.fused(operator, left, right) {
            let mnemonic = match subtracted {
                [true, _] => Fmsub,
                [_, true] => Fnmsub,
                _ => Fmadd,
            };
            let terms = terms.map(|term| selector.read(term));
            return selector.compute_into(mnemonic, result, ty, &terms);
        }
        let operands = [selector.read(left), selector.read(right)];
        selector.compute_into(
            [Fadd, Fsub, Fmul, Fdiv][operator as usize - Binary::FloatAdd as usize],
            result,
            ty,
            &operands,
        );
    }

    fn float_unary(selector: &mut Selector<Self>, value: Value, operator: Unary, operand: Value) {
        let mnemonic = match operator {
            Unary::FloatNegate => Fneg,
            Unary::FloatAbsolute => Fabs,
            Unary::SquareRoot => Fsqrt,
            Unary::IntegerToFloat => Scvtf,
            Unary::FloatToInteger => Fcvtzs,
            _ => Fcvt,
        };
        let (result, source) = (selector.result(value), selector.read(operand));
        selector.compute_into(mnemonic, result, selector.ty(value), &[source]);
    }
}
