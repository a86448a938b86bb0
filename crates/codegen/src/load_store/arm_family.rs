//! What AArch64 took over from ARM: the flags, the shifter before an instruction's last operand, and the way that
//! atomic orders are kept.

use super::LoadStore;
use super::operation::Operand;
use crate::register::Register;
use crate::select::Selector;
use ir::{Binary, Condition, Op, Order, Type, Value};
use isa::risc::{self, MnemonicId, Word};

/// What the flags show after a comparison. An unordered result sets C and V.
pub fn flag_condition(condition: Condition) -> risc::Condition {
    use Condition::*;
    use risc::Condition::*;
    match condition {
        Equal | FloatEqual => Eq,
        NotEqual | FloatNotEqual => Ne,
        Less => Lt,
        GreaterOrEqual => Ge,
        Greater => Gt,
        LessOrEqual => Le,
        Below => Cc,
        AboveOrEqual => Cs,
        Above | FloatNotAtMost => Hi,
        BelowOrEqual | FloatAtMost => Ls,
        FloatLess => Mi,
        FloatNotLess => Pl,
        Unordered => Vs,
        Ordered => Vc,
    }
}

pub fn acquires(order: Order) -> bool {
    !matches!(order, Order::Relaxed | Order::Release)
}

pub fn releases(order: Order) -> bool {
    order >= Order::Release
}

/// The instruction for bytes, for halfwords, or for anything wider.
pub fn by_size<Mnemonic: Copy>(ty: Type, mnemonics: [Mnemonic; 3]) -> Mnemonic {
    mnemonics[(ty as usize).min(2)]
}

/// A value that is another one, changed as a word such as `lsl` or `sxtw` says.
#[derive(Clone, Copy)]
pub struct Modified {
    pub source: Value,
    pub word: Word,
    pub amount: i64,
}

impl Modified {
    pub fn is_extension(self) -> bool {
        !matches!(self.word, Word::Lsl | Word::Lsr | Word::Asr | Word::Ror)
    }
}

impl<M: LoadStore> Selector<'_, M> {
    /// A shift that an instruction can do for itself, at no cost. A narrow value has nothing reliable above it to shift
    /// in from the left.
    pub fn shifted(&self, value: Value) -> Option<Modified> {
        let Op::Binary { operator, left: source, right, .. } = self.foldable(value) else { return None };
        let (ty, bits) = (self.ty(value), i64::from(self.ty(value).bits()));
        let amount = self.integer(right).filter(|amount| (1..bits).contains(amount))?;
        let (word, amount) = match operator {
            Binary::ShiftLeft => (Word::Lsl, amount),
            _ if ty < Type::I32 => return None,
            Binary::UnsignedShiftRight => (Word::Lsr, amount),
            Binary::SignedShiftRight => (Word::Asr, amount),
            Binary::RotateLeft => (Word::Ror, bits - amount),
            _ => return None,
        };
        Some(Modified { source, word, amount })
    }

    /// A register to rotate in the value's stead. In it, a narrow value is repeated until it fills 32 bits.
    pub fn repeated(&mut self, or: impl Into<MnemonicId> + Copy, value: Value) -> Register {
        let bits = self.ty(value).bits();
        let once = if bits < 32 { self.extended(value, false) } else { self.register(value) };
        [8, 16].into_iter().filter(|&width| width >= bits).fold(once, |half, width| {
            let half = Operand::Read(half, Type::I32);
            self.compute(or, Type::I32, &[half, half, Operand::Word(Word::Lsl), Operand::Number(width.into())])
        })
    }

    /// The two sides of an "and" or an "or" that has no other user, and whether it is an "or".
    pub fn joined_tests(&self, value: Value) -> Option<([Value; 2], bool)> {
        let joined =
            |operator| self.private_binary(value, operator).map(|sides| (sides.into(), operator == Binary::Or));
        joined(Binary::Or).or_else(|| joined(Binary::And))
    }

    /// Takes the instruction that raises the invalid exception on any NaN, as an ordering must, and the quiet one for
    /// an equality.
    pub fn set_float_flags(
        &mut self,
        [signalling, quiet]: [M::Mnemonic; 2],
        condition: Condition,
        [left, right]: [Value; 2],
    ) {
        let signals = (Condition::FloatLess..=Condition::FloatNotAtMost).contains(&condition);
        let is_zero = self.function.constant(right) == Some(0);
        let operands = [self.read(left), if is_zero { Operand::Number(0) } else { self.read(right) }];
        self.emit(if signals { signalling } else { quiet }, &operands);
    }
}
