//! `float` and `double`, in VFP's registers.

use crate::arm::Arm;
use crate::load_store::operation::Operand::{Read, Update};
use crate::load_store::operation::Operation;
use crate::load_store::{Floats, by_precision};
use crate::select::Selector;
use ir::{Binary, Type, Unary, Value};
use isa::arm::Mnemonic::*;

impl Floats<Self> for Arm {
    fn float_binary(selector: &mut Selector<Self>, value: Value, operator: Binary, left: Value, right: Value) {
        let (result, ty) = (selector.result(value), selector.ty(value));
        let product = |value| selector.private_binary(value, Binary::FloatMultiply);
        // These round the product before they add it, so the result is that of two instructions.
        let (mnemonics, rest, (first, second)) = match (operator, product(left), product(right)) {
            (Binary::FloatAdd, _, Some(factors)) => ([VmlaF32, VmlaF64], left, factors),
            (Binary::FloatAdd, Some(factors), _) => ([VmlaF32, VmlaF64], right, factors),
            (Binary::FloatSubtract, _, Some(factors)) => ([VmlsF32, VmlsF64], left, factors),
            (Binary::FloatSubtract, Some(factors), _) => ([VnmlsF32, VnmlsF64], right, factors),
            _ => return selector.simple_float(value, operator, [left, right]),
        };
        let [first, second] = [first, second].map(|factor| selector.read(factor));
        selector.copy_value(result, rest);
        selector.emit(by_precision(ty, mnemonics), &[Update(result, ty), first, second]);
    }

    /// An integer is converted in a single register.
    fn float_unary(selector: &mut Selector<Self>, value: Value, operator: Unary, operand: Value) {
        let (result, ty, source) = (selector.result(value), selector.ty(value), selector.read(operand));
        let (mnemonics, source) = match operator {
            Unary::FloatNegate => ([VnegF32, VnegF64], source),
            Unary::FloatAbsolute => ([VabsF32, VabsF64], source),
            Unary::SquareRoot => ([VsqrtF32, VsqrtF64], source),
            Unary::FloatToFloat => ([VcvtF32F64, VcvtF64F32], source),
            Unary::IntegerToFloat => {
                ([VcvtF32S32, VcvtF64S32], Read(selector.compute(Vmov, Type::F32, &[source]), Type::F32))
            }
            _ => {
                let converted = selector.compute(
                    by_precision(selector.ty(operand), [VcvtS32F32, VcvtS32F64]),
                    Type::F32,
                    &[source],
                );
                return selector.push(Operation::Cross(ty).writing(result, &[converted]));
            }
        };
        selector.compute_into(by_precision(ty, mnemonics), result, ty, &[source]);
    }
}

impl Selector<'_, Arm> {
    fn simple_float(&mut self, value: Value, operator: Binary, operands: [Value; 2]) {
        let mnemonics = match operator {
            Binary::FloatAdd => [VaddF32, VaddF64],
            Binary::FloatSubtract => [VsubF32, VsubF64],
            Binary::FloatMultiply => [VmulF32, VmulF64],
            _ => [VdivF32, VdivF64],
        };
        let (result, ty, operands) = (self.result(value), self.ty(value), operands.map(|operand| self.read(operand)));
        self.compute_into(by_precision(ty, mnemonics), result, ty, &operands);
    }
}
