//! The last three stages side by side: each line of assembly, the bytes that it became in the object with their
//! holes, and the same bytes in the program.

use super::source::{Place, Source};
use crate::json::{Json, json};
use crate::program::Program;
use crate::{hex, text};
use asm::Listed;
use base::{HashMap, Result};
use binary::elf::{Elf, Relocation, Section};
use link::account::{Filling, LinkedObject, Term};
use std::ffi::OsStr;
use std::ops::Range;
use std::os::unix::ffi::OsStrExt;
use target::Target;

/// Of a long run of data, only so much is shown.
const MOST_BYTES: usize = 64;

#[derive(Default)]
pub struct Machine {
    rows: Vec<Row>,
    /// `None` until the text has been assembled.
    pub sizes: Option<Sizes>,
}

/// Only what will be loaded is counted.
#[derive(Default)]
pub struct Sizes {
    pub code: u64,
    pub data: u64,
    pub holes: usize,
}

struct Row {
    /// In the assembly text.
    start: usize,
    text: String,
    place: Place,
    bytes: Option<Bytes>,
}

struct Bytes {
    section: u32,
    range: Range<u64>,
    /// Empty in a section that takes no room in the file.
    first: Vec<u8>,
    holes: Vec<Hole>,
    linked: Option<(u64, Vec<u8>)>,
}

struct Hole {
    offset: u64,
    size: u8,
    relocation: &'static str,
    symbol: String,
    addend: i64,
    filling: Option<Filling>,
}

/// Each line of `text`, with where it starts.
pub fn lines(text: &[u8]) -> impl Iterator<Item = (usize, String)> {
    text.split_inclusive(|&byte| byte == b'\n').scan(0, |start, line| {
        Some((std::mem::replace(start, *start + line.len()), crate::text(line.trim_ascii_end())))
    })
}

impl Machine {
    pub fn new(text: &[u8]) -> Machine {
        let row = |(start, text)| Row { start, text, place: Place::NOWHERE, bytes: None };
        Machine { rows: lines(text).map(row).collect(), sizes: None }
    }

    pub fn instruction_count(&self) -> usize {
        let is_instruction = |text: &str| text.starts_with(|first: char| first.is_ascii_alphabetic());
        self.rows.iter().filter(|row| row.text.strip_prefix('\t').is_some_and(is_instruction)).count()
    }

    fn row_at(&mut self, offset: usize) -> &mut Row {
        let after = self.rows.partition_point(|row| row.start <= offset);
        &mut self.rows[after - 1]
    }

    /// Each of `changes` gives the place of the text from some offset on.
    pub fn place_code(&mut self, changes: impl Iterator<Item = (usize, Place)>) {
        let (mut changes, mut place) = (changes.peekable(), Place::NOWHERE);
        for row in &mut self.rows {
            while let Some((_, next)) = changes.next_if(|(offset, _)| *offset <= row.start) {
                place = next;
            }
            row.place = place;
        }
        // A block's label is printed before its line is known.
        for index in (1..self.rows.len()).rev() {
            let (next, row) = (self.rows[index].place, &mut self.rows[index - 1]);
            if row.text.ends_with(':') && row.place != Place::NOWHERE && next != Place::NOWHERE {
                row.place = next;
            }
        }
    }

    /// A variable belongs to the line that defines it, and a string or a constant to the first that mentions it.
    pub fn place_data(&mut self, variables: &HashMap<String, Place>) {
        // ARM keeps pools of constants among its code, where they would pass for part of the line before.
        for run in self.rows.chunk_by_mut(|_, next| is_datum(&next.text)).filter(|run| is_labelled_data(run)) {
            run.iter_mut().for_each(|row| row.place = Place::NOWHERE);
        }
        // A word of a pool or of a table may in turn mention a string.
        let mut owners = variables.clone();
        for _ in 0..2 {
            self.note_mentions(&mut owners);
            for run in self.rows.chunk_by_mut(|_, next| is_datum(&next.text)) {
                let label = run[0].text.strip_suffix(':').filter(|_| run[0].place == Place::NOWHERE);
                if let Some(&owner) = label.and_then(|label| owners.get(label)) {
                    run.iter_mut().for_each(|row| row.place = owner);
                }
            }
        }
    }

    fn note_mentions(&self, owners: &mut HashMap<String, Place>) {
        let is_in_name = |character: char| character.is_alphanumeric() || "._".contains(character);
        for row in self.rows.iter().filter(|row| row.place != Place::NOWHERE && !row.text.contains('"')) {
            for word in row.text.split(|character| !is_in_name(character)).filter(|word| !word.is_empty()) {
                owners.entry_ref(word).or_insert(row.place);
            }
        }
    }

    /// In handwritten assembly, each statement is its own source.
    pub fn place_statements(&mut self, listing: &[Listed], source: &Source) {
        for Listed { start, origin: (path, line), .. } in listing {
            self.row_at(*start).place = source.place_of(OsStr::from_bytes(path).as_ref(), *line);
        }
    }

    pub fn add_object(&mut self, target: &Target, object: &[u8], listing: &[Listed]) -> Result<()> {
        for Listed { start, section, bytes, .. } in listing {
            let new =
                Bytes { section: *section, range: bytes.clone(), first: Vec::new(), holes: Vec::new(), linked: None };
            // Several statements may share a line.
            let known = self.row_at(*start).bytes.get_or_insert(new);
            if (known.section, known.range.end) == (*section, bytes.start) {
                known.range.end = bytes.end;
            }
        }
        let elf = Elf::parse(object)?;
        let (mut holes, mut sizes) = (holes_by_section(target, &elf)?, Sizes::default());
        for section in elf.sections.iter().filter(|section| section.is_allocated()) {
            *(if section.is_code() { &mut sizes.code } else { &mut sizes.data }) += section.size;
            sizes.holes += holes.get(&section.index).map_or(0, Vec::len);
        }
        for bytes in self.rows.iter_mut().rev().filter_map(|row| row.bytes.as_mut()) {
            let contents = elf.contents(elf.section(bytes.section)?)?;
            bytes.first = bytes.shown(contents.get(bytes.range.start as usize..).unwrap_or_default());
            let waiting = holes.entry(bytes.section).or_default();
            bytes.holes = waiting.split_off(waiting.partition_point(|hole| hole.offset < bytes.range.start));
            bytes.holes.retain(|hole| hole.offset < bytes.range.end);
        }
        self.sizes = Some(sizes);
        Ok(())
    }

    pub fn follow_into(&mut self, program: &Program, object: &LinkedObject) {
        let mut fillings: HashMap<u32, Vec<Filling>> = HashMap::default();
        for bytes in self.rows.iter_mut().filter_map(|row| row.bytes.as_mut()) {
            let Some(Range { start, end }) = object.addresses(bytes.section, bytes.range.clone()) else { continue };
            let contents = program.bytes_at(start);
            bytes.linked = Some((start, bytes.shown(&contents[..contents.len().min((end - start) as usize)])));
            let fillings = fillings.entry(bytes.section).or_insert_with(|| object.fillings(bytes.section));
            // The linker may rewrite an instruction, and move its hole a little.
            let mut rest = fillings[fillings.partition_point(|filling| filling.address < start)..]
                .iter()
                .take_while(|filling| filling.address < end);
            bytes.holes.iter_mut().for_each(|hole| hole.filling = rest.next().cloned());
        }
    }

    pub fn json(&self) -> Json {
        let row = |Row { text, place, bytes, .. }: &Row| match bytes {
            Some(bytes) => json!([text, place.0, bytes.json()]),
            None => json!([text, place.0]),
        };
        self.rows.iter().map(row).collect()
    }
}

fn is_labelled_data(run: &[Row]) -> bool {
    run.len() > 1 && run[0].text.ends_with(':')
}

fn is_datum(line: &str) -> bool {
    let directives = ".string .ascii .zero .byte .value .short .hword .half .long .word .quad .xword .dword .octa";
    line.split_whitespace().next().is_some_and(|word| directives.split(' ').any(|directive| directive == word))
}

/// In order of offset. Relocations that only mark a place, and fill nothing, are left out.
fn holes_by_section(target: &Target, elf: &Elf) -> Result<HashMap<u32, Vec<Hole>>> {
    let symbols = elf.symbols_of_kind(binary::elf::SHT_SYMTAB)?;
    let holes_in = |table: &Section| {
        let contents = elf.contents(elf.section(table.info)?)?;
        let hole = |Relocation { offset, kind, symbol, addend }| {
            let (relocation, size, addend) = link::account::field(target, kind, offset, addend, contents)?;
            let symbol = text(elf.name_of(symbols.get(symbol as usize)?));
            (size > 0).then_some(Hole { offset, size, relocation, symbol, addend, filling: None })
        };
        let mut holes: Vec<Hole> = elf.relocations(table)?.into_iter().filter_map(hole).collect();
        holes.sort_by_key(|hole| hole.offset);
        Ok((table.info, holes))
    };
    elf.sections.iter().filter(|section| section.holds_relocations()).map(holes_in).collect()
}

impl Bytes {
    fn shown(&self, contents: &[u8]) -> Vec<u8> {
        contents.iter().copied().take(MOST_BYTES.min((self.range.end - self.range.start) as usize)).collect()
    }

    fn json(&self) -> Json {
        let digits = |bytes: &[u8]| bytes.iter().map(|byte| format!("{byte:02x}")).collect::<String>();
        let hole = |hole: &Hole| {
            json!({
                "start": hole.offset - self.range.start,
                "size": hole.size,
                "relocation": hole.relocation,
                "symbol": hole.symbol,
                "addend": signed_hex(hole.addend),
                "filling": Json::or_null(hole.filling.as_ref().map(filling_json)),
            })
        };
        let (address, linked) = self.linked.as_ref().map(|(address, bytes)| (hex(*address), digits(bytes))).unzip();
        let holes: Json = self.holes.iter().map(hole).collect();
        json!([self.range.start, self.range.end - self.range.start, digits(&self.first), holes, address, linked])
    }
}

fn filling_json(filling: &Filling) -> Json {
    let term = |term: &Term| json!([term.meaning, signed_hex(term.value)]);
    json!({
        "terms": filling.terms.iter().map(term).collect::<Json>(),
        "value": signed_hex(filling.value),
        "remark": filling.remark,
    })
}

fn signed_hex(number: i64) -> String {
    format!("{}{:#x}", if number < 0 { "-" } else { "" }, number.unsigned_abs())
}
