//! The source line of a place in an object, from its debug information.

use crate::Link;
use crate::elf::SHF_COMPRESSED;
use crate::input::compressed;
use crate::input::object::{Home, Object, ObjectId, Section, SectionId};
use crate::port::{Operand, Port};
use base::HashMap;
use gimli::{DwarfSections, EndianSlice, LittleEndian};
use std::ops::Range;
use std::sync::Mutex;

/// Each object's line table is read when a message first needs it.
#[derive(Default)]
pub struct Lines(Mutex<HashMap<ObjectId, Table>>);

struct Table {
    /// An object's sections all start at zero, so they are given addresses that tell them apart.
    addresses: Vec<u64>,
    /// In order of address.
    rows: Vec<(Range<u64>, String)>,
}

impl Link {
    /// `file:line`
    pub fn source_line(&self, section: SectionId, offset: u64) -> Option<String> {
        let mut tables = self.report.lines.0.lock().ok()?;
        let table =
            tables.entry(section.object).or_insert_with(|| Table::read(&self.objects[section.object], self.port));
        let address = table.addresses[section.index as usize].wrapping_add(offset);
        let (range, line) = table.rows[..table.rows.partition_point(|(range, _)| range.start <= address)].last()?;
        range.contains(&address).then(|| line.clone())
    }
}

impl Table {
    fn read(object: &Object, port: &Port) -> Table {
        let mut next = 1u64;
        let place = |(index, section): (u32, &Section)| {
            let start = next;
            next = next.wrapping_add(if section.is_loaded() { object.header(index).size } else { 0 });
            if section.is_loaded() { start } else { 0 }
        };
        let addresses: Vec<u64> = (0..).zip(&object.sections).map(place).collect();
        let mut rows = rows(object, port, &addresses).unwrap_or_default();
        rows.sort_by_key(|(range, _)| (range.start, range.end));
        Table { addresses, rows }
    }
}

fn rows(object: &Object, port: &Port, addresses: &[u64]) -> Option<Vec<(Range<u64>, String)>> {
    object.section_named(".debug_line")?;
    let load = |id: gimli::SectionId| {
        Ok::<_, ()>(
            object.section_named(id.name()).map_or(Vec::new(), |index| relocated(object, port, index, addresses)),
        )
    };
    let sections = DwarfSections::load(load).ok()?;
    let context =
        addr2line::Context::from_dwarf(sections.borrow(|bytes| EndianSlice::new(bytes, LittleEndian))).ok()?;
    let row = |(start, size, found): (u64, u64, addr2line::Location)| {
        Some((start..start.wrapping_add(size), format!("{}:{}", found.file?, found.line?)))
    };
    Some(context.find_location_range(0, u64::MAX).ok()?.filter_map(row).collect())
}

/// A debug section as it would be if the object were linked by itself.
fn relocated(object: &Object, port: &Port, index: u32, addresses: &[u64]) -> Vec<u8> {
    let stored = object.file.contents_of(index).unwrap_or_default();
    let mut bytes = match object.header(index).flags.contains(SHF_COMPRESSED) {
        true => compressed::expand(stored, object.file.class).unwrap_or_default().0,
        false => stored.to_vec(),
    };
    for relocation in object.relocations(index).iter() {
        let (symbol, addend) = (object.symbol(relocation.symbol), port.addend_of(&relocation, &bytes));
        if let Some(recipe) =
            port.recipe(relocation.kind).filter(|found| matches!(found.operand, Operand::Symbol | Operand::Term))
            && let Home::Section(section) = object.home_of(relocation.symbol, &symbol)
            && let Some(place) =
                bytes.get_mut(relocation.offset as usize..).filter(|rest| rest.len() >= recipe.field.size.into())
        {
            recipe
                .field
                .store(place, addresses[section as usize].wrapping_add(symbol.value).wrapping_add_signed(addend));
        }
    }
    bytes
}
