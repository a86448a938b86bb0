//! The instructions that work on integers of two words.

use crate::double_word::{Carry, Funnel, Ordering, Term};
use crate::register::Register;
use crate::select::Selector;
use crate::x86::X86;
use crate::x86::condition::Flags;
use crate::x86::operation::Operand::{self, Immediate, Read, Update};
use ir::Type;
use isa::x86::Mnemonic;

impl<const BITS: u32> Selector<'_, X86<BITS>> {
    /// All operands are made ready first, since making a zero changes the flags.
    pub(super) fn add_with_carry(&mut self, result: Register, ty: Type, carry: Carry) {
        let (plain, carrying) =
            if carry.is_borrow { (Mnemonic::Sub, Mnemonic::Sbb) } else { (Mnemonic::Add, Mnemonic::Adc) };
        let (kept, added) = match carry.high {
            (left, Some(right)) if !carry.is_borrow && self.goes_round(right) => (right, Some(left)),
            as_given => as_given,
        };
        let high = added.map_or(Immediate(0), |right| self.any_operand(right));
        self.copy_value(result, kept);
        match carry.low {
            Some((low, left, right)) => {
                let (left, right) = if carry.is_borrow { (left, right) } else { self.in_best_order(left, right) };
                let source = self.any_operand(right);
                self.copy_value(low, left);
                self.emit_pair(plain, Update(low, ty), source);
            }
            None => self.compare_terms(carry.below),
        }
        self.emit_pair(carrying, Update(result, ty), high);
    }

    pub(super) fn compare_pairs(&mut self, Ordering { low, high, is_signed }: Ordering) -> Flags {
        let (difference, taken) = (self.temporary(Self::WORD), self.term(high.1));
        let minuend = self.term_in_register(high.0);
        self.copy(Self::WORD, difference, minuend);
        self.compare_terms(low);
        self.emit_pair(Mnemonic::Sbb, Update(difference, Self::WORD), taken);
        if is_signed { Flags::Less } else { Flags::Below }
    }

    fn compare_terms(&mut self, (left, right): (Term, Term)) {
        let (left, right) = (self.term_in_register(left), self.term(right));
        self.emit_pair(Mnemonic::Cmp, Read(left, Self::WORD), right);
    }

    fn term(&mut self, term: Term) -> Operand {
        match term {
            Term::Value(value) => self.register_or_memory(value),
            Term::Number(number) => Immediate(number),
        }
    }

    /// The word that is overwritten should be the one that is not needed again.
    pub(super) fn shift_pair(&mut self, result: Register, Funnel { high, low, count }: Funnel) {
        let (mnemonic, kept, entering, count) = match self.is_wanted(high) {
            true => (Mnemonic::Shrd, low, high, BITS - count),
            false => (Mnemonic::Shld, high, low, count),
        };
        let entering = self.read(entering);
        self.copy_value(result, kept);
        self.emit(mnemonic, [Update(result, Self::WORD), entering, Immediate(count as i32)]);
    }
}
