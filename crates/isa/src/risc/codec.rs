//! Between an operand's number and the bits of its field, both ways.

use super::row::{Codec, Slot};
use super::table::set;

/// ARM's `#-0`, an offset that subtracts nothing.
pub const NEGATIVE_ZERO: i64 = i64::MIN;

impl Slot {
    /// The operand's bits in their places, and a mask of those places. `previous` is the operand before it.
    #[inline]
    pub fn encode(&self, operand: i64, previous: i64) -> Option<(u32, u32)> {
        let bias = i64::from(self.bias);
        let mut number = if self.is_negated { bias.wrapping_sub(operand) } else { operand.wrapping_sub(bias) };
        if self.codec == Codec::Modular {
            number = truncate(number, self.parameter.into())? as i64;
        }
        if number & ((1 << self.shift) - 1) != 0 {
            return None;
        }
        let code = match self.codec {
            Codec::Unsigned | Codec::Modular => number >> self.shift,
            Codec::Magnitude if operand == NEGATIVE_ZERO => 0,
            _ => self.code_of(number >> self.shift, previous)?,
        };
        let code = u32::try_from(code).ok().filter(|&code| self.allows(code))?;
        let ((bits, mask), copy) = (self.field.spread(code)?, self.copy.spread(code).unwrap_or_default());
        Some((bits | copy.0, mask | copy.1))
    }

    #[inline]
    pub fn decode(&self, bits: u32, previous: i64) -> Option<i64> {
        let code = self.field.read(bits);
        if !self.allows(code) || self.copy.width() != 0 && self.copy.read(bits) != code {
            return None;
        } else if self.codec == Codec::Magnitude && code == 0 {
            return Some(NEGATIVE_ZERO);
        }
        let (number, bias) = (self.number_of(code.into(), previous)? << self.shift, i64::from(self.bias));
        Some(if self.is_negated { bias.wrapping_sub(number) } else { bias.wrapping_add(number) })
    }

    #[inline]
    fn allows(&self, code: u32) -> bool {
        self.excluded.unbounded_shr(code) & 1 == 0
    }

    /// A code that is too large for the field is refused later.
    fn code_of(&self, number: i64, previous: i64) -> Option<i64> {
        let (limit, bits) = (1i64 << self.field.width(), u32::from(self.parameter));
        let (half, word) = (limit / 2, || truncate(number, 32).map(|number| number as u32));
        let signed = |number: i64| (-half..half).contains(&number).then_some(number & (limit - 1));
        let is_in_set = || number >> previous & 1 != 0;
        match self.codec {
            Codec::Unsigned | Codec::Modular => Some(number),
            Codec::Signed => signed(number),
            Codec::Magnitude => {
                (1 - half..half).contains(&number).then(|| if number < 0 { -number } else { half | number })
            }
            Codec::Wrapped => (1..=limit).contains(&number).then_some(number % limit),
            Codec::Named => {
                set(self.parameter).iter().find(|entry| i64::from(entry[0]) == number).map(|entry| entry[1].into())
            }
            Codec::Next => (number == previous + 1).then_some(0),
            Codec::StackPointer => (number != 31).then_some(number.min(31)),
            Codec::Doubled => Some(2 * number),
            Codec::BitMask => bit_mask(number, bits).map(i64::from),
            Codec::Halfword => halfword(number, bits).map(i64::from),
            Codec::ByteMask => (0..256).find(|&code| byte_mask(code) == number),
            Codec::Float8 => float8(f64::from_bits(number as u64)).map(i64::from),
            Codec::Whole8 => float8(number as f64).map(i64::from),
            Codec::LeftShift => {
                let size = limit.isqrt();
                (0..size).contains(&number).then(|| (size - number) % size * size + (size - 1 - number))
            }
            Codec::Rotation => (0..limit).contains(&number).then(|| (limit - number) % limit),
            Codec::LastBit => (1..=limit).contains(&number).then(|| previous + number - 1),
            Codec::Width => (1..=limit - previous).contains(&number).then(|| number - 1),
            Codec::Upper => (0..1 << 20).contains(&number).then(|| signed(number << 44 >> 44))?,
            Codec::Rotated => rotated(word()?).map(i64::from),
            Codec::RotatedOffset => {
                let (operation, size) = if number < 0 { (0b01, word()?.wrapping_neg()) } else { (0b10, word()?) };
                rotated(size).map(|code| operation << 12 | i64::from(code))
            }
            Codec::Modified => modified(word()?).map(i64::from),
            Codec::WideOffset => {
                (-4095..4096).contains(&number).then(|| if number < 0 { 0x3000 - number } else { number })
            }
            Codec::FarJump => signed(number).map(|code| flip_for_thumb(code, half)),
            Codec::OneRegister => (number.count_ones() == 1).then(|| number.trailing_zeros().into()),
            Codec::SeveralRegisters => (number.count_ones() > 1).then_some(number),
            Codec::WithBase => is_in_set().then_some(number),
            Codec::WithoutBase => (!is_in_set()).then_some(number),
        }
    }

    fn number_of(&self, code: i64, previous: i64) -> Option<i64> {
        let (limit, bits) = (1i64 << self.field.width(), u32::from(self.parameter));
        let half = limit / 2;
        let signed = |code: i64| if code >= half { code - limit } else { code };
        Some(match self.codec {
            Codec::Unsigned | Codec::Modular => code,
            Codec::Signed => signed(code),
            Codec::Magnitude if code >= half => code - half,
            Codec::Magnitude => -code,
            Codec::Wrapped => (code + limit - 1) % limit + 1,
            Codec::Named => set(self.parameter).iter().find(|entry| i64::from(entry[1]) == code)?[0].into(),
            Codec::Next => previous + 1,
            Codec::StackPointer => code + i64::from(code == 31),
            Codec::Doubled => (code % 2 == 0).then_some(code / 2)?,
            Codec::BitMask => expand_bit_mask(code as u32, bits)? as i64,
            Codec::Halfword => (code & 0xffff) << (code >> 16 << 4),
            Codec::ByteMask => byte_mask(code),
            Codec::Float8 => expand_float8(code as u8).to_bits() as i64,
            Codec::LeftShift => {
                let size = limit.isqrt();
                (code / size == code % size + 1).then_some(size - 1 - code % size)?
            }
            Codec::Rotation => (limit - code) % limit,
            Codec::LastBit => (code >= previous).then_some(code - previous + 1)?,
            Codec::Width => (previous + code < limit).then_some(code + 1)?,
            Codec::Upper => signed(code) & 0xfffff,
            Codec::Rotated => (code as u32 & 0xff).rotate_right(code as u32 >> 8 << 1) as i32 as i64,
            Codec::Modified => expand_modified(code as u32).into(),
            Codec::FarJump => signed(flip_for_thumb(code, half)),
            Codec::OneRegister => 1 << code,
            Codec::SeveralRegisters | Codec::WithBase | Codec::WithoutBase => self.code_of(code, previous)?,
            // Only rows for the assembler have these.
            Codec::Whole8 | Codec::RotatedOffset | Codec::WideOffset => return None,
        })
    }
}

/// The low bits of a number, if the rest are all zeros or all ones.
#[inline]
fn truncate(number: i64, bits: u32) -> Option<u64> {
    matches!(number.unbounded_shr(bits), 0 | -1).then_some(number as u64 & u64::MAX >> (64 - bits))
}

fn flip_for_thumb(code: i64, sign: i64) -> i64 {
    if code & sign == 0 { code ^ (sign / 2) ^ (sign / 4) } else { code }
}

fn byte_mask(code: i64) -> i64 {
    i64::from_le_bytes(std::array::from_fn(|byte| if code >> byte & 1 != 0 { 0xff } else { 0 }))
}

/// AArch64's logical immediate is an element of 2 to 64 bits, repeated. Its code is `N`, the rotation, and a
/// field whose leading ones give the element's size and whose rest counts the element's ones.
pub fn bit_mask(number: i64, bits: u32) -> Option<u32> {
    let number = truncate(number, bits)?;
    let mask = if bits == 32 { number << 32 | number } else { number };
    if mask == 0 || mask == u64::MAX {
        return None;
    }
    // Turned so that a run of ones starts at the bottom and a run of zeros ends at the top.
    let turn = (mask & mask.wrapping_add(1)).trailing_zeros() % 64;
    let turned = mask.rotate_right(turn);
    let ones = turned.trailing_ones();
    let size = ones + turned.leading_zeros();
    let rotation = turn.wrapping_neg() & (size - 1);
    let count = ((2 * size).wrapping_neg() | (ones - 1)) & 63;
    (size.is_power_of_two() && mask.rotate_right(size) == mask).then_some((size / 64) << 12 | rotation << 6 | count)
}

fn expand_bit_mask(code: u32, bits: u32) -> Option<u64> {
    let size = 1u32 << (code >> 12 << 6 | !code & 63).checked_ilog2()?;
    let ones = (code & (size - 1)) + 1;
    let repeated = (0..64).step_by(size as usize).fold(0u64, |mask, at| mask | u64::MAX >> (64 - ones) << at);
    (ones < size).then_some(repeated.rotate_right(code >> 6 & (size - 1)) >> (64 - bits))
}

pub fn halfword(number: i64, bits: u32) -> Option<u32> {
    let number = truncate(number, bits)?;
    let position = number.trailing_zeros() % 64 / 16;
    u16::try_from(number >> (16 * position)).ok().map(|half| position << 16 | u32::from(half))
}

/// A sign, three bits of exponent and four of fraction: from 0.125 to 31.
fn float8(number: f64) -> Option<u8> {
    let bits = number.to_bits();
    let code = (bits >> 56 & 0x80 | bits >> 48 & 0x7f) as u8;
    (expand_float8(code) == number).then_some(code)
}

/// Whether AArch64's `fmov` and ARM's `vmov` take this number.
pub fn is_float_immediate(number: f64) -> bool {
    float8(number).is_some()
}

fn expand_float8(code: u8) -> f64 {
    let code = u64::from(code);
    let exponent = if code & 0x40 != 0 { 0x3f80 } else { 0x4000 };
    f64::from_bits(((code & 0x80) << 8 | exponent | code & 0x7f) << 48)
}

pub fn rotated(number: u32) -> Option<u32> {
    (0..16).find_map(|turn| u8::try_from(number.rotate_left(2 * turn)).ok().map(|byte| turn << 8 | u32::from(byte)))
}

/// Thumb multiplies a byte by one of these, or else rotates one whose top bit is set.
const REPEATS: [u32; 4] = [1, 0x0001_0001, 0x0100_0100, 0x0101_0101];

pub fn modified(number: u32) -> Option<u32> {
    let turn = number.leading_zeros() + 8;
    let shifted = (number > 0xff).then(|| turn << 7 | number.rotate_left(turn) & 0x7f);
    let codes = [number & 0xff, 0x100 | number & 0xff, 0x200 | number >> 8 & 0xff, 0x300 | number & 0xff];
    codes.into_iter().chain(shifted).find(|&code| expand_modified(code) == number)
}

fn expand_modified(code: u32) -> u32 {
    match REPEATS.get(code as usize >> 8) {
        Some(repeat) => (code & 0xff) * repeat,
        None => (code & 0x7f | 0x80).rotate_right(code >> 7),
    }
}
