//! Integer arithmetic.

use super::operand::{Last, alone, bits};
use super::{read, write};
use crate::arm::{Arm, is_addable, is_encodable, is_thumb};
use crate::load_store::Integers;
use crate::load_store::arm_family::Modified;
use crate::load_store::operation::Operand::{self, Number};
use crate::register::Register;
use crate::select::Selector;
use ir::{Binary, Type, Unary, Value};
use isa::arm::Mnemonic::{self, *};
use isa::risc::{Condition, Word};
use target::Cpu;

/// One instruction, without its destination.
pub struct Formula(pub Mnemonic, pub [Operand; 4]);

impl Formula {
    pub fn of(mnemonic: Mnemonic, first: Operand, [second, word, count]: Last) -> Formula {
        Formula(mnemonic, [first, second, word, count])
    }
}

/// The instruction and the shift by which `x << shift` and `x` make this multiple of `x`.
pub fn by_shifting(factor: i64) -> Option<(Mnemonic, i64)> {
    let mut ways = [(Add, factor - 1), (Rsb, factor + 1), (Sub, 1 - factor)].into_iter();
    let (mnemonic, power) = ways.find(|&(_, power)| (2..1 << 31).contains(&power) && power.count_ones() == 1)?;
    Some((mnemonic, power.ilog2().into()))
}

impl Integers<Self> for Arm {
    fn integer_binary(selector: &mut Selector<Self>, value: Value, operator: Binary, left: Value, right: Value) {
        let result = selector.result(value);
        match operator {
            Binary::Add | Binary::Subtract if let Some(carry) = selector.carry_into(operator, left, right) => {
                selector.add_with_carry(result, carry)
            }
            Binary::Add if let Some((rest, test)) = selector.counted(left, right).or(selector.counted(right, left)) => {
                selector.copy_value(result, rest);
                let condition = selector.flags(test);
                selector.apply_when(condition, result, Formula::of(Add, read(result), alone(Number(1))));
            }
            Binary::SignedMultiplyHigh | Binary::UnsignedMultiplyHigh => {
                selector.multiply_long(result, operator, left, right)
            }
            _ if operator.is_division() => selector.divide(result, operator, left, right),
            _ => {
                let formula = selector.formula(operator, left, right);
                selector.apply(result, formula);
            }
        }
    }

    fn integer_unary(selector: &mut Selector<Self>, value: Value, operator: Unary, operand: Value) {
        let (result, formula) = (selector.result(value), selector.unary_formula(operator, operand));
        selector.apply(result, formula);
    }
}

impl Selector<'_, Arm> {
    pub(super) fn apply(&mut self, result: Register, Formula(mnemonic, sources): Formula) {
        self.compute_into(mnemonic, result, Type::I32, &sources);
    }

    /// Unless the condition holds, the register keeps what it has.
    pub(super) fn apply_when(&mut self, condition: Condition, result: Register, formula: Formula) {
        let Formula(mnemonic, [first, second, third, fourth]) = formula;
        self.emit(
            mnemonic,
            &[Operand::Update(result, Type::I32), first, second, third, fourth, Operand::When(condition)],
        );
    }

    /// For a sum of a count and a comparison, those two.
    fn counted(&self, rest: Value, test: Value) -> Option<(Value, Value)> {
        (matches!(self.op(test), ir::Op::Compare(..)) && self.is_private(test)).then_some((rest, test))
    }

    /// For all but divisions and high multiplications. Making its operands ready leaves the flags alone.
    pub(super) fn formula(&mut self, operator: Binary, left: Value, right: Value) -> Formula {
        let (left, right) = if operator.is_commutative() && self.are_better_swapped(left, right) {
            (right, left)
        } else {
            (left, right)
        };
        match operator {
            Binary::Add => self.add(left, right),
            Binary::Subtract => self.subtract(left, right),
            Binary::Multiply => self.multiply(left, right),
            Binary::And => self.and(left, right),
            Binary::Or
                if is_thumb(self.function)
                    && let Some(formula) = self.with_complement(Orn, left, right) =>
            {
                formula
            }
            Binary::Or => self.ordinary(Orr, left, right),
            Binary::Xor => self.ordinary(Eor, left, right),
            Binary::RotateLeft => self.rotate(left, right),
            _ => self.shift(operator, left, right),
        }
    }

    fn ordinary(&mut self, mnemonic: Mnemonic, left: Value, right: Value) -> Formula {
        Formula::of(mnemonic, read(self.register(left)), self.last_operand(right))
    }

    fn with_numbers<const N: usize>(&mut self, mnemonic: Mnemonic, source: Value, numbers: [i64; N]) -> Formula {
        let number = |index: usize| numbers.get(index).map_or(Operand::None, |&number| bits(number));
        Formula(mnemonic, [read(self.register(source)), number(0), number(1), Operand::None])
    }

    /// A product that has no better way to be made, and so can be part of a sum or a difference.
    fn accumulate(&mut self, mnemonic: Mnemonic, rest: Value, product: Value) -> Option<Formula> {
        let (left, right) = self.private_binary(product, Binary::Multiply)?;
        if self.integer(right).and_then(by_shifting).is_some() || self.integer(rest).is_some() {
            return None;
        }
        let [left, right, rest] = [left, right, rest].map(|value| read(self.register(value)));
        Some(Formula(mnemonic, [left, right, rest, Operand::None]))
    }

    fn add(&mut self, left: Value, right: Value) -> Formula {
        let negated = |one, other| self.private_unary(other, Unary::Negate).map(|taken| (one, taken));
        match self.integer(right).filter(|&number| is_addable(self.function, number)) {
            Some(number)
                if is_encodable(self.function, number) && number >= 0
                    || (0..4096).contains(&number) && is_thumb(self.function) =>
            {
                self.with_numbers(Add, left, [number])
            }
            Some(number)
                if is_encodable(self.function, -number) || (-4095..0).contains(&number) && is_thumb(self.function) =>
            {
                self.with_numbers(Sub, left, [-number])
            }
            _ if let Some((from, taken)) = negated(left, right).or(negated(right, left)) => self.subtract(from, taken),
            _ => self
                .accumulate(Mla, left, right)
                .or_else(|| self.accumulate(Mla, right, left))
                .unwrap_or_else(|| self.ordinary(Add, left, right)),
        }
    }

    fn subtract(&mut self, left: Value, right: Value) -> Formula {
        self.accumulate(Mls, left, right).unwrap_or_else(|| match self.are_better_swapped(left, right) {
            true => self.ordinary(Rsb, right, left),
            false => self.ordinary(Sub, left, right),
        })
    }

    fn multiply(&mut self, left: Value, right: Value) -> Formula {
        let source = read(self.register(left));
        match self.integer(right).and_then(by_shifting) {
            Some((mnemonic, shift)) => Formula(mnemonic, [source, source, Operand::Word(Word::Lsl), Number(shift)]),
            None => Formula::of(Mul, source, alone(read(self.register(right)))),
        }
    }

    fn and(&mut self, left: Value, right: Value) -> Formula {
        let field = self.shifted(left).filter(|shift| matches!(shift.word, Word::Lsr | Word::Asr));
        match (self.low_mask(right), field) {
            (Some(width), Some(Modified { source, amount: start, .. })) if start + width <= 32 => {
                self.with_numbers(Ubfx, source, [start, width])
            }
            (Some(8), _) => self.with_numbers(Uxtb, left, []),
            (Some(16), _) => self.with_numbers(Uxth, left, []),
            (Some(width @ 9..), _) => self.with_numbers(Ubfx, left, [0, width]),
            _ => self.with_complement(Bic, left, right).unwrap_or_else(|| self.ordinary(And, left, right)),
        }
    }

    /// `bic` and `orn` complement their last operand.
    fn with_complement(&mut self, mnemonic: Mnemonic, left: Value, right: Value) -> Option<Formula> {
        if let Some(number) = self.integer(right) {
            let is_better = !is_encodable(self.function, number) && is_encodable(self.function, !number);
            return is_better.then(|| self.with_numbers(mnemonic, left, [!number]));
        }
        let complemented = |one, other| self.private_unary(other, Unary::Not).map(|source| (one, source));
        let (left, right) = complemented(left, right).or(complemented(right, left))?;
        Some(self.ordinary(mnemonic, left, right))
    }

    /// A count in a register is read from its lowest byte alone.
    fn shift(&mut self, operator: Binary, left: Value, count: Value) -> Formula {
        let (signed, width) = (operator == Binary::SignedShiftRight, i64::from(self.ty(left).bits()));
        let (mnemonic, extract) = if signed { (Asr, Sbfx) } else { (Lsr, Ubfx) };
        match (operator, self.integer(count).map(|count| count & 31)) {
            (_, Some(0)) => self.with_numbers(Mov, left, []),
            (Binary::ShiftLeft, Some(count)) => self.with_numbers(Lsl, left, [count]),
            (Binary::ShiftLeft, None) => Formula::of(Lsl, read(self.register(left)), alone(read(self.register(count)))),
            (_, Some(count)) if count < width => match self.private_with(left, Binary::ShiftLeft) {
                Some((source, up)) if (0..=count).contains(&up) => {
                    self.with_numbers(extract, source, [count - up, width - count])
                }
                _ if width < 32 => self.with_numbers(extract, left, [count, width - count]),
                _ => self.with_numbers(mnemonic, left, [count]),
            },
            _ => Formula::of(mnemonic, read(self.extended(left, signed)), alone(read(self.register(count)))),
        }
    }

    fn rotate(&mut self, left: Value, count: Value) -> Formula {
        let source = self.repeated(Orr, left);
        match self.integer(count).map(|count| count.wrapping_neg() & 31) {
            Some(0) => Formula::of(Mov, read(source), alone(Operand::None)),
            Some(count) => Formula::of(Ror, read(source), alone(Number(count))),
            None => {
                let count = read(self.register(count));
                Formula::of(Ror, read(source), alone(read(self.compute(Rsb, Type::I32, &[count, Number(0)]))))
            }
        }
    }

    fn multiply_long(&mut self, high: Register, operator: Binary, left: Value, right: Value) {
        let low = self.take_partner(Binary::Multiply, left, right).unwrap_or_else(|| self.temporary(Type::I32));
        let [left, right] = [left, right].map(|value| read(self.register(value)));
        self.emit(
            if operator == Binary::SignedMultiplyHigh { Smull } else { Umull },
            &[write(low), write(high), left, right],
        );
    }

    /// Without the instruction, the run-time library leaves the quotient in r0 and the remainder in r1.
    fn divide(&mut self, result: Register, operator: Binary, left: Value, right: Value) {
        let (mnemonic, operators, names) = match operator {
            Binary::SignedDivide | Binary::SignedRemainder => {
                (Sdiv, [Binary::SignedDivide, Binary::SignedRemainder], ["__aeabi_idiv", "__aeabi_idivmod"])
            }
            _ => (Udiv, [Binary::UnsignedDivide, Binary::UnsignedRemainder], ["__aeabi_uidiv", "__aeabi_uidivmod"]),
        };
        let [quotient, remainder] =
            operators.map(|own| if own == operator { Some(result) } else { self.take_partner(own, left, right) });
        let [left, right] = [left, right].map(|value| self.register(value));
        if self.function.traits.cpu.includes(Cpu::DIVIDE) {
            let quotient = quotient.unwrap_or_else(|| self.temporary(Type::I32));
            self.emit(mnemonic, &[write(quotient), read(left), read(right)]);
            return remainder
                .into_iter()
                .for_each(|remainder| self.emit(Mls, &[write(remainder), read(quotient), read(right), read(left)]));
        }
        self.call_support(names[usize::from(remainder.is_some())], &[left, right]);
        for (wanted, number) in [quotient, remainder].into_iter().zip(0..) {
            wanted.into_iter().for_each(|wanted| self.copy(Type::I32, wanted, Register(number)));
        }
    }

    pub(super) fn unary_formula(&mut self, operator: Unary, operand: Value) -> Formula {
        match operator {
            Unary::Negate => self.with_numbers(Rsb, operand, [0]),
            Unary::Not => Formula::of(Mvn, Operand::None, self.shifted_register(operand)),
            Unary::ByteSwap => self.with_numbers(if self.ty(operand) == Type::I16 { Rev16 } else { Rev }, operand, []),
            Unary::LeadingZeros => self.with_numbers(Clz, operand, []),
            _ => {
                let source = read(self.register(operand));
                Formula::of(Clz, read(self.compute(Rbit, Type::I32, &[source])), alone(Operand::None))
            }
        }
    }
}
