//! `float` and `double`, in VFP's registers.

use crate::arm::Arm;
use crate::load_store::operation::Operand::{Read, Update};
use crate::load_store::operation::Operation;
use crate::select::Selector;
use ir::{Binary, Type, Unary, Value};
use isa::arm::Mnemonic::{self, *};

pub fn by_precision(ty: Type, [single, double]: [Mnemonic; 2]) -> Mnemonic {
    if ty == Type::F32 { single } else { double }
}

impl Selector<'_, Arm> {
    pub(super) fn float_binary(&mut self, value: Value, operator: Binary, left: Value, right: Value) {
        let (result, ty) = (self.result(value), self.ty(value));
        let product = |value| self.private_binary(value, Binary::FloatMultiply);
        // These round the product before they add it, so the result is that of two instructions.
        let (mnemonics, rest, (first, second)) = match (operator, product(left), product(right)) {
            (Binary::FloatAdd, _, Some(factors)) => ([VmlaF32, VmlaF64], left, factors),
            (Binary::FloatAdd, Some(factors), _) => ([VmlaF32, VmlaF64], right, factors),
            (Binary::FloatSubtract, _, Some(factors)) => ([VmlsF32, VmlsF64], left, factors),
            (Binary::FloatSubtract, Some(factors), _) => ([VnmlsF32, VnmlsF64], right, factors),
            _ => return self.simple_float(value, operator, [left, right]),
        };
        let [first, second] = [first, second].map(|factor| self.read(factor));
        self.copy_value(result, rest);
        self.emit(by_precision(ty, mnemonics), &[Update(result, ty), first, second]);
    }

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

    /// An integer is converted in a single register.
    pub(super) fn float_unary(&mut self, value: Value, operator: Unary, operand: Value) {
        let (result, ty, source) = (self.result(value), self.ty(value), self.read(operand));
        let (mnemonics, source) = match operator {
            Unary::FloatNegate => ([VnegF32, VnegF64], source),
            Unary::FloatAbsolute => ([VabsF32, VabsF64], source),
            Unary::SquareRoot => ([VsqrtF32, VsqrtF64], source),
            Unary::FloatToFloat => ([VcvtF32F64, VcvtF64F32], source),
            Unary::IntegerToFloat => {
                ([VcvtF32S32, VcvtF64S32], Read(self.compute(Vmov, Type::F32, &[source]), Type::F32))
            }
            _ => {
                let converted =
                    self.compute(by_precision(self.ty(operand), [VcvtS32F32, VcvtS32F64]), Type::F32, &[source]);
                return self.push(Operation::Cross(ty).writing(result, &[converted]));
            }
        };
        self.compute_into(by_precision(ty, mnemonics), result, ty, &[source]);
    }
}
