//! Mapping symbols. Code sections may hold data too, and on ARM two instruction sets, so a symbol marks each
//! change: `$x`, `$a` or `$t` before instructions and `$d` before data. Disassemblers and linkers go by them.
//!
//! Only code is tracked as it is written. If it does not start where the last code ended, data lay between.

use crate::object::{GapKind, ObjectWriter, Place, SectionId};
use base::Result;
use object::elf;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum InstructionSet {
    #[default]
    Aarch64,
    Riscv,
    Arm,
    Thumb,
}

pub(super) struct Mark {
    place: Place,
    /// `None` for data.
    set: Option<InstructionSet>,
    /// Padding starts with zeros, which are data, if it does not start where an instruction could.
    is_padding: bool,
}

impl InstructionSet {
    /// The size of the smallest instruction.
    pub fn unit(self) -> u64 {
        if matches!(self, InstructionSet::Riscv | InstructionSet::Thumb) { 2 } else { 4 }
    }
}

fn symbol_name(set: Option<InstructionSet>) -> &'static [u8] {
    match set {
        None => b"$d",
        Some(InstructionSet::Arm) => b"$a",
        Some(InstructionSet::Thumb) => b"$t",
        Some(InstructionSet::Aarch64 | InstructionSet::Riscv) => b"$x",
    }
}

impl ObjectWriter {
    /// What `write` appends is an instruction.
    #[inline]
    pub(crate) fn put_code(&mut self, write: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        let set = self.risc.set;
        if Some((set, self.place())) != self.part().code_end {
            self.start_code(set)?;
        }
        self.lines_reach_instruction();
        write(self)?;
        self.part().code_end = Some((set, self.place()));
        Ok(())
    }

    #[cold]
    fn start_code(&mut self, set: InstructionSet) -> Result<()> {
        let section = self.sections.current_section();
        self.sections[section].align = self.sections[section].align.max(set.unit());
        if set == InstructionSet::Aarch64 && self.sections[section].has(elf::SHF_EXECINSTR) {
            return self.align(4, None, None);
        }
        self.mark_code(set, false);
        Ok(())
    }

    pub(crate) fn put_padding(&mut self, set: InstructionSet, padding: GapKind) {
        if Some((set, self.place())) != self.part().code_end {
            self.mark_code(set, true);
        }
        self.gap(padding);
        self.part().code_end = Some((set, self.place()));
    }

    fn mark_code(&mut self, set: InstructionSet, is_padding: bool) {
        self.mark_data();
        self.risc.marks.push(Mark { place: self.place(), set: Some(set), is_padding });
    }

    fn mark_data(&mut self) {
        let here = self.place();
        let place = self.part().code_end.map_or(Place { gaps: 0, offset: 0, ..here }, |(_, end)| end);
        if place != here {
            self.risc.marks.push(Mark { place, set: None, is_padding: false });
        }
    }

    pub(super) fn mark_trailing_data(&mut self) {
        for part in self.sections.parts.ids() {
            self.sections.current = part;
            if self.part().code_end.is_some() || self.sections[self.sections.current_section()].has(elf::SHF_EXECINSTR)
            {
                self.mark_data();
            }
        }
    }

    /// Each one's section, address and name. Those that would cover nothing are left out.
    pub(crate) fn mapping_symbols(&self) -> Vec<(SectionId, u64, &'static [u8])> {
        let mut symbols = Vec::new();
        for &Mark { place, set, is_padding } in &self.risc.marks {
            let (section, address) = (self.sections.parts[place.part].section, self.address(place));
            let start = set.filter(|_| is_padding).map_or(address, |set| address.next_multiple_of(set.unit()));
            symbols.extend([(section, address, symbol_name(None)), (section, start, symbol_name(set))]);
        }
        symbols.sort_by_key(|&(section, address, _)| (section, address));
        let at_one_place = symbols.chunk_by(|left, right| (left.0, left.1) == (right.0, right.1));
        let last_at_each = at_one_place.map(|group| group[group.len() - 1]);
        last_at_each.filter(|&(section, address, _)| address < self.size_of(section)).collect()
    }
}
