//! Comparisons. Each is made right before the branch or the conditional instruction that reads its flags.

use super::operand::{is_arithmetic_immediate, logical_immediate};
use super::widened;
use crate::aarch64::{Aarch64, Test};
use crate::code::Instruction;
use crate::load_store::arm_family::flag_condition;
use crate::load_store::branch::Branch;
use crate::load_store::extension::extended_number;
use crate::load_store::operation::Operand::{self, Number, Read};
use crate::load_store::operation::{Operation, plain};
use crate::register::Register;
use crate::select::Selector;
use ir::{Binary, Condition, Op, Type, Unary, Value};
use isa::aarch64::Mnemonic::{self, *};

pub fn on_flags(condition: Condition) -> Branch<Test> {
    Branch { test: Test::Flags(condition), registers: [Register::NONE; 2] }
}

/// The instruction that makes the flags answer a branch's question, if they do not already.
pub fn into_flags(
    Branch { test, registers: [tested, _] }: Branch<Test>,
) -> (Option<Instruction<Operation<Aarch64>>>, Condition) {
    let (instruction, is_zero) = match test {
        Test::Flags(condition) => return (None, condition),
        Test::Zero { ty, is_zero } => (plain(Cmp, &[Read(tested, ty), Number(0)]), is_zero),
        Test::Bit { bit, is_zero } => (plain(Tst, &[Read(tested, Type::I64), Number(1 << bit)]), is_zero),
    };
    (Some(instruction), if is_zero { Condition::Equal } else { Condition::NotEqual })
}

fn is_signed(condition: Condition) -> bool {
    (Condition::Less..=Condition::LessOrEqual).contains(&condition)
}

/// Flags, as `ccmp` spells them, that fail a test of integers.
fn failing_flags(condition: Condition) -> i64 {
    const N: i64 = 8;
    const Z: i64 = 4;
    const C: i64 = 2;
    match condition {
        Condition::NotEqual | Condition::Greater => Z,
        Condition::GreaterOrEqual => N,
        Condition::Below | Condition::BelowOrEqual => C,
        _ => 0,
    }
}

impl Selector<'_, Aarch64> {
    pub(super) fn test(&mut self, value: Value) -> Branch<Test> {
        match self.op(value) {
            Op::Compare(condition, left, right) if self.is_near(value) && !self.is_wanted(value) => {
                self.compare(condition, left, right)
            }
            _ => self.test_bits(value),
        }
    }

    /// A comparison is made again even if its answer is in a register, since testing that would cost as much.
    fn flags(&mut self, value: Value) -> Condition {
        let (instruction, condition) = into_flags(match self.op(value) {
            Op::Compare(condition, left, right) if self.is_near(value) => self.compare(condition, left, right),
            _ => self.test_bits(value),
        });
        instruction.into_iter().for_each(|instruction| self.push(instruction));
        condition
    }

    fn test_bit(&mut self, value: Value, bit: u32) -> Branch<Test> {
        let lower =
            self.shifted_right(value).filter(|&(source, start)| start + i64::from(bit) < self.ty(source).bits().into());
        let (value, start) = lower.unwrap_or((value, 0));
        Branch {
            test: Test::Bit { bit: (start as u32 + bit) as u8, is_zero: false },
            registers: [self.register(value), Register::NONE],
        }
    }

    fn test_bits(&mut self, value: Value) -> Branch<Test> {
        let (ty, masked) = (self.ty(value), self.private_binary(value, Binary::And));
        if let Some(branch) = self.test_both(value) {
            return branch;
        }
        let (left, [last, word, amount]) = match masked.map(|(left, right)| (left, right, self.integer(right))) {
            Some((left, _, Some(mask))) if ty.unsigned(mask).is_power_of_two() => {
                return self.test_bit(left, mask.trailing_zeros());
            }
            Some((left, _, Some(mask))) if let Some(mask) = logical_immediate(ty, mask) => {
                (left, [Number(mask), Operand::None, Operand::None])
            }
            Some((left, right, _)) if ty >= Type::I32 => (left, self.last_operand(right, self.shifted(right), ty)),
            _ => {
                let tested = if ty >= Type::I32 { self.register(value) } else { self.extended(value, false) };
                return Branch {
                    test: Test::Zero { ty: widened(ty), is_zero: false },
                    registers: [tested, Register::NONE],
                };
            }
        };
        let left = Read(self.register(left), widened(ty));
        self.emit(Tst, &[left, last, word, amount]);
        on_flags(Condition::NotEqual)
    }

    /// Two comparisons that are joined by "and" or "or". The second is made only if the first has not settled it.
    fn test_both(&mut self, value: Value) -> Option<Branch<Test>> {
        let ([first, second], is_either) = self.joined_tests(value)?;
        let (Op::Compare(..), Op::Compare(condition, left, right)) = (self.foldable(first), self.foldable(second))
        else {
            return None;
        };
        let ty = Some(self.ty(left)).filter(|ty| matches!(ty, Type::I32 | Type::I64))?;
        let (mnemonic, right) = match self.integer(right) {
            Some(number @ -31..32) => (if number < 0 { Ccmn } else { Ccmp }, Number(number.abs())),
            _ => (Ccmp, self.read(right)),
        };
        let (left, first) = (Read(self.register(left), ty), self.flags(first));
        let (goes_on, settled) = if is_either { (first.negated(), condition.negated()) } else { (first, condition) };
        self.emit(
            mnemonic,
            &[left, right, Number(failing_flags(settled)), Operand::Condition(flag_condition(goes_on))],
        );
        Some(on_flags(condition))
    }

    fn compare(&mut self, condition: Condition, left: Value, right: Value) -> Branch<Test> {
        let should_swap = self.integer(left).is_some()
            || self.scaled(left).is_some() && self.scaled(right).is_none() && self.integer(right).is_none();
        let (condition, left, right) =
            if should_swap { (condition.swapped(), right, left) } else { (condition, left, right) };
        let sign = self.ty(left).bits() - 1;
        match (condition, self.integer(right)) {
            (Condition::NotEqual, Some(0)) => return self.test(left),
            (Condition::Equal, Some(0)) => return self.test(left).negated::<Aarch64>(),
            (Condition::Less, Some(0)) | (Condition::LessOrEqual, Some(-1)) => return self.test_bit(left, sign),
            (Condition::GreaterOrEqual, Some(0)) | (Condition::Greater, Some(-1)) => {
                return self.test_bit(left, sign).negated::<Aarch64>();
            }
            _ if condition.is_float() => self.set_float_flags([Fcmpe, Fcmp], condition, [left, right]),
            _ => self.compare_integers(is_signed(condition), left, right),
        }
        on_flags(condition)
    }

    fn compare_integers(&mut self, signed: bool, left: Value, right: Value) {
        let (ty, is_narrow) = (widened(self.ty(left)), self.ty(left) < Type::I32);
        let first = Read(if is_narrow { self.extended(left, signed) } else { self.register(left) }, ty);
        let number = self.integer(right).map(|number| extended_number(self.ty(left), number, signed || !is_narrow));
        let [last, word, amount] = match number.filter(|&number| is_arithmetic_immediate(number)) {
            Some(number) => return self.emit(if number < 0 { Cmn } else { Cmp }, &[first, Number(number.abs())]),
            None if is_narrow => [Read(self.extended(right, signed), ty), Operand::None, Operand::None],
            None => self.last_operand(right, self.scaled(right), ty),
        };
        self.emit(Cmp, &[first, last, word, amount]);
    }

    /// A comparison as 1 or 0.
    pub(super) fn truth(&mut self, value: Value) {
        let (result, condition) = (self.result(value), self.flags(value));
        self.compute_into(Cset, result, Type::I32, &[Operand::Condition(flag_condition(condition))]);
    }

    /// The instruction that can make this choice from a simpler one, and that one. `None` stands for zero.
    fn derived_choice(&self, value: Value) -> Option<(Mnemonic, Option<Value>)> {
        let unary = |operator, mnemonic| self.private_unary(value, operator).map(|source| (mnemonic, Some(source)));
        match (self.integer(value), self.private_with(value, Binary::Add)) {
            (Some(1), _) => Some((Csinc, None)),
            (Some(-1), _) => Some((Csinv, None)),
            (_, Some((source, 1))) => Some((Csinc, Some(source))),
            _ => unary(Unary::Negate, Csneg).or(unary(Unary::Not, Csinv)),
        }
    }

    pub(super) fn choose(&mut self, value: Value, condition: Value, then: Value, otherwise: Value) {
        let (result, ty) = (self.result(value), widened(self.ty(value)));
        let is_turned = self.derived_choice(otherwise).is_none() && self.derived_choice(then).is_some();
        let (first, second) = if is_turned { (otherwise, then) } else { (then, otherwise) };
        let plain = if ty.is_integer() { Csel } else { Fcsel };
        let (mnemonic, second) = self.derived_choice(second).unwrap_or((plain, Some(second)));
        let [first, second] = [Some(first), second]
            .map(|value| Read(value.map_or(Register::NONE, |value| self.register_or_zero(value)), ty));
        let condition = self.flags(condition);
        let condition = Operand::Condition(flag_condition(if is_turned { condition.negated() } else { condition }));
        self.compute_into(mnemonic, result, ty, &[first, second, condition]);
    }
}
