//! `float` and `double`.

use crate::load_store::operation::Operand;
use crate::riscv64::Riscv64;
use crate::select::Selector;
use ir::{Binary, Type, Unary, Value};
use isa::risc::Word;
use isa::riscv::Mnemonic::{self, *};

/// The single-precision instruction or the double-precision one.
fn for_type(ty: Type, [single, double]: [Mnemonic; 2]) -> Mnemonic {
    if ty == Type::F32 { single } else { double }
}

impl Selector<'_, Riscv64> {
    pub(super) fn float_binary(&mut self, value: Value, operator: Binary, left: Value, right: Value) {
        let (result, ty) = (self.result(value), self.ty(value));
        if let Some((terms, subtracted)) = self.fused(operator, left, right) {
            let mnemonics = match subtracted {
                [true, _] => [FnmsubS, FnmsubD],
                [_, true] => [FmsubS, FmsubD],
                _ => [FmaddS, FmaddD],
            };
            let terms = terms.map(|term| self.read(term));
            return self.compute_into(for_type(ty, mnemonics), result, ty, &terms);
        }
        let mnemonics = [[FaddS, FaddD], [FsubS, FsubD], [FmulS, FmulD], [FdivS, FdivD]]
            [operator as usize - Binary::FloatAdd as usize];
        let operands = [self.read(left), self.read(right)];
        self.compute_into(for_type(ty, mnemonics), result, ty, &operands);
    }

    pub(super) fn float_unary(&mut self, value: Value, operator: Unary, operand: Value) {
        let (from, ty) = (self.ty(operand), self.ty(value));
        let mnemonic = match operator {
            Unary::FloatNegate => for_type(ty, [FnegS, FnegD]),
            Unary::FloatAbsolute => for_type(ty, [FabsS, FabsD]),
            Unary::SquareRoot => for_type(ty, [FsqrtS, FsqrtD]),
            Unary::IntegerToFloat => for_type(ty, if from == Type::I32 { [FcvtSW, FcvtDW] } else { [FcvtSL, FcvtDL] }),
            Unary::FloatToInteger => for_type(from, if ty == Type::I32 { [FcvtWS, FcvtWD] } else { [FcvtLS, FcvtLD] }),
            _ => for_type(ty, [FcvtSD, FcvtDS]),
        };
        let rounding = if operator == Unary::FloatToInteger { Operand::Word(Word::Rtz) } else { Operand::None };
        let (result, source) = (self.result(value), self.read(operand));
        self.compute_into(mnemonic, result, ty, &[source, rounding]);
    }
}
