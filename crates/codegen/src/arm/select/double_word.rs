//! The instructions that work on integers of two words. After a subtraction, the carry flag is clear if it borrowed.

use super::integer::Formula;
use super::operand::{Last, alone, bits};
use super::read;
use crate::arm::{Arm, is_encodable};
use crate::double_word::{Carry, Ordering, Term};
use crate::load_store::operation::Operand::Number;
use crate::register::Register;
use crate::select::Selector;
use ir::Type;
use isa::arm::Mnemonic::*;
use isa::risc::Condition;

impl Selector<'_, Arm> {
    pub(super) fn add_with_carry(&mut self, result: Register, Carry { is_borrow, high, below, low }: Carry) {
        let (first, last) =
            (read(self.register(high.0)), high.1.map_or(alone(Number(0)), |right| self.last_operand(right)));
        match low {
            Some((low, left, right)) => {
                let (left, right) =
                    if !is_borrow && self.are_better_swapped(left, right) { (right, left) } else { (left, right) };
                let formula = Formula::of(
                    if is_borrow { Subs } else { Adds },
                    read(self.register(left)),
                    self.last_operand(right),
                );
                self.apply(low, formula);
            }
            None => self.compare_terms(below),
        }
        if low.is_some() || is_borrow {
            return self.apply(result, Formula::of(if is_borrow { Sbc } else { Adc }, first, last));
        }
        match high.1 {
            Some(_) => self.apply(result, Formula::of(Add, first, last)),
            None => self.copy_value(result, high.0),
        }
        self.apply_when(Condition::Cc, result, Formula::of(Add, read(result), alone(Number(1))));
    }

    pub(super) fn compare_pairs(&mut self, Ordering { low, high, is_signed }: Ordering) -> Condition {
        let (difference, formula) =
            (self.temporary(Type::I32), Formula::of(Sbcs, read(self.term_in_register(high.0)), self.term(high.1)));
        self.compare_terms(low);
        self.apply(difference, formula);
        if is_signed { Condition::Lt } else { Condition::Cc }
    }

    fn compare_terms(&mut self, (left, right): (Term, Term)) {
        let (left, [right, word, count]) = (self.term_in_register(left), self.term(right));
        self.emit(Cmp, &[read(left), right, word, count]);
    }

    fn term(&mut self, term: Term) -> Last {
        match term {
            Term::Value(value) => self.shifted_register(value),
            Term::Number(number) if is_encodable(self.function, number.into()) => alone(bits(number.into())),
            Term::Number(_) => alone(read(self.term_in_register(term))),
        }
    }
}
