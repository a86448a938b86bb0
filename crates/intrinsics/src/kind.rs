//! The types in signatures and recipes. The build script shares this file, and writes its values out with `Debug`.

/// The type of a parameter, a result or a step of a recipe.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Void,
    Integer {
        size: u8,
        signed: bool,
    },
    Float {
        size: u8,
    },
    /// `lane` is the size of the lanes in its C type, whatever the instruction makes of them.
    Vector {
        size: u8,
        lane: u8,
        is_float: bool,
    },
    Arm(ArmType),
    Pointer {
        is_written: bool,
    },
    /// An `int` that becomes part of the instruction.
    Immediate,
    /// The same, if only some values have a meaning.
    Bounded {
        least: u8,
        most: u8,
    },
    /// An `int` that becomes part of the instruction if it is constant.
    Count,
}

/// A type that Arm's headers have a name for, such as `uint8_t`, `uint8x16_t` or `uint8x16x2_t`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ArmType {
    pub class: Class,
    /// The size of an element.
    pub lane: u8,
    /// The size of a vector, or 0 for a scalar. A `poly128_t` counts as a vector.
    pub size: u8,
    /// How many vectors a tuple has, or else 1.
    pub members: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Signed,
    Unsigned,
    Float,
    Polynomial,
}

impl Kind {
    /// How many of a recipe's arguments it makes.
    pub fn members(self) -> u8 {
        if let Kind::Arm(ty) = self { ty.members } else { 1 }
    }
}

impl ArmType {
    /// Whether it is kept in a general register, as even a `float16_t` is.
    pub fn is_general(self) -> bool {
        self.size == 0 && (self.class != Class::Float || self.lane == 2)
    }
}
