//! From an operand in a template, such as `i:hl*4096~page`, to its slot.

use super::Shared;
use super::row::{Codec, Field, Kind, Reference, Slot, Style};

const PUNCTUATION: [(&str, Kind); 9] = [
    ("[", Kind::Open),
    ("]", Kind::Close),
    ("(", Kind::Open),
    (")", Kind::Close),
    ("!", Kind::WriteBack),
    ("^", Kind::Caret),
    ("=", Kind::Equals),
    ("minus", Kind::Minus),
    ("lanes", Kind::Lanes),
];

/// The kinds whose number goes straight into the field.
#[rustfmt::skip]
const PLAIN: [(&str, Kind); 34] = [
    ("w", Kind::W), ("x", Kind::X), ("r", Kind::R), ("f", Kind::F),
    ("b", Kind::B), ("h", Kind::H), ("s", Kind::S), ("d", Kind::D), ("q", Kind::Q),
    ("v8b", Kind::V8b), ("v16b", Kind::V16b), ("v4h", Kind::V4h), ("v8h", Kind::V8h), ("v2s", Kind::V2s),
    ("v4s", Kind::V4s), ("v1d", Kind::V1d), ("v2d", Kind::V2d), ("v1q", Kind::V1q), ("v4b", Kind::V4b),
    ("v2h", Kind::V2h), ("vb", Kind::Vb), ("vh", Kind::Vh), ("vs", Kind::Vs), ("vd", Kind::Vd),
    ("p", Kind::Coprocessor), ("cr", Kind::Control), ("numbered", Kind::System), ("registers", Kind::RegisterSet),
    ("lane", Kind::Lane), ("run", Kind::Run), ("spaced", Kind::SpacedRun), ("align", Kind::Alignment),
    ("float", Kind::Float), ("option", Kind::Option),
];

const CODED: [(&str, Kind, Codec); 8] = [
    ("wsp", Kind::W, Codec::StackPointer),
    ("xsp", Kind::X, Codec::StackPointer),
    ("quad", Kind::Q, Codec::Doubled),
    ("float8", Kind::Float, Codec::Float8),
    ("one", Kind::RegisterSet, Codec::OneRegister),
    ("several", Kind::RegisterSet, Codec::SeveralRegisters),
    ("with_base", Kind::RegisterSet, Codec::WithBase),
    ("without_base", Kind::RegisterSet, Codec::WithoutBase),
];

/// Each with its codec's parameter.
const IMMEDIATES: [(&str, Codec, u16, Style); 24] = [
    ("u", Codec::Unsigned, 0, Style::Decimal),
    ("i", Codec::Signed, 0, Style::Decimal),
    ("hex", Codec::Unsigned, 0, Style::Hex),
    ("magnitude", Codec::Magnitude, 0, Style::Decimal),
    ("byte", Codec::Modular, 8, Style::Hex),
    ("bits16", Codec::Modular, 16, Style::Hex),
    ("bits32", Codec::Modular, 32, Style::Hex),
    ("wrap", Codec::Wrapped, 0, Style::Decimal),
    ("mask32", Codec::BitMask, 32, Style::Hex),
    ("mask64", Codec::BitMask, 64, Style::Hex),
    ("half32", Codec::Halfword, 32, Style::Hex),
    ("half64", Codec::Halfword, 64, Style::Hex),
    ("bytes", Codec::ByteMask, 0, Style::Hex),
    ("whole8", Codec::Whole8, 0, Style::Decimal),
    ("left", Codec::LeftShift, 0, Style::Decimal),
    ("rotation", Codec::Rotation, 0, Style::Decimal),
    ("last", Codec::LastBit, 0, Style::Decimal),
    ("width", Codec::Width, 0, Style::Decimal),
    ("upper", Codec::Upper, 0, Style::Hex),
    ("rotated", Codec::Rotated, 0, Style::Decimal),
    ("rotated_offset", Codec::RotatedOffset, 0, Style::Decimal),
    ("modified", Codec::Modified, 0, Style::Decimal),
    ("wide_offset", Codec::WideOffset, 0, Style::Decimal),
    ("far", Codec::FarJump, 0, Style::Decimal),
];

#[rustfmt::skip]
const STYLES: [(&str, Style); 5] = [
    ("quiet", Style::Quiet), ("bare", Style::Bare), ("halfword", Style::Halfword),
    ("byte", Style::Byte), ("word", Style::Word),
];

#[rustfmt::skip]
const REFERENCES: [(&str, Reference); 16] = [
    ("add", Reference::Add), ("load", Reference::Load), ("store", Reference::Store), ("upper", Reference::Upper),
    ("wide", Reference::Wide), ("top", Reference::Top), ("literal", Reference::Literal),
    ("address", Reference::Address), ("page", Reference::Page), ("jump", Reference::Jump), ("call", Reference::Call),
    ("exchange", Reference::Exchange), ("branch", Reference::Branch), ("test", Reference::Test),
    ("short_jump", Reference::ShortJump), ("short_branch", Reference::ShortBranch),
];

pub fn look_up<T: Copy>(table: &[(&str, T)], name: &str) -> Option<T> {
    table.iter().find(|row| row.0 == name).map(|row| row.1)
}

/// A slot with no field, which takes only the number `bias`.
fn constant(kind: Kind, bias: i32) -> Slot {
    let (excluded, field, copy, parameter, shift, is_negated) = Default::default();
    let (codec, style, reference) = (Codec::Unsigned, Style::Decimal, Reference::None);
    Slot { bias, excluded, field, copy, parameter, kind, codec, style, reference, shift, is_negated }
}

pub fn slot(text: &str, pattern: &[char], shared: &mut Shared) -> Slot {
    let Some((kind, rest)) = text.split_once(':') else {
        return match (look_up(&PUNCTUATION, text), text.parse()) {
            (Some(kind), _) => constant(kind, 0),
            (_, Ok(number)) => constant(Kind::Immediate, number),
            _ => constant(Kind::Word, shared.words.number(text).into()),
        };
    };
    let mut slot = of_kind(kind, shared).unwrap_or_else(|| panic!("unknown kind in `{text}'"));
    let mut options = rest.split('~');
    let mut exclusions = options.next().unwrap().split('!');
    read_field(exclusions.next().unwrap(), pattern, &mut slot);
    slot.excluded = exclusions.map(|code| 1u32 << code.parse::<u32>().unwrap()).sum();
    for option in options {
        match look_up(&STYLES, option) {
            Some(style) => slot.style = style,
            None => slot.reference = look_up(&REFERENCES, option).unwrap_or_else(|| panic!("bad option in `{text}'")),
        }
    }
    slot
}

fn of_kind(name: &str, shared: &Shared) -> Option<Slot> {
    let coded = CODED.iter().find(|row| row.0 == name).map(|&(_, kind, codec)| Slot { codec, ..constant(kind, 0) });
    let immediate = (IMMEDIATES.iter().find(|row| row.0 == name)).map(|&(_, codec, parameter, style)| Slot {
        codec,
        parameter,
        style,
        ..constant(Kind::Immediate, 0)
    });
    let named =
        shared.sets.get(name).map(|&parameter| Slot { codec: Codec::Named, parameter, ..constant(Kind::Word, 0) });
    look_up(&PLAIN, name).map(|kind| constant(kind, 0)).or(coded).or(immediate).or(named)
}

/// field: number | "next" | (number '-')? letters ('*' number)? ('+' number)? ('=' letters)?
fn read_field(text: &str, pattern: &[char], slot: &mut Slot) {
    if let Ok(number) = text.parse() {
        return slot.bias = number;
    } else if text == "next" {
        return slot.codec = Codec::Next;
    }
    let (text, copy) = text.split_once('=').unwrap_or((text, ""));
    let (text, added) = text.split_once('+').unwrap_or((text, "0"));
    let (text, scale) = text.split_once('*').unwrap_or((text, "1"));
    let (bias, letters) = text.rsplit_once('-').unwrap_or((added, text));
    (slot.bias, slot.is_negated) = (bias.parse().unwrap(), text.contains('-'));
    slot.shift = scale.parse::<u32>().unwrap().ilog2() as u8;
    (slot.field, slot.copy) = (field(letters, pattern), field(copy, pattern));
}

/// `pattern` has the lowest bit first.
pub fn field(letters: &str, pattern: &[char]) -> Field {
    let (mut runs, mut zeros) = (Vec::<[u8; 2]>::new(), 33..);
    for letter in letters.chars().rev() {
        let positions: Vec<u8> = match letter {
            '0' => zeros.by_ref().take(1).collect(),
            _ => (0..).zip(pattern).filter(|&(_, &bit)| bit == letter).map(|(position, _)| position).collect(),
        };
        assert!(!positions.is_empty(), "`{letter}' is not in the pattern");
        for position in positions {
            match runs.last_mut() {
                Some([start, width]) if *start + *width == position => *width += 1,
                _ => runs.push([position, 1]),
            }
        }
    }
    let mut field = Field::default();
    field.0[..runs.len()].copy_from_slice(&runs);
    field
}
