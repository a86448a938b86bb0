//! Compiles the tables of AArch64, RISC-V and ARM. `tables/README.md` explains their notation.

mod expand;
mod operand;
mod output;
#[path = "../../src/risc/row.rs"]
pub mod row;

use expand::{Choices, Macros};
use row::{Context, Field, KIND_BITS, MOST_OPERANDS, Row, Slot, SlotId};
use std::collections::HashMap;
use std::hash::Hash;

const ARCHITECTURES: [(&str, &[&str]); 3] =
    [("aarch64", &["aarch64.txt"]), ("riscv", &["riscv.txt"]), ("arm", &["arm.txt", "arm-vector.txt"])];

#[rustfmt::skip]
const CONTEXTS: [(&str, Context); 13] = [
    ("parsed", Context::PARSED), ("shown", Context::SHOWN), ("arm", Context::ARM), ("thumb", Context::THUMB),
    ("inside", Context::INSIDE), ("outside", Context::OUTSIDE), ("conditional", Context::CONDITIONAL),
    ("zba", Context::ZBA), ("zbb", Context::ZBB), ("zbs", Context::ZBS),
    ("w", Context::SUFFIX_W), ("n", Context::SUFFIX_N), ("canonical", Context::CANONICAL),
];

/// Numbers things in the order in which they first come.
pub struct Numbering<T> {
    all: Vec<T>,
    numbers: HashMap<T, u16>,
}

impl<T> Default for Numbering<T> {
    fn default() -> Self {
        Numbering { all: Vec::new(), numbers: HashMap::new() }
    }
}

impl<T: Clone + Eq + Hash> Numbering<T> {
    fn number(&mut self, item: impl Into<T>) -> u16 {
        *self.numbers.entry(item.into()).or_insert_with_key(|item| {
            self.all.push(item.clone());
            u16::try_from(self.all.len() - 1).unwrap()
        })
    }
}

/// What the architectures have between them.
#[derive(Default)]
pub struct Shared {
    slots: Numbering<Slot>,
    words: Numbering<String>,
    /// The numbers of the sets, by their latest names.
    sets: HashMap<String, u16>,
    set_starts: Vec<u16>,
    set_entries: Vec<[u16; 2]>,
}

#[derive(Default)]
struct Table {
    rows: Numbering<Row>,
    mnemonics: Numbering<String>,
    /// For instructions of 16 and of 32 bits.
    keys: [Field; 2],
    macros: Macros,
    /// What every row needs, for now.
    section: String,
}

pub fn build() {
    let mut shared = Shared::default();
    for (name, files) in ARCHITECTURES {
        let mut table = Table::default();
        for file in files {
            let text = std::fs::read_to_string(format!("tables/{file}")).unwrap().replace("\\\n    ", "");
            for line in text.lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
                // Cargo shows this if the line turns out to be wrong.
                eprintln!("{line}");
                table.read(line, &mut shared);
            }
        }
        output::write_table(name, &table);
    }
    output::write_shared(shared);
}

impl Shared {
    fn define_set(&mut self, definition: &str) {
        let (name, members) = definition.split_once(' ').unwrap();
        self.sets.insert(name.into(), self.set_starts.len() as u16);
        self.set_starts.push(self.set_entries.len() as u16);
        let mut next = 0;
        for member in members.split_whitespace() {
            let (word, code) = match member.split_once('=') {
                Some((word, code)) => match code.strip_prefix("0x") {
                    Some(digits) => (word, u16::from_str_radix(digits, 16).unwrap()),
                    None => (word, code.parse().unwrap()),
                },
                None => (member, next),
            };
            self.set_entries.push([self.words.number(word), code]);
            next = code + 1;
        }
    }
}

impl Table {
    fn read(&mut self, line: &str, shared: &mut Shared) {
        match line.split_once(' ').unwrap_or((line, "")) {
            ("let", definition) => {
                let (name, text) = definition.split_once(" = ").unwrap();
                self.macros.insert(name.into(), text.into());
            }
            ("set", definition) => shared.define_set(definition),
            ("with", needs) => self.section = needs.into(),
            ("index", pattern) => self.keys[pattern.len() / 32] = operand::field("k", &bits_of(pattern)),
            ("names", names) => names.split(' ').for_each(|name| _ = self.mnemonics.number(name)),
            _ => {
                let (pattern, template) = line.split_once("  ").expect("two spaces end a pattern");
                let template = format!("{template} {}", self.section);
                let [pattern, template] = [pattern, &template].map(|text| expand::substitute(text, &self.macros));
                expand::expand(&pattern, &template, &mut Vec::new(), &mut |pattern, template, choices| {
                    self.add_row(&bits_of(pattern), template, choices, shared)
                });
            }
        }
    }

    fn add_row(&mut self, pattern: &[char], template: &str, choices: &Choices, shared: &mut Shared) {
        let spaced = spread_punctuation(template);
        let (attributes, words): (Vec<_>, Vec<_>) = spaced.split_whitespace().partition(|word| word.starts_with('@'));
        let size = match pattern.len() {
            16 => Context::NARROW,
            32 => Context::WIDE,
            length => panic!("the pattern has {length} bits"),
        };
        let needs = attributes.iter().map(|name| operand::look_up(&CONTEXTS, &name[1..]).expect("a known attribute"));
        let slots: Vec<Slot> = words[1..].iter().map(|text| operand::slot(text, pattern, shared)).collect();
        let (bits, mask) = fixed_bits(pattern, choices, &slots);
        let mut row = Row {
            shape: slots.iter().rev().fold(0, |shape, slot| shape << KIND_BITS | slot.kind as u64),
            bits,
            mask,
            slots: [SlotId(0); MOST_OPERANDS],
            mnemonic: self.mnemonics.number(words[0]),
            needs: needs.fold(size, Context::with),
            count: slots.len() as u8,
            condition_shift: pattern.iter().position(|&bit| bit == 'C').map_or(Row::NO_CONDITION, |shift| shift as u8),
        };
        for (position, slot) in slots.into_iter().enumerate() {
            row.slots[position] = SlotId(shared.slots.number(slot));
        }
        self.rows.number(row);
    }
}

/// The lowest first.
fn bits_of(pattern: &str) -> Vec<char> {
    pattern.chars().rev().filter(|&bit| bit != ' ').collect()
}

/// Puts spaces between all operands. A `!` before a digit belongs to its field.
fn spread_punctuation(template: &str) -> String {
    let pieces = template.char_indices().map(|(position, letter)| match letter {
        ',' | '#' => " ".into(),
        '!' if template[position + 1..].starts_with(|next: char| next.is_ascii_digit()) => "!".into(),
        '[' | ']' | '(' | ')' | '!' | '^' => format!(" {letter} "),
        _ => letter.to_string(),
    });
    pieces.collect()
}

/// The bits that no operand changes, and a mask of them.
fn fixed_bits(pattern: &[char], choices: &Choices, slots: &[Slot]) -> (u32, u32) {
    let places =
        |wanted: char| (0..).zip(pattern).filter(move |&(_, &bit)| bit == wanted).map(|(place, _)| 1u32 << place);
    let in_field =
        |field: &Field| (0..field.width()).filter_map(|bit| field.spread(1 << bit)).map(|(bits, _)| bits).sum::<u32>();
    let open = slots.iter().fold(0, |open, slot| open | in_field(&slot.field) | in_field(&slot.copy));
    let (mut bits, mut mask) = (places('1').sum(), !(open | places('.').chain(places('C')).sum::<u32>()));
    for &(letter, value) in choices.iter().filter(|(letter, _)| !letter.is_ascii_digit()) {
        for (index, place) in places(letter).enumerate() {
            bits |= place * (value >> index & 1);
            mask |= place;
        }
    }
    (bits, mask)
}
