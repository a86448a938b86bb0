//! Naming an address in a listing: by the nearest symbol at or before it.
//!
//! Several symbols often share an address, and in an object every section starts at zero, so most
//! of the work is in choosing.

use super::Dump;
use crate::view;
use base::Result;
use binary::Text;
use binary::elf::*;
use std::borrow::Cow;
use std::cmp::Reverse;

pub struct Label<'a> {
    pub address: u64,
    pub name: Cow<'a, [u8]>,
    pub symbol: Symbol<'a>,
    pub origin: Origin,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Origin {
    Table(usize),
    DynamicTable(usize),
    /// Made up for an entry of the procedure linkage table.
    Stub,
}

pub struct Labels<'a> {
    dump: &'a Dump<'a>,
    /// By address; among equals, the best first.
    all: Vec<Label<'a>>,
    /// For each section, the positions in `all` of its best label for each address.
    by_section: Vec<Vec<usize>>,
    /// The loader's relocations by address, which give names to the slots of the GOT.
    slots: Vec<Relocation>,
    /// Whether sections have yet to be given their addresses, so that they overlap.
    is_unlinked: bool,
}

impl Label<'_> {
    /// Functions beat variables, which beat plain labels; then global beats weak, and weak local.
    fn rank(&self) -> impl Ord {
        let Symbol { kind, binding, size, .. } = self.symbol;
        let is_file_name = self.name.ends_with(b".o") || self.name.ends_with(b".a");
        let kind = (is_file_name, kind == STT_SECTION, kind != STT_FUNC, kind != STT_OBJECT);
        (kind, binding == STB_LOCAL, binding != STB_GLOBAL, Reverse(size), self.name.starts_with(b"."), &self.name)
    }
}

impl<'a> Labels<'a> {
    pub fn new(dump: &'a Dump<'a>) -> Result<Labels<'a>> {
        let (elf, is_stripped) = (dump.elf, dump.symbols.len() <= 1);
        let mut slots = dump.dynamic_relocations()?;
        slots.sort_by_key(|slot| slot.offset);
        let symbols = if is_stripped { &dump.dynamic_symbols } else { &dump.symbols };
        let label = |(index, symbol): (usize, &Symbol<'a>)| {
            let origin = if is_stripped { Origin::DynamicTable(index) } else { Origin::Table(index) };
            Label { address: view::address(elf, symbol), name: elf.name_of(symbol).into(), symbol: *symbol, origin }
        };
        let mut all: Vec<Label> =
            symbols.iter().enumerate().filter(|(_, symbol)| is_useful(elf, symbol)).map(label).collect();
        all.extend(super::plt::stubs(dump, &slots)?);
        all.sort_by(|a, b| a.address.cmp(&b.address).then_with(|| a.rank().cmp(&b.rank())));
        let mut by_section = vec![Vec::new(); elf.sections.len()];
        for (position, label) in all.iter().enumerate() {
            let Some(home) = elf.section_of(&label.symbol) else { continue };
            let own: &mut Vec<usize> = &mut by_section[home.index as usize];
            if own.last().is_none_or(|&last| all[last].address != label.address) {
                own.push(position);
            }
        }
        Ok(Labels { dump, all, by_section, slots, is_unlinked: dump.relocation_sections.iter().any(Option::is_some) })
    }

    pub fn named(&self, name: &[u8], section: &Section) -> Option<&Label<'a>> {
        let is_it = |label: &&Label| {
            label.symbol.place == Place::Section(section.index) && *self.dump.settings.spelling.of(&label.name) == *name
        };
        self.all.iter().find(is_it)
    }

    /// What `-l` calls code that has no debug information. Of a function's aliases, it takes the first in the table.
    pub fn function_name(&self, label: &Label) -> Option<&[u8]> {
        let from = self.all.partition_point(|other| other.address < label.address);
        let aliases = self.all[from..].iter().take_while(|other| other.address == label.address);
        let listed =
            aliases.filter(|other| other.symbol.place == label.symbol.place).filter_map(|alias| match alias.origin {
                Origin::Table(index) => Some((Reverse(alias.symbol.size), index, &*alias.name)),
                _ => None,
            });
        listed.min().map(|(.., name)| name)
    }

    /// Among a section's own labels, the one that names `address`, and the first one past it.
    pub fn around(&self, address: u64, section: &Section) -> (Option<&Label<'a>>, Option<&Label<'a>>) {
        let own = &self.by_section[section.index as usize];
        let next = own.partition_point(|&position| self.all[position].address <= address);
        let label = |index: usize| own.get(index).map(|&position| &self.all[position]);
        (label(next.saturating_sub(1)), label(next))
    }

    /// Prints `ADDRESS <NAME+OFFSET>` for an address that an instruction in `section` refers to.
    pub fn print_reference(&self, address: u64, section: &Section, out: &mut Text) {
        let shows_number = !self.dump.settings.no_addresses;
        if self.all.is_empty() {
            if shows_number {
                out.put("0x").hex(address, 0);
            }
            return;
        }
        if shows_number {
            out.hex(address, 0).byte(b' ');
        }
        if self.is_unlinked && address.wrapping_sub(section.address) < section.size {
            return self.print(self.around(address, section).0, address, section, out);
        }
        let label = self.nearest(address, section);
        let is_good = label.origin == Origin::Stub || label.symbol.place == Place::Section(section.index);
        match if is_good { None } else { self.slot_symbol(address) } {
            Some(slot) if slot.symbol.is_defined() => self.print(Some(&slot), address, section, out),
            Some(slot) => self.print(Some(&slot), slot.address, section, out),
            None => self.print(Some(label), address, section, out),
        }
    }

    /// The same, for an offset from a relocation's symbol.
    pub fn print_relocated(&self, offset: u64, symbol: &Symbol, section: &Section, out: &mut Text) {
        let mask = u64::MAX >> (64 - 4 * self.dump.address_width());
        let address = view::address(self.dump.elf, symbol).wrapping_add(offset) & mask;
        if symbol.place != Place::Undefined || self.all.is_empty() {
            return self.print_reference(address, section, out);
        } else if !self.dump.settings.no_addresses {
            out.hex(address, 0).byte(b' ');
        }
        let label = Label { address, name: symbol.name.into(), symbol: *symbol, origin: Origin::Stub };
        self.print(Some(&label), address, section, out);
    }

    fn nearest(&self, address: u64, section: &Section) -> &Label<'a> {
        let last = self.all.partition_point(|label| label.address <= address).saturating_sub(1);
        let found = self.all[last].address;
        if last == 0 || self.all[last - 1].address != found && found <= address {
            return &self.all[last];
        }
        let best = || &self.all[self.all.partition_point(|label| label.address < found)];
        self.around(found, section).0.filter(|own| own.address == found).unwrap_or_else(best)
    }

    /// The symbol whose address the loader will store at `address`.
    fn slot_symbol(&self, address: u64) -> Option<Label<'a>> {
        let slots = self.slots[self.slots.partition_point(|slot| slot.offset < address)..].iter();
        let index = slots.take_while(|slot| slot.offset == address).find(|slot| slot.symbol != 0)?.symbol as usize;
        let symbol = *self.dump.dynamic_symbols.get(index)?;
        Some(Label { address: symbol.value, name: symbol.name.into(), symbol, origin: Origin::DynamicTable(index) })
    }

    /// Prints `<NAME+OFFSET>`, by the section's name if there is no label.
    pub fn print(&self, label: Option<&Label>, address: u64, section: &Section, out: &mut Text) {
        out.byte(b'<');
        match label {
            Some(Label { name, origin: Origin::DynamicTable(index), .. }) => {
                self.dump.print_name(name, Some(*index), out)
            }
            Some(label) => self.dump.print_name(&label.name, None, out),
            None => _ = out.put(section.name),
        }
        let start = label.map_or(section.address, |label| label.address);
        if address != start {
            out.put(if address < start { "-0x" } else { "+0x" }).hex(address.abs_diff(start), 0);
        }
        out.byte(b'>');
    }
}

fn is_useful(elf: &Elf, symbol: &Symbol) -> bool {
    let name = elf.name_of(symbol);
    let is_table = name.starts_with(b".plt") || name.starts_with(b".got");
    !name.is_empty()
        && (is_table || !view::is_marker(symbol))
        && !matches!(symbol.place, Place::Undefined | Place::Common)
        && !is_hidden_by_assembler(elf, symbol)
}

/// RISC-V's branches have relocations, so the labels that they go to are kept, and shown. Not so the label that
/// GNU as makes up for an `auipc`.
fn is_hidden_by_assembler(elf: &Elf, symbol: &Symbol) -> bool {
    match elf.header.machine {
        EM_RISCV => symbol.name == b".L0 " || symbol.name.starts_with(b"$") && view::is_special(elf, symbol),
        _ => view::is_special(elf, symbol),
    }
}
