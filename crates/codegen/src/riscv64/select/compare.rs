//! Comparisons. There are no flags: a branch compares two whole registers, and `slt` gives 1 or 0.

use super::whole;
use crate::code::Role;
use crate::load_store::branch::Branch;
use crate::load_store::extension::extended_number;
use crate::load_store::operation::Operand::Number;
use crate::load_store::operation::{Operation, role_for};
use crate::register::Register;
use crate::riscv64::{Riscv64, is_small};
use crate::select::Selector;
use ir::Condition::{self, *};
use ir::Type::{I32, I64};
use ir::{Binary, Op, Type, Value};
use isa::riscv::Mnemonic::{self, *};
use target::Cpu;

const ZERO: Register = Register::NONE;

/// The comparison with zero that means the same as one with this number, if there is any.
pub fn against_zero(condition: Condition, number: i64) -> Option<Condition> {
    Some(match (condition, number) {
        (_, 0) => condition,
        (Less, 1) => LessOrEqual,
        (GreaterOrEqual, 1) => Greater,
        (Greater, -1) => GreaterOrEqual,
        (LessOrEqual, -1) => Less,
        _ => return None,
    })
}

/// The instruction whose result is nonzero if the branch is taken; or, if it is inverted, zero.
pub fn as_difference(Branch { test, registers: [left, right] }: Branch<Condition>) -> (Mnemonic, [Register; 2], bool) {
    let mnemonic = if test <= NotEqual {
        Xor
    } else if test <= LessOrEqual {
        Slt
    } else {
        Sltu
    };
    let is_swapped = matches!(test, Greater | LessOrEqual | Above | BelowOrEqual);
    (
        mnemonic,
        if is_swapped { [right, left] } else { [left, right] },
        !matches!(test, NotEqual | Less | Greater | Below | Above),
    )
}

/// Extending by the sign keeps the unsigned order too, so it serves for any comparison of `i32`s.
fn extends_by_sign(condition: Condition, ty: Type) -> bool {
    ty >= I32 || (Less..=LessOrEqual).contains(&condition)
}

impl Selector<'_, Riscv64> {
    pub(super) fn test(&mut self, value: Value) -> Branch<Condition> {
        let (test, tested) = match (self.op(value), self.private_with(value, Binary::And)) {
            (Op::Compare(condition, left, right), _) if self.is_near(value) => {
                return self.compare(condition, left, right);
            }
            (_, Some((source, mask))) if mask > 2047 && mask.count_ones() == 1 => {
                let source = self.read(source);
                (Less, self.compute(Slli, I64, &[source, Number(mask.leading_zeros().into())]))
            }
            _ => (NotEqual, self.for_zero_test(value)),
        };
        Branch { test, registers: [tested, ZERO] }
    }

    /// A register that is zero exactly when the value is.
    fn for_zero_test(&mut self, value: Value) -> Register {
        let ty = self.ty(value);
        if ty != Type::I16 || matches!(self.op(value), Op::Load { .. }) {
            return self.extended(value, ty >= I32);
        }
        let source = self.read(value);
        self.compute(Slli, I64, &[source, Number(48)])
    }

    fn compare(&mut self, condition: Condition, left: Value, right: Value) -> Branch<Condition> {
        if condition.is_float() {
            let answer = self.temporary(I32);
            let is_inverted = self.compare_floats(answer, condition, left, right);
            return Branch { test: if is_inverted { Equal } else { NotEqual }, registers: [answer, ZERO] };
        } else if self.integer(left).is_some() && self.integer(right).is_none() {
            return self.compare(condition.swapped(), right, left);
        }
        let signed = extends_by_sign(condition, self.ty(left));
        match self.integer(right).and_then(|number| against_zero(condition, number)) {
            Some(NotEqual) => self.test(left),
            Some(Equal) => self.test(left).negated::<Riscv64>(),
            Some(test) => Branch { test, registers: [self.extended(left, signed), ZERO] },
            None => Branch { test: condition, registers: [left, right].map(|value| self.extended(value, signed)) },
        }
    }

    /// Leaves 1 or 0, and says whether that is the opposite of the answer. A float equals itself unless it is a NaN.
    fn compare_floats(&mut self, result: Register, condition: Condition, left: Value, right: Value) -> bool {
        let [equal, less, at_most] = if self.ty(left) == Type::F32 { [FeqS, FltS, FleS] } else { [FeqD, FltD, FleD] };
        let operands = [self.read(left), self.read(right)];
        match condition {
            FloatEqual | FloatNotEqual => self.compute_into(equal, result, I32, &operands),
            FloatLess | FloatNotLess => self.compute_into(less, result, I32, &operands),
            FloatAtMost | FloatNotAtMost => self.compute_into(at_most, result, I32, &operands),
            _ => {
                let are_numbers = operands.map(|operand| whole(self.compute(equal, I32, &[operand, operand])));
                self.compute_into(And, result, I32, &are_numbers);
            }
        }
        matches!(condition, FloatNotEqual | FloatNotLess | FloatNotAtMost | Unordered)
    }

    /// A comparison as 1 or 0.
    pub(super) fn truth(&mut self, value: Value, condition: Condition, left: Value, right: Value) {
        let (result, difference) = (self.result(value), self.temporary(I64));
        let (is_truth, is_inverted) = match condition.is_float() {
            true => (true, self.compare_floats(difference, condition, left, right)),
            false => (condition > NotEqual, self.compare_integers(difference, condition, left, right)),
        };
        match (is_truth, is_inverted) {
            (true, false) => self.copy(I32, result, difference),
            (false, false) => self.compute_into(Snez, result, I32, &[whole(difference)]),
            (_, true) => self.compute_into(Seqz, result, I32, &[whole(difference)]),
        }
    }

    /// Computes [a difference](as_difference), and says whether it is inverted.
    fn compare_integers(&mut self, result: Register, condition: Condition, left: Value, right: Value) -> bool {
        let (ty, signed) = (self.ty(left), extends_by_sign(condition, self.ty(left)));
        let number =
            self.integer(right).map(|number| extended_number(ty, number, signed)).filter(|&number| is_small(number));
        // Being greater than a number is not being less than the next.
        let (condition, number) = match (condition, number) {
            (Greater, Some(number @ ..2047)) => (GreaterOrEqual, Some(number + 1)),
            (LessOrEqual, Some(number @ ..2047)) => (Less, Some(number + 1)),
            (Above, Some(number @ 0..2047)) => (AboveOrEqual, Some(number + 1)),
            (BelowOrEqual, Some(number @ 0..2047)) => (Below, Some(number + 1)),
            (Greater | LessOrEqual | Above | BelowOrEqual, _) => (condition, None),
            unchanged => unchanged,
        };
        let registers =
            [self.extended(left, signed), if number.is_some() { ZERO } else { self.extended(right, signed) }];
        let (mnemonic, [first, second], is_inverted) = as_difference(Branch { test: condition, registers });
        match (number, mnemonic) {
            (Some(0), Xor) => self.copy(I64, result, first),
            (Some(number), Xor) => self.compute_into(Xori, result, I64, &[whole(first), Number(number)]),
            (Some(number), _) => self.compute_into(
                if mnemonic == Slt { Slti } else { Sltiu },
                result,
                I64,
                &[whole(first), Number(number)],
            ),
            (None, _) => self.compute_into(mnemonic, result, I64, &[whole(first), whole(second)]),
        }
        is_inverted
    }

    /// The result starts as one choice, and a branch skips the copy of the other.
    pub(super) fn choose(&mut self, value: Value, condition: Value, then: Value, otherwise: Value) {
        let result = self.result(value);
        if let Some((mnemonic, signed)) = self.extremum(condition, then, otherwise) {
            let operands = [then, otherwise].map(|value| whole(self.extended(value, signed)));
            return self.compute_into(mnemonic, result, I64, &operands);
        }
        let keeps_then =
            self.op(then).is_fixed() && self.integer(then) != Some(0) || self.integer(otherwise) == Some(0);
        let branch = self.test(condition);
        let (branch, kept, moved) =
            if keeps_then { (branch, then, otherwise) } else { (branch.negated::<Riscv64>(), otherwise, then) };
        let is_word = self.ty(value) == I32;
        let moved = if is_word && self.integer(moved).is_none() {
            self.extended(moved, true)
        } else {
            self.register_or_zero(moved)
        };
        let kept = if is_word { self.extended(kept, true) } else { self.register(kept) };
        self.copy(self.ty(value), result, kept);
        let mut copy =
            Operation::CopyUnless(branch.test).writing(result, &[moved, branch.registers[0], branch.registers[1]]);
        copy.roles[0] = role_for(result, Role::Update);
        self.push(copy);
    }

    /// Zbb's instruction for a choice of the lesser or the greater, and how its operands are to be extended.
    fn extremum(&self, condition: Value, then: Value, otherwise: Value) -> Option<(Mnemonic, bool)> {
        let Op::Compare(condition, left, right) = self.op(condition) else { return None };
        let condition = if (left, right) == (then, otherwise) {
            condition
        } else {
            ((right, left) == (then, otherwise)).then(|| condition.swapped())?
        };
        let mnemonic = match condition {
            _ if !self.has(Cpu::ZBB) => return None,
            Less | LessOrEqual => Min,
            Greater | GreaterOrEqual => Max,
            Below | BelowOrEqual => Minu,
            Above | AboveOrEqual => Maxu,
            _ => return None,
        };
        Some((mnemonic, extends_by_sign(condition, self.ty(then))))
    }
}
