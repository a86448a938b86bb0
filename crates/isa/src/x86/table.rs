//! The tables that the build script wrote, and the ways into them. They hold no pointers, so they need no
//! relocation and only the pages that are read are ever loaded.

use super::form::{self, Form, INDEX_SLOTS, Spelling, Suffixes};
use crate::table;
use std::fmt;

include!(concat!(env!("OUT_DIR"), "/mnemonic.rs"));

table!(FORMS: Form = "/forms");
table!(FORM_INDEX: u16 = "/form_index");
table!(SPELLINGS: Spelling = "/spellings");
table!(SPELLING_INDEX: u16 = "/spelling_index");

/// The number of the first row, from a key's home slot on, that `is_wanted`.
#[inline(always)]
fn probe(index: &[u16; INDEX_SLOTS], mut slot: usize, is_wanted: impl Fn(usize) -> bool) -> Option<usize> {
    loop {
        let row = usize::from(index[slot % INDEX_SLOTS]).checked_sub(1)?;
        if is_wanted(row) {
            return Some(row);
        }
        slot += 1;
    }
}

/// The forms of `mnemonic` that take these kinds of operand, best first.
#[inline(always)]
pub(super) fn forms_for(mnemonic: Mnemonic, kinds: u32) -> impl Iterator<Item = &'static Form> {
    let has_key = move |form: &Form| form.kinds == kinds && form.mnemonic == mnemonic;
    let first = probe(&FORM_INDEX, form::form_slot(mnemonic as u16, kinds), |row| has_key(&FORMS[row]));
    FORMS[first.unwrap_or(FORMS.len())..].iter().take_while(move |form| has_key(form))
}

/// Every form of every instruction.
pub fn forms() -> &'static [Form] {
    &FORMS
}

impl Mnemonic {
    /// Intel's name, in lower case.
    pub fn name(self) -> &'static str {
        let text = &SPELLINGS[self as usize].text;
        let length = text.iter().position(|&letter| letter == 0).unwrap_or(text.len());
        str::from_utf8(&text[..length]).unwrap_or_default()
    }

    /// The mnemonic with this name or alias, in either case.
    pub fn named(text: &[u8]) -> Option<Mnemonic> {
        Spelling::find(text).map(|spelling| spelling.mnemonic)
    }
}

impl fmt::Debug for Mnemonic {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(self.name())
    }
}

impl Spelling {
    /// Looks up a name that has no suffix, in either case.
    #[inline]
    pub fn find(text: &[u8]) -> Option<Spelling> {
        // Gathering the letters in registers spares a wide load from waiting for many narrow stores.
        let (start, end) = text.split_at(text.len().min(16));
        let start = start.iter().rev().fold(0, |start, letter| start << 8 | u128::from(letter.to_ascii_lowercase()));
        let is_wanted = |row: usize| {
            let Spelling { text: [.., first, second], .. } = SPELLINGS[row];
            let length = usize::from(first != 0) + usize::from(second != 0);
            SPELLINGS[row].start() == start && end.eq_ignore_ascii_case(&[first, second][..length])
        };
        probe(&SPELLING_INDEX, form::spelling_slot(start), is_wanted).map(|row| SPELLINGS[row])
    }

    /// Looks up a name that ends in one of AT&T's size suffixes.
    #[inline]
    pub fn find_suffixed(text: &[u8]) -> Option<Spelling> {
        (1..=2).find_map(|length| {
            let (stem, suffix) = text.split_at(text.len().checked_sub(length)?);
            let spelling = Spelling::find(stem)?;
            let mut sizes = spelling.suffixes.sizes().iter();
            let &(_, size) = sizes.find(|(letters, _)| letters.as_bytes().eq_ignore_ascii_case(suffix))?;
            Some(Spelling { size, ..spelling })
        })
    }

    /// The immediate operand that the name stands for, as `cmpltps` does for 1.
    pub fn immediate(&self) -> Option<u8> {
        self.predicate.checked_sub(1)
    }
}

impl Suffixes {
    pub(super) fn sizes(self) -> &'static [(&'static str, u8)] {
        match self {
            Suffixes::None => &[],
            Suffixes::Integer => &[("l", 4), ("q", 8), ("b", 1), ("w", 2)],
            Suffixes::Vector => &[("l", 4), ("q", 8), ("x", 16), ("y", 32), ("z", 64)],
            Suffixes::X87Float => &[("s", 4), ("l", 8), ("t", 10)],
            Suffixes::X87Integer => &[("s", 2), ("l", 4), ("q", 8), ("ll", 8)],
        }
    }

    pub(super) fn of(mnemonic: Mnemonic) -> Suffixes {
        SPELLINGS[mnemonic as usize].suffixes
    }
}
