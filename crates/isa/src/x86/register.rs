//! Registers and their names.

use super::{Mode, RegisterClass};
use crate::register_number;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Register {
    pub class: RegisterClass,
    /// As encoded: rax, rcx, rdx, rbx, rsp, rbp, rsi, rdi, r8 and so on.
    pub number: u8,
}

const WORDS: [[u8; 2]; 8] = [*b"ax", *b"cx", *b"dx", *b"bx", *b"sp", *b"bp", *b"si", *b"di"];
const SEGMENTS: &[u8; 6] = b"ecsdfg";

/// The classes whose names are a stem and a number, and how many registers each has.
const NUMBERED: [(&str, RegisterClass, u8); 10] = [
    ("xmm", RegisterClass::Xmm, 32),
    ("ymm", RegisterClass::Ymm, 32),
    ("zmm", RegisterClass::Zmm, 32),
    ("k", RegisterClass::Mask, 8),
    ("mm", RegisterClass::Mmx, 8),
    ("cr", RegisterClass::Control, 16),
    ("dr", RegisterClass::Debug, 16),
    ("db", RegisterClass::Debug, 16),
    ("bnd", RegisterClass::Bound, 4),
    ("tmm", RegisterClass::Tile, 8),
];

fn position<T: PartialEq>(list: &[T], item: T) -> Option<u8> {
    list.iter().position(|candidate| *candidate == item).map(|index| index as u8)
}

impl Register {
    /// The register with this name, in either case and without a `%`. `st` is the top of the x87 stack.
    pub fn named(text: &[u8]) -> Option<Register> {
        let mut buffer = [0; 5];
        let name = buffer.get_mut(..text.len())?;
        name.iter_mut().zip(text).for_each(|(slot, letter)| *slot = letter.to_ascii_lowercase());
        let (class, number) = Register::general(name).or_else(|| Register::special(name))?;
        Some(Register { class, number })
    }

    fn general(name: &[u8]) -> Option<(RegisterClass, u8)> {
        let upper = |digits| register_number(digits, 16).filter(|&number| number >= 8);
        Some(match *name {
            [b'r', first @ b'a'..=b'z', second] => (RegisterClass::Quadword, position(&WORDS, [first, second])?),
            [b'e', first, second] => (RegisterClass::Doubleword, position(&WORDS, [first, second])?),
            [b'r', ref digits @ .., b'd'] => (RegisterClass::Doubleword, upper(digits)?),
            [b'r', ref digits @ .., b'w'] => (RegisterClass::Word, upper(digits)?),
            [b'r', ref digits @ .., b'b'] => (RegisterClass::Byte, upper(digits)?),
            [b'r', ref digits @ ..] => (RegisterClass::Quadword, upper(digits)?),
            [letter, b'l'] => (RegisterClass::Byte, position(b"acdb", letter)?),
            [letter, b'h'] => (RegisterClass::HighByte, 4 + position(b"acdb", letter)?),
            [first, second, b'l'] => (RegisterClass::Byte, 4 + position(&WORDS[4..], [first, second])?),
            [first, second] => (RegisterClass::Word, position(&WORDS, [first, second])?),
            _ => return None,
        })
    }

    fn special(name: &[u8]) -> Option<(RegisterClass, u8)> {
        match *name {
            [b'r', b'i', b'p'] => Some((RegisterClass::InstructionPointer, 0)),
            [b'e', b'i', b'p'] => Some((RegisterClass::InstructionPointer, 1)),
            [b's', b't'] => Some((RegisterClass::X87, 0)),
            [letter, b's'] => Some((RegisterClass::Segment, position(SEGMENTS, letter)?)),
            _ => NUMBERED.iter().find_map(|&(stem, class, count)| {
                Some((class, register_number(name.strip_prefix(stem.as_bytes())?, count)?))
            }),
        }
    }

    /// Appends the register's name, without a `%`.
    pub fn write_name(self, text: &mut Vec<u8>) {
        let word = WORDS[usize::from(self.number & 7)];
        let mut numbered = |before: &str, after: &str| {
            text.extend(before.bytes());
            text.extend((self.number >= 10).then_some(b'0' + self.number / 10));
            text.push(b'0' + self.number % 10);
            text.extend(after.bytes());
        };
        match (self.class, self.number) {
            (RegisterClass::Byte, 8..) => numbered("r", "b"),
            (RegisterClass::Word, 8..) => numbered("r", "w"),
            (RegisterClass::Doubleword, 8..) => numbered("r", "d"),
            (RegisterClass::Quadword, 8..) => numbered("r", ""),
            (RegisterClass::Byte, 4..) => text.extend([word[0], word[1], b'l']),
            (RegisterClass::Byte, _) => text.extend([word[0], b'l']),
            (RegisterClass::HighByte, number) => text.extend([WORDS[usize::from(number & 3)][0], b'h']),
            (RegisterClass::Word, _) => text.extend(word),
            (RegisterClass::Doubleword, _) => text.extend([b'e', word[0], word[1]]),
            (RegisterClass::Quadword, _) => text.extend([b'r', word[0], word[1]]),
            (RegisterClass::InstructionPointer, number) => text.extend(if number == 0 { b"rip" } else { b"eip" }),
            (RegisterClass::Segment, number) => text.extend([SEGMENTS[usize::from(number)], b's']),
            (RegisterClass::X87, 0) => text.extend(b"st"),
            (RegisterClass::X87, _) => numbered("st(", ")"),
            (class, _) => numbered(NUMBERED.iter().find(|row| row.1 == class).map_or("", |row| row.0), ""),
        }
    }

    /// The size in bytes of a general register or the instruction pointer; otherwise 0.
    #[inline]
    pub fn size(self) -> u8 {
        match self.class {
            RegisterClass::Byte | RegisterClass::HighByte => 1,
            RegisterClass::Word => 2,
            RegisterClass::Doubleword => 4,
            RegisterClass::Quadword => 8,
            RegisterClass::InstructionPointer => 8 >> self.number,
            _ => 0,
        }
    }

    /// The prefix that makes an instruction use this segment.
    pub fn segment_prefix(self) -> u8 {
        [0x26, 0x2e, 0x36, 0x3e, 0x64, 0x65][usize::from(self.number)]
    }

    #[inline]
    pub fn exists_in(self, mode: Mode) -> bool {
        match self.class {
            _ if mode == Mode::Bits64 => true,
            RegisterClass::Quadword | RegisterClass::InstructionPointer | RegisterClass::Tile => false,
            RegisterClass::Byte => self.number < 4,
            _ => self.number < 8,
        }
    }

    /// The register's number in DWARF, which each psABI lays down.
    pub fn dwarf_number(self, mode: Mode) -> Option<u16> {
        let number = u16::from(self.number);
        let is_64 = mode == Mode::Bits64;
        Some(match self.class {
            RegisterClass::Quadword if is_64 => *[0, 2, 1, 3, 7, 6, 4, 5].get(usize::from(number)).unwrap_or(&number),
            RegisterClass::Doubleword if !is_64 => number,
            RegisterClass::InstructionPointer => {
                if is_64 {
                    16
                } else {
                    8
                }
            }
            RegisterClass::Xmm | RegisterClass::Ymm | RegisterClass::Zmm if number >= 16 => 51 + number,
            RegisterClass::Xmm | RegisterClass::Ymm | RegisterClass::Zmm => number + if is_64 { 17 } else { 21 },
            RegisterClass::X87 => number + if is_64 { 33 } else { 11 },
            RegisterClass::Mmx => number + if is_64 { 41 } else { 29 },
            RegisterClass::Segment => number + if is_64 { 50 } else { 40 },
            RegisterClass::Mask => number + if is_64 { 118 } else { 93 },
            _ => return None,
        })
    }
}
