//! The last operand of an instruction, which can be an immediate, or a register that is extended and shifted on its way in.

use super::widened;
use crate::aarch64::Aarch64;
use crate::load_store::arm_family::Modified;
use crate::load_store::operation::{Address, Mode, Operand};
use crate::select::Selector;
use ir::{Binary, Op, Type, Value};
use isa::aarch64::is_logical_immediate;
use isa::risc::Word;

/// Either it or its negation is twelve bits, perhaps shifted by twelve.
pub fn is_arithmetic_immediate(number: i64) -> bool {
    let magnitude = number.unsigned_abs();
    magnitude < 1 << 12 || magnitude & !0xff_f000 == 0
}

/// The number as a logical instruction takes it, if it is a repeated run of ones.
pub fn logical_immediate(ty: Type, number: i64) -> Option<i64> {
    Some(ty.unsigned(number) as i64).filter(|&mask| is_logical_immediate(mask, widened(ty).bits()))
}

impl Selector<'_, Aarch64> {
    fn extension(&self, value: Value) -> Option<Modified> {
        let (source, ty, signed) = match self.foldable(value) {
            Op::Binary { operator: Binary::And, left, right, .. } => {
                let bits = self.low_mask(right).filter(|bits| [8, 16, 32].contains(bits))?;
                (left, Type::integer(bits as u32 / 8), false)
            }
            _ => self.costly_extension(value).map(|(narrow, signed)| (narrow, self.ty(narrow), signed))?,
        };
        let words = if signed { [Word::Sxtb, Word::Sxth, Word::Sxtw] } else { [Word::Uxtb, Word::Uxth, Word::Uxtw] };
        Some(Modified { source, word: words[ty as usize], amount: 0 })
    }

    /// What an addition, a subtraction or a comparison can do to its last operand.
    pub(super) fn scaled(&self, value: Value) -> Option<Modified> {
        let Some(shift) = self.shifted(value).filter(|shift| shift.word != Word::Ror) else {
            return self.extension(value);
        };
        let extension = self.extension(shift.source).filter(|_| shift.word == Word::Lsl && shift.amount <= 4);
        Some(extension.map_or(shift, |extension| Modified { amount: shift.amount, ..extension }))
    }

    /// The operands that spell `value` in an instruction on a `ty`.
    pub(super) fn last_operand(&mut self, value: Value, modified: Option<Modified>, ty: Type) -> [Operand; 3] {
        let Some(modified @ Modified { source, word, amount }) = modified else {
            return [Operand::Read(self.register(value), ty), Operand::None, Operand::None];
        };
        let register = Operand::Read(self.register(source), if modified.is_extension() { Type::I32 } else { ty });
        [register, Operand::Word(word), if amount == 0 { Operand::None } else { Operand::Number(amount) }]
    }

    /// An index may be extended from 32 bits, and scaled by the size of what is accessed.
    pub(super) fn indexed(&mut self, left: Value, right: Value, ty: Type) -> Option<Address> {
        let as_index = |value| {
            let fits = |Modified { word, amount, .. }: &Modified| {
                matches!(word, Word::Lsl | Word::Sxtw | Word::Uxtw)
                    && (*amount == 0 || 1 << amount == u64::from(ty.size()))
            };
            self.scaled(value).filter(fits)
        };
        let (base, index, modified) = match (as_index(left), as_index(right)) {
            (modified @ Some(_), None) => (right, left, modified),
            (None, None) if [left, right].iter().any(|&term| self.scaled(term).is_some()) => return None,
            (_, modified) => (left, right, modified),
        };
        let Modified { source, word, amount } =
            modified.unwrap_or(Modified { source: index, word: Word::Lsl, amount: 0 });
        let mode = Mode::Indexed(if word == Word::Lsl { Type::I64 } else { Type::I32 }, word, amount as u8);
        let base = self.register(base);
        Some(Address { index: self.register(source), mode, ..Address::based(base, 0) })
    }
}
