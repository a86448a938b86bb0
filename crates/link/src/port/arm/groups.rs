//! The group relocations, which spread a distance over up to three A32 instructions.
//!
//! An `add` or a `sub` holds eight bits at any even position. Group 0 is the highest eight bits of
//! the distance's magnitude, group 1 the highest eight of what is left, and so on. The last
//! instruction, which may be a load or a store, must hold all that remains. The sign picks between
//! adding and subtracting.

use crate::port::field::{Coding, Field};

// The two bits above an operand's twelve. A load or a store has only the second.
const SUBTRACTS: i64 = 1 << 12;
const ADDS: i64 = 1 << 13;

/// Eight bits, and half the number of places that they are rotated by.
pub const IMMEDIATE: Field = Field::bits(4, &[(13, 12, 22), (11, 0, 0)]).coded(&Coding {
    encode: |value| {
        let magnitude = value.unsigned_abs() as u32;
        let shift = shift_of(magnitude);
        let operand = i64::from(((32 - shift) % 32) << 7 | magnitude >> shift);
        (highest_group(magnitude) == magnitude).then_some(operand | if value < 0 { SUBTRACTS } else { ADDS })
    },
    decode: |bits| signed(bits, (bits as u32 & 0xff).rotate_right(bits as u32 >> 7 & 30).into()),
});

pub const WORD_OFFSET: Field = Field::bits(4, &[(13, 13, 23), (11, 0, 0)]).coded(&offset::<0xfff>());
pub const HALF_OFFSET: Field = Field::bits(4, &[(13, 13, 23), (7, 4, 8), (3, 0, 0)]).coded(&offset::<0xff>());
pub const FLOAT_OFFSET: Field = Field::bits(4, &[(13, 13, 23), (9, 2, 0)]).coded(&offset::<0x3fc>());

const fn offset<const MASK: i64>() -> Coding {
    Coding {
        encode: |value| (value.abs() & !MASK == 0).then_some(value.abs() | if value < 0 { 0 } else { ADDS }),
        decode: |bits| signed(bits, bits & MASK),
    }
}

fn signed(bits: i64, magnitude: i64) -> i64 {
    if bits & ADDS == 0 { -magnitude } else { magnitude }
}

/// One group, for an instruction that is not the last.
pub const fn part<const GROUP: u8>() -> Field {
    IMMEDIATE.adapted(|_, value| with_magnitude(value, |whole| highest_group(residue(whole, GROUP))))
}

/// What the groups before `GROUP` leave.
pub const fn rest<const GROUP: u8>(field: Field) -> Field {
    field.adapted(|_, value| with_magnitude(value, |whole| residue(whole, GROUP)))
}

fn with_magnitude(value: u64, change: impl Fn(u32) -> u32) -> u64 {
    let distance = value as i32;
    (i64::from(distance.signum()) * i64::from(change(distance.unsigned_abs()))) as u64
}

fn residue(magnitude: u32, groups: u8) -> u32 {
    (0..groups).fold(magnitude, |left, _| left - highest_group(left))
}

fn highest_group(magnitude: u32) -> u32 {
    magnitude & 0xff << shift_of(magnitude)
}

fn shift_of(magnitude: u32) -> u32 {
    24u32.saturating_sub(magnitude.leading_zeros() & !1)
}
