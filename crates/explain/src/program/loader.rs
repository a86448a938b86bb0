//! What is left to do when the program starts, read from the same tables that the dynamic loader will read.

use crate::json::{Json, json};
use crate::{hex, text};
use base::{HashMap, Result};
use binary::elf::*;
use link::Account;

pub struct Loader {
    pub interpreter: Option<String>,
    pub libraries: Vec<String>,
    /// The words that wait for a symbol to be looked up, or for a function that chooses one to be called.
    pub lookups: Vec<Lookup>,
    /// How many words only need the load address added.
    pub relative_count: usize,
    is_lazy: bool,
    constructors: Vec<String>,
}

pub struct Lookup {
    pub symbol: String,
    relocation: &'static str,
    address: u64,
    section: String,
    /// The PLT entry that jumps through the word.
    stub: Option<u64>,
}

impl Loader {
    pub fn read(elf: &Elf, account: &Account) -> Result<Loader> {
        let (dynamic, symbols) = (elf.dynamic()?, elf.symbols_of_kind(SHT_DYNSYM)?);
        let tables = elf.sections.iter().filter(|section| section.holds_relocations() && section.is_allocated());
        let relocations = tables.map(|table| elf.relocations(table)).collect::<Result<Vec<_>>>()?.concat();
        let packed = elf.section_of_kind(SHT_RELR).map_or(Ok(Vec::new()), |table| elf.relative_relocations(table))?;
        let name =
            |relocation: &Relocation| inspect::relocation_name(elf.header.machine, relocation.kind).unwrap_or_default();
        let (relative, others): (Vec<_>, Vec<_>) =
            relocations.iter().partition(|found| name(found).ends_with("_RELATIVE"));
        let stubs: HashMap<u64, _> = account.stubs().into_iter().map(|stub| (stub.slot, stub)).collect();
        let lookup = |relocation: &Relocation| {
            let (stub, named) = (stubs.get(&relocation.offset), symbols.get(relocation.symbol as usize));
            let holds = |section: &&Section| relocation.offset.wrapping_sub(section.address) < section.size;
            let mut loaded = elf.sections.iter().rev().filter(|section| section.is_allocated());
            Lookup {
                symbol: stub
                    .map(|stub| stub.symbol.clone())
                    .or(named.map(|symbol| text(symbol.name)))
                    .unwrap_or_default(),
                relocation: name(relocation),
                address: relocation.offset,
                section: loaded.find(holds).map(|section| text(section.name)).unwrap_or_default(),
                stub: stub.map(|stub| stub.address),
            }
        };
        Ok(Loader {
            interpreter: elf.interpreter().map(text),
            libraries: dynamic.names(DT_NEEDED).map(text).collect(),
            lookups: others.into_iter().map(lookup).collect(),
            relative_count: relative.len() + packed.len(),
            is_lazy: !dynamic.has_flag(DF_1_NOW),
            constructors: constructors(elf, &relative)?,
        })
    }

    pub fn json(&self) -> Json {
        let lookup = |Lookup { symbol, relocation, address, section, stub }: &Lookup| {
            json!({
                "symbol": symbol,
                "relocation": relocation,
                "address": hex(*address),
                "section": section,
                "stub": stub.map(hex),
            })
        };
        json!({
            "interpreter": self.interpreter,
            "libraries": self.libraries,
            "lookups": self.lookups.iter().map(lookup).collect::<Json>(),
            "relativeCount": self.relative_count,
            "isLazy": self.is_lazy,
            "constructors": self.constructors,
        })
    }
}

/// The functions in `.init_array`. An entry's address is in its relocation, if that has room for it.
fn constructors(elf: &Elf, relative: &[&Relocation]) -> Result<Vec<String>> {
    let Some(array) = elf.section_of_kind(SHT_INIT_ARRAY) else { return Ok(Vec::new()) };
    let addends: HashMap<u64, i64> = relative.iter().map(|relocation| (relocation.offset, relocation.addend)).collect();
    let symbols = elf.symbols_of_kind(SHT_SYMTAB)?;
    let functions: HashMap<u64, &[u8]> =
        symbols.iter().filter(|symbol| symbol.kind == STT_FUNC).map(|symbol| (symbol.value, symbol.name)).collect();
    let name = |(word, place): (u64, u64)| {
        let address = addends.get(&place).filter(|addend| **addend != 0).map_or(word, |addend| *addend as u64);
        functions.get(&address).map_or(format!("{address:#x}"), |name| text(name))
    };
    Ok(elf.words(elf.contents(array)?).zip((array.address..).step_by(elf.word_size())).map(name).collect())
}
