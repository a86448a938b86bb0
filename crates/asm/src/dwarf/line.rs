//! The line table, from the `.file` and `.loc` directives or from the assembly source's own lines.
//!
//! The table is a program for a small machine whose registers are an address, a file, a line and a column. One
//! *special opcode* moves the address and the line on by a little and records a row, so most rows take a byte or
//! three.

use crate::object::{Definition, ObjectWriter, Operator, Place, SectionId};
use base::name::{Name, Names};
use base::{HashMap, Id, Result, bail};
use gimli::constants::*;
use isa::{Symbol, Value};
use object::elf;

const LINE_BASE: i64 = -5;
const LINE_RANGE: u64 = 14;
/// How many operands each standard opcode has. The special opcodes come after them.
const OPERAND_COUNTS: [u8; 12] = [0, 1, 1, 1, 1, 0, 0, 0, 1, 0, 0, 1];
const OPCODE_BASE: u64 = OPERAND_COUNTS.len() as u64 + 1;
const MOST_FILES: u32 = 1 << 20;

/// A place in the source.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Position {
    pub file: u32,
    pub line: u32,
    pub column: u32,
    /// Tells apart the blocks that come from one line.
    pub discriminator: u32,
    pub is_statement: bool,
    pub ends_prologue: bool,
    pub begins_epilogue: bool,
    pub begins_block: bool,
}

pub struct Row {
    offset: u32,
    gaps: u32,
    position: Position,
}

#[derive(Clone, PartialEq, Eq)]
pub(super) struct File {
    pub folder: Vec<u8>,
    pub name: Vec<u8>,
}

#[derive(Default)]
pub struct Lines {
    /// From a `.loc`, and waiting for its instruction.
    pending: Option<Position>,
    pub(super) files: Vec<Option<File>>,
    main_folder: Option<Vec<u8>>,
    /// Whether the source has said anything about lines itself.
    is_declared: bool,
    /// The numbers of the assembly source's own files.
    own_files: HashMap<Name, u32>,
    /// The last row that was given a view: its place, its number in its part, and the view.
    last_view: Option<(Place, usize, Value)>,
}

impl Lines {
    pub fn declare_file(&mut self, number: u32, folder: Option<&[u8]>, path: &[u8]) -> Result<()> {
        if number >= MOST_FILES {
            bail!("file number {number} is too large");
        } else if !std::mem::replace(&mut self.is_declared, true) {
            self.files.clear();
        }
        // File 0 comes with the folder of the compilation, which need not be its own.
        if number == 0 {
            self.main_folder = folder.map(Vec::from);
        }
        let file = File::new(folder.filter(|_| number != 0 || !path.contains(&b'/')), path);
        self.files.resize(self.files.len().max(number as usize + 1), None);
        if *self.files[number as usize].get_or_insert_with(|| file.clone()) != file {
            bail!("file number {number} is already taken");
        }
        Ok(())
    }
}

impl File {
    fn new(folder: Option<&[u8]>, path: &[u8]) -> File {
        let (folder, name) = match (folder, memchr::memrchr(b'/', path)) {
            (Some(folder), _) => (folder, path),
            (None, Some(slash)) => (&path[..slash.max(1)], &path[slash + 1..]),
            (None, None) => (&b""[..], path),
        };
        File { folder: folder.into(), name: name.into() }
    }
}

impl ObjectWriter {
    /// Says where the next instruction comes from.
    #[inline]
    pub(crate) fn locate(&mut self, position: Position) -> Result<()> {
        if !matches!(self.lines.files.get(position.file as usize), Some(Some(_))) {
            bail!("unassigned file number {}", position.file);
        }
        self.lines_reach_instruction();
        self.lines.pending = Some(position);
        Ok(())
    }

    #[inline(always)]
    pub(crate) fn lines_reach_instruction(&mut self) {
        if self.lines.pending.is_some() {
            self.add_pending_row();
        }
    }

    fn add_pending_row(&mut self) {
        let Some(position) = self.lines.pending.take() else { return };
        let part = self.part();
        part.rows.push(Row { offset: part.data.len() as u32, gaps: part.gaps.len() as u32, position });
    }

    /// Under `-g`, says that the next instruction comes from the line that is being read.
    pub(crate) fn locate_in_own_source(&mut self) {
        let Some(name) = self.report.origin.file.filter(|_| !self.lines.is_declared) else { return };
        let Lines { files, own_files, .. } = &mut self.lines;
        let file = *own_files.entry(name).or_insert_with(|| {
            files.resize(files.len().max(1), None);
            files.push(Some(File::new(None, self.report.files.bytes(name))));
            files.len() as u32 - 1
        });
        let position = Position { file, line: self.report.origin.line, is_statement: true, ..Position::default() };
        if self.part().rows.last().is_none_or(|row| row.position != position) {
            self.lines.pending = Some(position);
        }
    }

    /// Makes the pending row at once, and gives `symbol` its *view*: how many rows before it have the same address.
    /// That lets optimized code say which of them a variable's location starts at.
    pub(crate) fn number_view(&mut self, symbol: Option<Symbol>) -> Result<()> {
        self.lines_reach_instruction();
        let place = self.place();
        let rows = &self.sections.parts[place.part].rows;
        let previous = rows.len().checked_sub(2).filter(|&index| u64::from(rows[index].offset) == place.offset);
        let (count, mut view) = (rows.len(), Value::number(0));
        if let Some(index) = previous.filter(|_| symbol.is_some()) {
            let earlier = Place { gaps: rows[index].gaps, ..place };
            let known = self.lines.last_view.filter(|&(place, row, _)| (place, row) == (earlier, index));
            view = known.map_or(view, |(.., view)| view).plus(1);
            if earlier != place {
                let [earlier, here] = [earlier, place].map(|place| Value::symbol(self.label_for(place)));
                let is_same_address = self.combine(Operator::Equal, earlier, here)?;
                view = self.combine(Operator::And, is_same_address, view)?;
            }
        }
        self.lines.last_view = Some((place, count - 1, view));
        symbol.map_or(Ok(()), |symbol| self.define(symbol, Definition::Alias(view.symbol, view.addend)))
    }

    pub(crate) fn write_lines(&mut self) {
        let has_rows = |&section: &SectionId| {
            self.sections
                .parts_of(section)
                .any(|part| self.sections.parts[part].rows.iter().any(|row| row.position.line != 0))
        };
        let sections: Vec<SectionId> = self
            .sections
            .all
            .ids()
            .filter(has_rows)
            .filter(|&section| self.sections[section].has(elf::SHF_EXECINSTR))
            .collect();
        let written = |name: &[u8]| self.sections.named(name).filter(|&section| self.size_of(section) != 0);
        let has_unit = written(b".debug_info").is_some();
        if let Some(table) = written(b".debug_line") {
            if self.lines.is_declared && !sections.is_empty() {
                self.report.error_at(self.sections[table].origin, "a source with .loc cannot write its own line table");
            }
            return;
        } else if sections.is_empty() && !has_unit {
            return;
        }
        let has_file_zero = matches!(self.lines.files.first(), Some(Some(_)));
        let version = if has_file_zero { 5 } else { self.options.dwarf_version.unwrap_or(3) };
        let table = self.start_table(".debug_line", elf::SectionFlags(0), 1);
        self.put_with_length(|writer| {
            writer.write_line_header(version);
            sections.iter().for_each(|&section| writer.write_sequence(section));
        });
        if !has_unit {
            self.write_unit(version, table, &sections);
        }
    }

    fn write_line_header(&mut self, version: u8) {
        self.put_integer(2, version.into());
        if version >= 5 {
            self.put(&[self.machine.word_size, 0]);
        }
        self.put_with_length(|writer| {
            // The length of the shortest instruction; from version 4, the operations in one; and `is_stmt`.
            writer.put(if version >= 4 { &[1, 1, 1] } else { &[1, 1] });
            writer.put(&[LINE_BASE as u8, LINE_RANGE as u8, OPCODE_BASE as u8]);
            writer.put(&OPERAND_COUNTS);
            let (folders, files) = writer.folders_and_files();
            if version >= 5 {
                writer.write_described_files(&folders, &files)
            } else {
                writer.write_plain_files(&folders, &files)
            }
        });
    }

    /// Folder 0 is the compilation's own, and file 0 its main source. Each file comes with its folder's number.
    fn folders_and_files(&self) -> (Names, Vec<(Vec<u8>, u64)>) {
        let (declared, mut folders) = (&self.lines.files, Names::default());
        let main_folder = self.lines.main_folder.as_ref();
        folders
            .intern(&main_folder.map_or_else(|| self.options.debug_folder(), |folder| self.options.debug_path(folder)));
        let stand_in = declared.iter().flatten().next();
        let files = declared.iter().filter_map(|file| file.as_ref().or(stand_in)).map(|File { folder, name }| {
            let folder = if folder.is_empty() { 0 } else { folders.intern(&self.options.debug_path(folder)).index() };
            (self.options.debug_path(name), folder as u64)
        });
        let files = files.collect();
        (folders, files)
    }

    /// DWARF 5 says what fields each entry has, and counts the entries.
    fn write_described_files(&mut self, folders: &Names, files: &[(Vec<u8>, u64)]) {
        let (path, folder_number) = (DW_LNCT_path.0 as u8, DW_LNCT_directory_index.0 as u8);
        self.put(&[1, path, DW_FORM_string.0 as u8]);
        self.put_unsigned(folders.all().len() as u64);
        folders.all().for_each(|folder| self.put_string(folders.bytes(folder)));
        self.put(&[2, path, DW_FORM_string.0 as u8, folder_number, DW_FORM_udata.0 as u8]);
        self.put_unsigned(files.len() as u64);
        for (name, folder) in files {
            self.put_string(name);
            self.put_unsigned(*folder);
        }
    }

    /// Earlier versions leave entry 0 unsaid, end each list with an empty name, and give each file a time and a size.
    fn write_plain_files(&mut self, folders: &Names, files: &[(Vec<u8>, u64)]) {
        let or_dot = |name| if name == b"" { &b"."[..] } else { name };
        folders.all().skip(1).for_each(|folder| self.put_string(or_dot(folders.bytes(folder))));
        self.put(&[0]);
        for (name, folder) in files.iter().skip(1) {
            self.put_string(or_dot(name));
            self.put_unsigned(*folder);
            self.put(&[0, 0]);
        }
        self.put(&[0]);
    }

    fn write_sequence(&mut self, section: SectionId) {
        let mut state = Position { file: 1, line: 1, is_statement: true, ..Position::default() };
        let mut previous = None;
        for part in self.sections.parts_of(section) {
            // As in GNU as, code that comes from no line stays with the line before it.
            let rows = std::mem::take(&mut self.sections.parts[part].rows);
            for Row { offset, gaps, position } in rows.into_iter().filter(|row| row.position.line != 0) {
                let place = Place { part, gaps, offset: offset.into() };
                self.put_changes(&state, &position);
                let bytes = self.advance(previous, place);
                self.put_row(i64::from(position.line) - i64::from(state.line), bytes);
                (state, previous) = (position, Some(place));
            }
        }
        let bytes = self.advance(previous, self.sections.end_of(section));
        self.put_opcode(DW_LNS_advance_pc, bytes);
        self.put(&[0, 1, DW_LNE_end_sequence.0]);
    }

    /// Returns how far the address has yet to move. A distance that the linker may change needs a field of its own.
    #[inline(always)]
    fn advance(&mut self, from: Option<Place>, to: Place) -> u64 {
        match from.map(|from| (from, self.address(to).wrapping_sub(self.address(from)))) {
            Some((from, bytes)) if !self.is_distance_open(from, to) => return bytes,
            Some((from, ..=0xffff)) => {
                self.put(&[DW_LNS_fixed_advance_pc.0]);
                self.put_distance(2, from, to);
            }
            _ => {
                self.put(&[0, 1 + self.machine.word_size, DW_LNE_set_address.0]);
                self.put_place(self.machine.word_size, to);
            }
        }
        0
    }

    #[inline]
    fn put_opcode(&mut self, opcode: DwLns, operand: u64) {
        self.put(&[opcode.0]);
        self.put_unsigned(operand);
    }

    #[inline]
    fn put_changes(&mut self, old: &Position, new: &Position) {
        if new.file != old.file {
            self.put_opcode(DW_LNS_set_file, new.file.into());
        }
        if new.column != old.column {
            self.put_opcode(DW_LNS_set_column, new.column.into());
        }
        if new.discriminator != 0 {
            self.put(&[0, 1 + (new.discriminator.ilog2() / 7 + 1) as u8, DW_LNE_set_discriminator.0]);
            self.put_unsigned(new.discriminator.into());
        }
        let marks = [
            (new.is_statement != old.is_statement, DW_LNS_negate_stmt),
            (new.begins_block, DW_LNS_set_basic_block),
            (new.ends_prologue, DW_LNS_set_prologue_end),
            (new.begins_epilogue, DW_LNS_set_epilogue_begin),
        ];
        marks.iter().filter(|(is_wanted, _)| *is_wanted).for_each(|(_, opcode)| self.put(&[opcode.0]));
    }

    #[inline]
    fn put_row(&mut self, mut lines: i64, mut bytes: u64) {
        if !(0..LINE_RANGE as i64).contains(&(lines - LINE_BASE)) {
            self.put(&[DW_LNS_advance_line.0]);
            self.put_signed(std::mem::take(&mut lines));
        }
        let special = OPCODE_BASE + (lines - LINE_BASE) as u64;
        let (room, constant_step) = ((255 - special) / LINE_RANGE, (255 - OPCODE_BASE) / LINE_RANGE);
        if bytes > room + constant_step {
            self.put_opcode(DW_LNS_advance_pc, std::mem::take(&mut bytes));
        } else if bytes > room {
            self.put(&[DW_LNS_const_add_pc.0]);
            bytes -= constant_step;
        }
        self.put(&[(special + LINE_RANGE * bytes) as u8]);
    }
}
