//! The words that may come before a mnemonic: real prefixes such as `lock`, and pseudo-prefixes such as `{evex}`.

use isa::x86::{Instruction, Preference, Prefixes, Register, RegisterClass};

/// A prefix that is written as a word.
#[derive(Clone, Copy)]
pub enum Prefix {
    Flag(Prefixes, u8),
    Segment(Register),
    Rex(u8),
}

impl Prefix {
    pub fn named(word: &[u8]) -> Option<Prefix> {
        Some(match word.to_ascii_lowercase().as_slice() {
            b"lock" => Prefix::Flag(Prefixes::LOCK, 0xf0),
            b"rep" | b"repe" | b"repz" | b"xrelease" => Prefix::Flag(Prefixes::REP, 0xf3),
            b"repne" | b"repnz" | b"xacquire" | b"bnd" => Prefix::Flag(Prefixes::REPNE, 0xf2),
            b"notrack" | b"ht" => Prefix::Flag(Prefixes::NOTRACK, 0x3e),
            b"data16" | b"data32" | b"word" | b"dword" => Prefix::Flag(Prefixes::DATA_SIZE, 0x66),
            b"addr16" | b"addr32" | b"aword" | b"adword" => Prefix::Flag(Prefixes::ADDRESS_SIZE, 0x67),
            [b'r', b'e', b'x', bits @ ..] => Prefix::Rex(rex_bits(bits)?),
            name => Prefix::Segment(Register::named(name).filter(|register| register.class == RegisterClass::Segment)?),
        })
    }

    pub fn byte(self) -> u8 {
        match self {
            Prefix::Flag(_, byte) | Prefix::Rex(byte) => byte,
            Prefix::Segment(segment) => segment.segment_prefix(),
        }
    }

    /// Returns whether the instruction had no such prefix already.
    pub fn add_to(self, instruction: &mut Instruction) -> bool {
        match self {
            Prefix::Flag(flag, _) => {
                let old = instruction.prefixes;
                instruction.prefixes.0 |= flag.0;
                !old.has(flag)
            }
            Prefix::Segment(segment) => instruction.memory.segment.replace(segment).is_none(),
            Prefix::Rex(byte) => {
                instruction.extras.rex |= byte;
                true
            }
        }
    }
}

/// The prefix that is written `rex.WRXB` or `rex64xyz`, with any of the letters left out.
fn rex_bits(letters: &[u8]) -> Option<u8> {
    let (start, names, letters): (u8, &[u8], _) = match letters {
        [b'.', letters @ ..] => (0x40, b"bxrw", letters),
        [b'6', b'4', letters @ ..] => (0x48, b"zyx", letters),
        _ => (0x40, b"zyx", letters),
    };
    letters.iter().try_fold(start, |byte, letter| Some(byte | 1 << names.iter().position(|name| name == letter)?))
}

/// Applies a pseudo-prefix, which chooses among encodings.
pub fn prefer(name: &[u8], instruction: &mut Instruction) -> Option<()> {
    let extras = &mut instruction.extras;
    match name.to_ascii_lowercase().as_slice() {
        b"vex" | b"vex2" => extras.preference = Some(Preference::Vex),
        b"vex3" => extras.preference = Some(Preference::LongVex),
        b"evex" => extras.preference = Some(Preference::Evex),
        b"load" => extras.preference = Some(Preference::Load),
        b"store" => extras.preference = Some(Preference::Store),
        b"disp8" | b"d8" => extras.displacement_size = 1,
        b"disp16" => extras.displacement_size = 2,
        b"disp32" | b"d32" => extras.displacement_size = 4,
        b"rex" => extras.rex |= 0x40,
        b"nooptimize" => {}
        _ => return None,
    }
    Some(())
}
