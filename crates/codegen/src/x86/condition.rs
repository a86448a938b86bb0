//! What the flags can be tested for.

use ir::Condition;
use isa::x86::Mnemonic::{self, *};

/// In the order of their encodings, so that each is beside its opposite.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flags {
    Below,
    AboveOrEqual,
    Equal,
    NotEqual,
    BelowOrEqual,
    Above,
    Sign,
    NoSign,
    Parity,
    NoParity,
    Less,
    GreaterOrEqual,
    LessOrEqual,
    Greater,
    /// Equal and no parity. Comparing with a NaN sets the zero flag too, so this takes two tests.
    FloatEqual,
    FloatNotEqual,
}

/// Each test, with the instructions that jump, set and move on it.
const TESTS: [(Flags, [Mnemonic; 3]); 16] = [
    (Flags::Below, [Jb, Setb, Cmovb]),
    (Flags::AboveOrEqual, [Jae, Setae, Cmovae]),
    (Flags::Equal, [Je, Sete, Cmove]),
    (Flags::NotEqual, [Jne, Setne, Cmovne]),
    (Flags::BelowOrEqual, [Jbe, Setbe, Cmovbe]),
    (Flags::Above, [Ja, Seta, Cmova]),
    (Flags::Sign, [Js, Sets, Cmovs]),
    (Flags::NoSign, [Jns, Setns, Cmovns]),
    (Flags::Parity, [Jp, Setp, Cmovp]),
    (Flags::NoParity, [Jnp, Setnp, Cmovnp]),
    (Flags::Less, [Jl, Setl, Cmovl]),
    (Flags::GreaterOrEqual, [Jge, Setge, Cmovge]),
    (Flags::LessOrEqual, [Jle, Setle, Cmovle]),
    (Flags::Greater, [Jg, Setg, Cmovg]),
    (Flags::FloatEqual, [Je, Sete, Cmove]),
    (Flags::FloatNotEqual, [Jne, Setne, Cmovne]),
];

impl Flags {
    /// For floats, the comparison must be made with its operands exchanged: "above" is the only
    /// ordering that a NaN fails.
    pub fn of(condition: Condition) -> Flags {
        match condition {
            Condition::Equal => Flags::Equal,
            Condition::NotEqual => Flags::NotEqual,
            Condition::Less => Flags::Less,
            Condition::GreaterOrEqual => Flags::GreaterOrEqual,
            Condition::Greater => Flags::Greater,
            Condition::LessOrEqual => Flags::LessOrEqual,
            Condition::Below | Condition::FloatNotAtMost => Flags::Below,
            Condition::AboveOrEqual | Condition::FloatAtMost => Flags::AboveOrEqual,
            Condition::Above | Condition::FloatLess => Flags::Above,
            Condition::BelowOrEqual | Condition::FloatNotLess => Flags::BelowOrEqual,
            Condition::FloatEqual => Flags::FloatEqual,
            Condition::FloatNotEqual => Flags::FloatNotEqual,
            Condition::Unordered => Flags::Parity,
            Condition::Ordered => Flags::NoParity,
        }
    }

    pub fn negated(self) -> Flags {
        TESTS[self as usize ^ 1].0
    }

    pub fn jump(self) -> Mnemonic {
        TESTS[self as usize].1[0]
    }

    pub fn set(self) -> Mnemonic {
        TESTS[self as usize].1[1]
    }

    pub fn is_conditional_move(mnemonic: Mnemonic) -> bool {
        TESTS.iter().any(|(_, instructions)| instructions[2] == mnemonic)
    }

    pub fn conditional_move(self) -> Mnemonic {
        TESTS[self as usize].1[2]
    }
}
