//! Instructions that the table of intrinsics asks for by name.

use crate::load_store::operation::Operand;
use crate::riscv64::Riscv64;
use crate::select::Selector;
use intrinsics::Opcode;
use ir::Value;
use isa::risc::Word;

impl Selector<'_, Riscv64> {
    pub(super) fn intrinsic(&mut self, value: Value, opcode: Opcode, operands: [Option<Value>; 3]) {
        let (suffix, rounding) = match opcode.suffix().strip_suffix(".rtz") {
            Some(suffix) => (suffix, Operand::Word(Word::Rtz)),
            None => (opcode.suffix(), Operand::None),
        };
        let name = [opcode.mnemonic(), suffix].join(".");
        let mnemonic = isa::riscv::TABLE
            .mnemonic_named(name.trim_end_matches('.').as_bytes())
            .expect("the table names only real instructions");
        let [first, second, third] =
            operands.map(|operand| operand.map_or(Operand::None, |operand| self.read(operand)));
        let result = self.result(value);
        self.compute_into(mnemonic, result, self.ty(value), &[first, second, third, rounding]);
    }
}
