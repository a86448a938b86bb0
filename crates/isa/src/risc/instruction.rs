//! An instruction as a programmer writes it, and the means to build one from a tuple:
//! `Instruction::new(Stp, (x(29), x(30), Brackets((SP, -16)), WriteBack))`.

use super::row::{KIND_BITS, Kind, MOST_OPERANDS};
use super::table::Word;
use crate::{Modifier, Symbol, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Instruction {
    pub mnemonic: MnemonicId,
    pub condition: Option<Condition>,
    pub width: Width,
    /// A label that is subtracted from the operand that has a symbol.
    pub minus: Option<Symbol>,
    count: u8,
    shape: u64,
    operands: [Operand; MOST_OPERANDS],
}

/// A `Mnemonic` of whichever architecture is meant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MnemonicId(pub u16);

/// What Thumb's suffixes `.n` and `.w` ask for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Width {
    Any,
    Narrow,
    Wide,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Operand {
    pub kind: Kind,
    pub modifier: Modifier,
    pub symbol: Option<Symbol>,
    pub number: i64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Register {
    pub kind: Kind,
    pub number: u16,
}

/// The conditions of ARM and AArch64, in the order of their encodings.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Condition {
    Eq,
    Ne,
    /// Unsigned higher or same.
    Cs,
    /// Unsigned lower.
    Cc,
    Mi,
    Pl,
    Vs,
    Vc,
    Hi,
    Ls,
    Ge,
    Lt,
    Gt,
    Le,
    Al,
    Nv,
}

#[rustfmt::skip]
const CONDITIONS: [(Condition, Word); 16] = [
    (Condition::Eq, Word::Eq), (Condition::Ne, Word::Ne), (Condition::Cs, Word::Cs), (Condition::Cc, Word::Cc),
    (Condition::Mi, Word::Mi), (Condition::Pl, Word::Pl), (Condition::Vs, Word::Vs), (Condition::Vc, Word::Vc),
    (Condition::Hi, Word::Hi), (Condition::Ls, Word::Ls), (Condition::Ge, Word::Ge), (Condition::Lt, Word::Lt),
    (Condition::Gt, Word::Gt), (Condition::Le, Word::Le), (Condition::Al, Word::Al), (Condition::Nv, Word::Nv),
];

impl Condition {
    /// From the low four bits of `number`.
    #[inline]
    pub fn numbered(number: u32) -> Condition {
        CONDITIONS[number as usize % 16].0
    }

    pub fn named(name: &[u8]) -> Option<Condition> {
        match name {
            b"hs" => Some(Condition::Cs),
            b"lo" => Some(Condition::Cc),
            _ => CONDITIONS.iter().map(|row| row.0).find(|condition| condition.name().as_bytes() == name),
        }
    }

    pub fn name(self) -> &'static str {
        Word::name(CONDITIONS[self as usize].1 as i64)
    }

    /// The condition that holds just when this one does not.
    #[inline]
    pub fn inverse(self) -> Condition {
        Condition::numbered(self as u32 ^ 1)
    }
}

impl Register {
    #[inline]
    pub const fn new(kind: Kind, number: u8) -> Register {
        Register { kind, number: number as u16 }
    }
}

impl Operand {
    #[inline]
    pub const fn new(kind: Kind, number: i64) -> Operand {
        Operand { kind, modifier: Modifier::None, symbol: None, number }
    }

    #[inline]
    pub fn value(self) -> Value {
        Value { symbol: self.symbol, modifier: self.modifier, addend: self.number }
    }

    #[inline]
    pub fn register(self) -> Register {
        Register { kind: self.kind, number: self.number as u16 }
    }

    /// Whether this is a keyword that is followed by its amount, with no comma.
    pub fn is_shift(self) -> bool {
        use Word::*;
        let shifts = [Lsl, Lsr, Asr, Ror, Msl, Uxtb, Uxth, Uxtw, Uxtx, Sxtb, Sxth, Sxtw, Sxtx];
        self.kind == Kind::Word && shifts.iter().any(|&shift| shift as i64 == self.number)
    }
}

impl Instruction {
    #[inline]
    pub fn new(mnemonic: impl Into<MnemonicId>, operands: impl Operands) -> Instruction {
        let (mnemonic, empty) = (mnemonic.into(), [Operand::default(); MOST_OPERANDS]);
        let (condition, minus, count, shape) = Default::default();
        Instruction { mnemonic, condition, width: Width::Any, minus, count, shape, operands: empty }.with(operands)
    }

    #[inline]
    pub fn with(mut self, operands: impl Operands) -> Instruction {
        operands.add_to(&mut self);
        self
    }

    #[inline]
    pub fn when(self, condition: Condition) -> Instruction {
        Instruction { condition: Some(condition), ..self }
    }

    #[inline]
    pub fn wide(self) -> Instruction {
        Instruction { width: Width::Wide, ..self }
    }

    #[inline]
    pub fn minus(self, label: Symbol) -> Instruction {
        Instruction { minus: Some(label), ..self }
    }

    /// The same mnemonic, condition and width, with other operands.
    pub fn replacing(&self, operands: impl Operands) -> Instruction {
        Instruction { count: 0, shape: 0, ..*self }.with(operands)
    }

    #[inline]
    pub fn is(&self, mnemonic: impl Into<MnemonicId>) -> bool {
        self.mnemonic == mnemonic.into()
    }

    #[inline]
    pub fn operands(&self) -> &[Operand] {
        &self.operands[..self.count.into()]
    }

    #[inline]
    pub(super) fn shape(&self) -> u64 {
        self.shape
    }
}

/// What can stand among an instruction's operands.
pub trait Operands {
    fn add_to(self, instruction: &mut Instruction);
}

/// `[x1, #8]`, or on RISC-V `(sp)`.
#[derive(Clone, Copy)]
pub struct Brackets<T>(pub T);

/// `!`
#[derive(Clone, Copy)]
pub struct WriteBack;

/// `[2]`, after a vector register.
#[derive(Clone, Copy)]
pub struct Lane(pub u8);

/// So many registers in a row, such as `{d8-d15}`.
#[derive(Clone, Copy)]
pub struct Run(pub Register, pub u8);

/// ARM's general registers, a bit for each.
#[derive(Clone, Copy)]
pub struct RegisterSet(pub u16);

/// `-r2`, in an address.
#[derive(Clone, Copy)]
pub struct Negated(pub Register);

/// `=value`, for a load from a literal pool.
#[derive(Clone, Copy)]
pub struct Literal(pub Value);

impl Operands for Operand {
    #[inline]
    fn add_to(self, instruction: &mut Instruction) {
        let position = usize::from(instruction.count);
        instruction.operands[position] = self;
        instruction.shape |= (self.kind as u64) << (KIND_BITS * position);
        instruction.count += 1;
    }
}

impl Operands for () {
    fn add_to(self, _: &mut Instruction) {}
}

impl Operands for &[Operand] {
    fn add_to(self, instruction: &mut Instruction) {
        self.iter().for_each(|operand| operand.add_to(instruction));
    }
}

impl<T: Operands> Operands for Option<T> {
    #[inline]
    fn add_to(self, instruction: &mut Instruction) {
        self.into_iter().for_each(|operands| operands.add_to(instruction));
    }
}

impl<T: Operands> Operands for Brackets<T> {
    #[inline]
    fn add_to(self, instruction: &mut Instruction) {
        (Kind::Open, self.0, Kind::Close).add_to(instruction);
    }
}

/// Says of each type what simpler operands it stands for.
macro_rules! stand_for {
    ($($name:ident: $type:ty => $operands:expr,)*) => {$(
        impl Operands for $type {
            #[inline]
            fn add_to(self, instruction: &mut Instruction) {
                let $name = self;
                $operands.add_to(instruction);
            }
        }
    )*};
}

stand_for! {
    punctuation: Kind => Operand::new(punctuation, 0),
    register: Register => Operand::new(register.kind, register.number.into()),
    number: i64 => Operand::new(Kind::Immediate, number),
    number: i32 => i64::from(number),
    number: u32 => i64::from(number),
    number: f64 => Operand::new(Kind::Float, number.to_bits() as i64),
    value: Value => Operand { symbol: value.symbol, modifier: value.modifier, ..Operand::new(Kind::Immediate, value.addend) },
    symbol: Symbol => Value::symbol(symbol),
    word: Word => Operand::new(Kind::Word, word as i64),
    condition: Condition => CONDITIONS[condition as usize].1,
    _mark: WriteBack => Kind::WriteBack,
    lane: Lane => Operand::new(Kind::Lane, lane.0.into()),
    run: Run => (run.0, Operand::new(Kind::Run, run.1.into())),
    set: RegisterSet => Operand::new(Kind::RegisterSet, set.0.into()),
    negated: Negated => (Kind::Minus, negated.0),
    literal: Literal => (Kind::Equals, literal.0),
}

macro_rules! tuples {
    ($(($($type:ident $field:tt),*))*) => {$(
        impl<$($type: Operands),*> Operands for ($($type,)*) {
            #[inline]
            fn add_to(self, instruction: &mut Instruction) {
                $(self.$field.add_to(instruction);)*
            }
        }
    )*};
}

tuples!((A 0) (A 0, B 1) (A 0, B 1, C 2) (A 0, B 1, C 2, D 3) (A 0, B 1, C 2, D 3, E 4) (A 0, B 1, C 2, D 3, E 4, F 5));
