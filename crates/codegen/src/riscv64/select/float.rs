//! `float` and `double`.

use crate::load_store::operation::Operand;
use crate::load_store::{Floats, by_precision};
use crate::riscv64::Riscv64;
use crate::select::Selector;
use ir::{Binary, Type, Unary, Value};
use isa::risc::Word;
use isa::riscv::Mnemonic::*;

impl Floats<Self> for Riscv64 {
    fn float_binary(selector: &mut Selector<Self>, value: Value, operator: Binary, left: Value, right: Value) {
        let (result, ty) = (selector.result(value), selector.ty(value));
        if let Some((terms, subtracted)) = selector.fused(operator, left, right) {
            let mnemonics = match subtracted {
                [true, _] => [FnmsubS, FnmsubD],
                [_, true] => [FmsubS, FmsubD],
                _ => [FmaddS, FmaddD],
            };
            let terms = terms.map(|term| selector.read(term));
            return selector.compute_into(by_precision(ty, mnemonics), result, ty, &terms);
        }
        let mnemonics = [[FaddS, FaddD], [FsubS, FsubD], [FmulS, FmulD], [FdivS, FdivD]]
            [operator as usize - Binary::FloatAdd as usize];
        let operands = [selector.read(left), selector.read(right)];
        selector.compute_into(by_precision(ty, mnemonics), result, ty, &operands);
    }

    fn float_unary(selector: &mut Selector<Self>, value: Value, operator: Unary, operand: Value) {
        let (from, ty) = (selector.ty(operand), selector.ty(value));
        let mnemonic = match operator {
            Unary::FloatNegate => by_precision(ty, [FnegS, FnegD]),
            Unary::FloatAbsolute => by_precision(ty, [FabsS, FabsD]),
            Unary::SquareRoot => by_precision(ty, [FsqrtS, FsqrtD]),
            Unary::IntegerToFloat => {
                by_precision(ty, if from == Type::I32 { [FcvtSW, FcvtDW] } else { [FcvtSL, FcvtDL] })
            }
            Unary::FloatToInteger => {
                by_precision(from, if ty == Type::I32 { [FcvtWS, FcvtWD] } else { [FcvtLS, FcvtLD] })
            }
            _ => by_precision(ty, [FcvtSD, FcvtDS]),
        };
        let rounding = if operator == Unary::FloatToInteger { Operand::Word(Word::Rtz) } else { Operand::None };
        let (result, source) = (selector.result(value), selector.read(operand));
        selector.compute_into(mnemonic, result, ty, &[source, rounding]);
    }
}
