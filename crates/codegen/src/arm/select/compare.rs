//! Comparisons. Each is made right before the branch or the conditional instruction that reads its flags.

use super::integer::Formula;
use super::operand::{Last, alone, bits};
use super::read;
use crate::arm::{Arm, is_encodable};
use crate::load_store::arm_family::flag_condition;
use crate::load_store::by_precision;
use crate::load_store::extension::extended_number;
use crate::load_store::operation::Operand::{self, Number};
use crate::select::Selector;
use ir::{Binary, Condition, Function, Op, Type, Unary, Value};
use isa::arm::Mnemonic::{self, *};
use isa::risc::{Condition as Flags, Word};

/// An instruction that compares, and how its flags show that the comparison holds.
struct Comparison(Mnemonic, Operand, Last, Flags);

/// How to compare with a number, if an instruction can hold it or its neighbour.
pub fn with_number(function: &Function, condition: Condition, number: i64) -> Option<(Mnemonic, i64, Condition)> {
    use Condition::*;
    let is_extreme = [0, -1, i32::MIN, i32::MAX].contains(&(number as i32));
    let neighbour = match condition {
        _ if is_extreme => None,
        Less => Some((LessOrEqual, number - 1)),
        Below => Some((BelowOrEqual, number - 1)),
        Greater => Some((GreaterOrEqual, number + 1)),
        Above => Some((AboveOrEqual, number + 1)),
        _ => None,
    };
    let forms = |(condition, number): (Condition, i64)| [(Cmp, number, condition), (Cmn, -number, condition)];
    [(condition, number)]
        .into_iter()
        .chain(neighbour)
        .flat_map(forms)
        .find(|&(_, number, _)| is_encodable(function, number))
}

impl Selector<'_, Arm> {
    /// Sets the flags, and says how they show that `value` is not zero.
    pub(super) fn flags(&mut self, value: Value) -> Flags {
        match self.op(value) {
            Op::Compare(condition, left, right) if self.is_near(value) => self.compare(condition, left, right),
            _ if let Some(ordering) = self.as_ordering(value) => self.compare_pairs(ordering),
            _ => self.test_both(value).unwrap_or_else(|| self.test_bits(value)),
        }
    }

    fn make(
        &mut self,
        Comparison(mnemonic, first, [second, word, count], flags): Comparison,
        when: Option<Flags>,
    ) -> Flags {
        self.emit(mnemonic, &[first, second, word, count, when.map_or(Operand::None, Operand::When)]);
        flags
    }

    fn test_bits(&mut self, value: Value) -> Flags {
        let ty = self.ty(value);
        let comparison = match self.private_binary(value, Binary::And) {
            Some((left, right))
                if let Some(mask) = self
                    .integer(right)
                    .map(|mask| ty.unsigned(mask) as i64)
                    .filter(|&mask| is_encodable(self.function, mask)) =>
            {
                Comparison(Tst, read(self.register(left)), alone(bits(mask)), Flags::Ne)
            }
            Some((left, right)) if ty == Type::I32 && self.low_mask(right).is_none() => {
                let (left, right) = if self.are_better_swapped(left, right) { (right, left) } else { (left, right) };
                Comparison(Tst, read(self.register(left)), self.last_operand(right), Flags::Ne)
            }
            _ => Comparison(Cmp, read(self.extended(value, false)), alone(Number(0)), Flags::Ne),
        };
        self.make(comparison, None)
    }

    /// Two like comparisons that are joined by "and" or "or". The second is made only if the first has not settled it.
    fn test_both(&mut self, value: Value) -> Option<Flags> {
        let ([first, second], is_either) = self.joined_tests(value)?;
        let [first, second] = [first, second].map(|test| match self.foldable(test) {
            Op::Compare(condition, left, right) if !condition.is_float() => Some((condition, left, right)),
            _ => None,
        });
        let [first, second] = [first?, second?].map(|(condition, left, right)| self.comparison(condition, left, right));
        let (goes_on, holds) = (if is_either { first.3.inverse() } else { first.3 }, second.3);
        if first.3 == holds {
            self.make(first, None);
            return Some(self.make(second, Some(goes_on)));
        }
        // Otherwise the first leaves its answer in a register, and the second may change that.
        let answer = self.temporary(Type::I32);
        self.set_number(answer, (!is_either).into());
        for comparison in [first, second] {
            let flags = self.make(comparison, None);
            let settles = if is_either { flags } else { flags.inverse() };
            self.apply_when(settles, answer, Formula::of(Mov, Operand::None, alone(Number(is_either.into()))));
        }
        Some(self.make(Comparison(Cmp, read(answer), alone(Number(0)), Flags::Ne), None))
    }

    fn compare(&mut self, condition: Condition, left: Value, right: Value) -> Flags {
        match (condition, self.integer(right)) {
            (Condition::NotEqual, Some(0)) => self.flags(left),
            (Condition::Equal, Some(0)) => self.flags(left).inverse(),
            (Condition::Equal | Condition::NotEqual, Some(number))
                if let Some(difference) = self.known_difference(left, number) =>
            {
                self.test_bits(difference);
                flag_condition(condition)
            }
            _ if condition.is_float() => {
                let mnemonics =
                    [[VcmpeF32, VcmpeF64], [VcmpF32, VcmpF64]].map(|pair| by_precision(self.ty(left), pair));
                self.set_float_flags(mnemonics, condition, [left, right]);
                self.emit(Vmrs, &[Operand::Word(Word::ApsrNzcv), Operand::Word(Word::Fpscr)]);
                flag_condition(condition)
            }
            _ => {
                let comparison = self.comparison(condition, left, right);
                self.make(comparison, None)
            }
        }
    }

    fn comparison(&mut self, condition: Condition, left: Value, right: Value) -> Comparison {
        let (ty, signed) = (self.ty(left), (Condition::Less..=Condition::LessOrEqual).contains(&condition));
        let (condition, left, right) = if self.are_better_swapped(left, right) {
            (condition.swapped(), right, left)
        } else {
            (condition, left, right)
        };
        let first = read(self.extended(left, signed));
        let number = self.integer(right).map(|number| extended_number(ty, number, signed || ty == Type::I32));
        match (condition, number) {
            (Condition::Less, Some(0)) => Comparison(Cmp, first, alone(Number(0)), Flags::Mi),
            (Condition::Greater, Some(-1)) => Comparison(Cmp, first, alone(Number(0)), Flags::Pl),
            (_, Some(number))
                if let Some((mnemonic, number, condition)) = with_number(self.function, condition, number) =>
            {
                Comparison(mnemonic, first, alone(bits(number)), flag_condition(condition))
            }
            _ if ty < Type::I32 => {
                Comparison(Cmp, first, alone(read(self.extended(right, signed))), flag_condition(condition))
            }
            _ => Comparison(Cmp, first, self.shifted_register(right), flag_condition(condition)),
        }
    }

    /// A comparison as 1 or 0.
    pub(super) fn truth(&mut self, value: Value) {
        let result = self.result(value);
        let (source, count) = match self.op(value) {
            Op::Compare(Condition::Less, left, right) if self.integer(right) == Some(0) => {
                (self.extended(left, true), 31)
            }
            Op::Compare(Condition::Equal, left, right)
                if self.integer(right) == Some(0) && self.as_ordering(left).is_none() =>
            {
                let source = read(self.extended(left, false));
                (self.compute(Clz, Type::I32, &[source]), 5)
            }
            _ => {
                let flags = self.flags(value);
                self.set_number(result, 0);
                return self.apply_when(flags, result, Formula::of(Mov, Operand::None, alone(Number(1))));
            }
        };
        self.compute_into(Lsr, result, Type::I32, &[read(source), Number(count)]);
    }

    /// Whether one conditional instruction can compute the value.
    fn can_be_conditional(&self, value: Value) -> bool {
        match self.op(value) {
            Op::Constant(number) => is_encodable(self.function, number) || is_encodable(self.function, !number),
            _ if !self.is_private(value) => false,
            Op::Binary { operator, left, right, .. } => {
                let is_test = |operand| matches!(self.op(operand), Op::Compare(..));
                let is_long = operator.is_division()
                    || matches!(operator, Binary::SignedMultiplyHigh | Binary::UnsignedMultiplyHigh);
                !is_long && !is_test(left) && !is_test(right)
            }
            op => matches!(op, Op::Unary(Unary::Negate | Unary::Not, _)),
        }
    }

    fn conditional_formula(&mut self, value: Value) -> Formula {
        match (self.op(value), self.can_be_conditional(value)) {
            (Op::Constant(number), true) if is_encodable(self.function, number) => {
                Formula::of(Mov, Operand::None, alone(bits(number)))
            }
            (Op::Constant(number), true) => Formula::of(Mvn, Operand::None, alone(bits(!number))),
            (Op::Binary { operator, left, right, .. }, true) => self.formula(operator, left, right),
            (Op::Unary(operator, operand), true) => self.unary_formula(operator, operand),
            _ => Formula::of(Mov, Operand::None, alone(read(self.register(value)))),
        }
    }

    /// The result starts as one value, and a conditional instruction computes the other.
    pub(super) fn choose(&mut self, value: Value, condition: Value, then: Value, otherwise: Value) {
        let rank = |value| match self.op(value) {
            _ if self.can_be_conditional(value) => 3,
            _ if self.is_wanted(value) => 2,
            op => u8::from(op != Op::Parameter),
        };
        let is_turned = rank(otherwise) > rank(then);
        let (first, second) = if is_turned { (then, otherwise) } else { (otherwise, then) };
        let (result, formula) = (self.result(value), self.conditional_formula(second));
        let flags = self.flags(condition);
        self.copy_value(result, first);
        self.apply_when(if is_turned { flags.inverse() } else { flags }, result, formula);
    }
}
