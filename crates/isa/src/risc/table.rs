//! The tables that the build script wrote, and the two searches through them.

use super::instruction::{Condition, Instruction, MnemonicId, Operand, Operands};
use super::row::{Codec, Context, Field, KIND_BITS, Kind, Reference, Row, Slot, SlotId, name_hash};
use crate::{Modifier, table};

include!(concat!(env!("OUT_DIR"), "/words.rs"));

// All the architectures share their slots, keywords and sets of keywords.
table!(SLOTS: Slot = "/slots");
table!(SET_ENTRIES: [u16; 2] = "/set_entries");
table!(SET_STARTS: u16 = "/set_starts");
static WORDS: Names = names!("words");

/// What a row may need that is true everywhere.
const MARKS: Context = Context::SUFFIX_W.with(Context::SUFFIX_N).with(Context::CANONICAL);

pub struct Table {
    /// In order of mnemonic and shape, and otherwise as in the source.
    pub(crate) rows: &'static [Row],
    /// For each mnemonic, and one more.
    pub(crate) first_rows: &'static [u16],
    pub(crate) mnemonics: Names,
    /// For instructions of 16 and of 32 bits.
    pub(crate) indices: [Index; 2],
}

/// For each value of a few telling bits, the rows that could match, as in the source.
pub(crate) struct Index {
    pub key: &'static [Field],
    pub starts: &'static [u32],
    pub rows: &'static [u16],
}

pub(crate) struct Names {
    pub text: &'static str,
    pub starts: &'static [u16],
    /// A hash table of each name's number plus one.
    pub index: &'static [u16],
}

macro_rules! names {
    ($stem:expr) => {{
        $crate::table!(STARTS: u16 = concat!("/", $stem, ".starts"));
        $crate::table!(INDEX: u16 = concat!("/", $stem, ".index"));
        let text = include_str!(concat!(env!("OUT_DIR"), "/", $stem, ".text"));
        $crate::risc::Names { text, starts: &STARTS, index: &INDEX }
    }};
}

/// Defines an architecture's `Mnemonic` and `TABLE`.
macro_rules! architecture_table {
    ($name:literal) => {
        include!(concat!(env!("OUT_DIR"), "/", $name, ".rs"));

        impl From<Mnemonic> for $crate::risc::MnemonicId {
            #[inline]
            fn from(mnemonic: Mnemonic) -> Self {
                Self(mnemonic as u16)
            }
        }

        pub static TABLE: $crate::risc::Table = {
            $crate::table!(ROWS: $crate::risc::Row = concat!("/", $name, ".rows"));
            $crate::table!(FIRST_ROWS: u16 = concat!("/", $name, ".first_rows"));
            let indices = [architecture_table!($name, ".narrow"), architecture_table!($name, ".wide")];
            $crate::risc::Table { rows: &ROWS, first_rows: &FIRST_ROWS, mnemonics: $crate::risc::names!($name), indices }
        };
    };
    ($name:literal, $size:literal) => {{
        $crate::table!(KEY: $crate::risc::Field = concat!("/", $name, $size, ".key"));
        $crate::table!(STARTS: u32 = concat!("/", $name, $size, ".starts"));
        $crate::table!(ROWS: u16 = concat!("/", $name, $size, ".rows"));
        $crate::risc::Index { key: &KEY, starts: &STARTS, rows: &ROWS }
    }};
}

pub(crate) use {architecture_table, names};

impl Names {
    #[inline]
    fn name(&self, number: usize) -> &'static str {
        &self.text[self.starts[number].into()..self.starts[number + 1].into()]
    }

    #[inline]
    fn find(&self, name: &[u8]) -> Option<u16> {
        let entries = (name_hash(name)..).map(|slot| self.index[slot & (self.index.len() - 1)]);
        entries.map_while(|entry| entry.checked_sub(1)).find(|&number| self.name(number.into()).as_bytes() == name)
    }
}

impl Word {
    /// The operand for a keyword in lower case.
    pub fn named(name: &[u8]) -> Option<Operand> {
        WORDS.find(name).map(|number| Operand::new(Kind::Word, number.into()))
    }

    /// The keyword that an operand's number stands for.
    pub fn name(number: i64) -> &'static str {
        WORDS.name(number as usize)
    }
}

/// Keywords, each with its code.
pub(super) fn set(number: u16) -> &'static [[u16; 2]] {
    &SET_ENTRIES[SET_STARTS[usize::from(number)].into()..SET_STARTS[usize::from(number) + 1].into()]
}

impl SlotId {
    #[inline]
    pub fn get(self) -> &'static Slot {
        &SLOTS[usize::from(self.0)]
    }
}

#[derive(Clone, Copy)]
pub struct Encoding {
    /// Thumb's first halfword is the high one.
    pub bits: u32,
    pub row: &'static Row,
    /// The position of the operand that has a symbol. Its field is left empty.
    pub symbolic: Option<u8>,
}

impl Row {
    #[inline]
    pub fn size(&self) -> u8 {
        if self.needs.has(Context::NARROW) { 2 } else { 4 }
    }

    #[inline]
    pub fn slots(&self) -> impl Iterator<Item = &'static Slot> {
        self.slots[..self.count.into()].iter().map(|slot| slot.get())
    }

    /// Operands that share a field, and fields that a choice has fixed, must agree.
    #[inline]
    fn encode(&'static self, instruction: &Instruction) -> Option<Encoding> {
        let (mut bits, mut known, mut previous, mut symbolic) = (self.bits, self.mask, 0, None);
        match (self.condition_shift, instruction.condition) {
            (Row::NO_CONDITION, None) => {}
            (Row::NO_CONDITION, Some(_)) => return None,
            (shift, condition) => bits |= (condition.unwrap_or(Condition::Al) as u32) << shift,
        }
        for (position, (operand, slot)) in (0..).zip(instruction.operands().iter().zip(self.slots())) {
            if operand.symbol.is_some() {
                (self.takes_symbol(slot, operand.modifier) && symbolic.replace(position).is_none()).then_some(())?;
            } else if !operand.kind.is_punctuation() {
                let (field, mask) = slot.encode(operand.number, previous)?;
                if (bits ^ field) & known & mask != 0 {
                    return None;
                }
                (bits, known, previous) = (bits | field, known | mask, operand.number);
            }
        }
        Some(Encoding { bits, row: self, symbolic })
    }

    /// A plain symbol may yet turn out to be a constant, so any roomy field will wait for it; but not where one
    /// operand's code depends on another.
    fn takes_symbol(&self, slot: &Slot, modifier: Modifier) -> bool {
        let is_roomy = || self.size() == 4 && slot.field.width() != 0;
        let is_entangled = || self.slots().any(|slot| matches!(slot.codec, Codec::LastBit | Codec::Width));
        slot.reference != Reference::None || modifier == Modifier::None && is_roomy() && !is_entangled()
    }

    #[inline]
    fn decode(&self, bits: u32) -> Option<Instruction> {
        let mut instruction = Instruction::new(MnemonicId(self.mnemonic), ());
        if self.condition_shift != Row::NO_CONDITION {
            let condition = Condition::numbered(bits >> self.condition_shift);
            // ARM uses the last conditions' encodings for other instructions.
            instruction.condition = match (condition, self.needs.has(Context::CONDITIONAL)) {
                (Condition::Al | Condition::Nv, true) if self.needs.has(Context::THUMB) => return None,
                (Condition::Nv, false) => return None,
                (Condition::Al, false) => None,
                _ => Some(condition),
            };
        }
        let mut previous = 0;
        for slot in self.slots() {
            if slot.kind.is_punctuation() {
                slot.kind.add_to(&mut instruction);
            } else {
                previous = slot.decode(bits, previous)?;
                Operand::new(slot.kind, previous).add_to(&mut instruction);
            }
        }
        Some(instruction)
    }
}

impl Table {
    pub fn rows(&self) -> &'static [Row] {
        self.rows
    }

    /// `name` is in lower case.
    #[inline]
    pub fn mnemonic_named(&self, name: &[u8]) -> Option<MnemonicId> {
        self.mnemonics.find(name).map(MnemonicId)
    }

    #[inline]
    pub fn name(&self, mnemonic: MnemonicId) -> &'static str {
        self.mnemonics.name(mnemonic.0.into())
    }

    #[inline]
    fn rows_of(&self, MnemonicId(number): MnemonicId) -> &'static [Row] {
        &self.rows[self.first_rows[usize::from(number)].into()..self.first_rows[usize::from(number) + 1].into()]
    }

    /// The rows for an instruction's mnemonic and kinds of operand.
    #[inline]
    pub fn candidates(&self, instruction: &Instruction) -> impl Iterator<Item = &'static Row> + use<> {
        let (rows, shape) = (self.rows_of(instruction.mnemonic), instruction.shape());
        rows[rows.partition_point(|row| row.shape < shape)..].iter().take_while(move |row| row.shape == shape)
    }

    /// Whether an operand of this kind can come next.
    pub fn may_continue(&self, start: &Instruction, kind: Kind) -> bool {
        let position = KIND_BITS * start.operands().len();
        let (shape, mask) = (start.shape() | (kind as u64) << position, (1 << (position + KIND_BITS)) - 1);
        self.rows_of(start.mnemonic).iter().any(|row| row.shape & mask == shape)
    }

    #[inline]
    pub fn encode(&self, instruction: &Instruction, context: Context) -> Option<Encoding> {
        let conditional = if instruction.condition.is_some() { Context::CONDITIONAL } else { Context(0) };
        let context = context.with(MARKS).with(Context::PARSED).with(conditional);
        self.candidates(instruction).filter(|row| context.has(row.needs)).find_map(|row| row.encode(instruction))
    }

    /// The context says whether the instruction is narrow or wide.
    pub fn decode(&self, bits: u32, context: Context) -> Option<(Instruction, &'static Row)> {
        let index = &self.indices[usize::from(context.has(Context::WIDE))];
        let key = index.key[0].read(bits) as usize;
        let holds = context.with(MARKS).with(Context::SHOWN).with(Context::CONDITIONAL);
        let numbers = &index.rows[index.starts[key] as usize..index.starts[key + 1] as usize];
        let rows = numbers.iter().map(|&number| &self.rows[usize::from(number)]);
        rows.filter(|row| bits & row.mask == row.bits && holds.has(row.needs)).find_map(|row| {
            let instruction = row.decode(bits)?;
            let is_chosen = || self.encode(&instruction, context).is_some_and(|encoding| encoding.bits == bits);
            (!row.needs.has(Context::CANONICAL) || is_chosen()).then_some((instruction, row))
        })
    }
}
