//! A compilation unit for a source that has a line table but no `.debug_info`. Debuggers only find a line table
//! by way of its unit, so this is the least that will lead them there.

use crate::object::{ObjectWriter, Place, SectionId};
use gimli::constants::*;
use object::elf::SectionFlags;

impl ObjectWriter {
    pub(super) fn write_unit(&mut self, version: u8, line_table: SectionId, code: &[SectionId]) {
        let ranges = (code.len() > 1).then(|| self.write_ranges(version, code));
        let abbreviations = self.write_abbreviation(version, ranges.is_some());
        self.start_table(".debug_info", SectionFlags(0), 1);
        let (unit, word_size) = (self.place(), self.machine.word_size);
        self.put_with_length(|writer| {
            writer.put_integer(2, version.into());
            if version >= 5 {
                writer.put(&[DW_UT_compile.0, word_size]);
                writer.put_place(4, abbreviations);
            } else {
                writer.put_place(4, abbreviations);
                writer.put(&[word_size]);
            }
            writer.put_unsigned(1);
            writer.put_place(4, writer.sections.start_of(line_table));
            match ranges {
                Some(ranges) => writer.put_place(4, ranges),
                None => writer.put_bounds(code[0]),
            }
            writer.put_names();
        });
        self.write_address_index(unit, code);
    }

    fn put_bounds(&mut self, section: SectionId) {
        self.put_place(self.machine.word_size, self.sections.start_of(section));
        self.put_place(self.machine.word_size, self.sections.end_of(section));
    }

    fn put_names(&mut self) {
        let main = self.lines.files.iter().flatten().next();
        let path = main.map_or(Vec::new(), |file| {
            let separator: &[u8] = if file.folder.is_empty() { b"" } else { b"/" };
            if file.name.starts_with(b"/") { file.name.clone() } else { [&file.folder, separator, &file.name].concat() }
        });
        self.put_string(&self.options.debug_path(&path));
        self.put_string(&self.options.debug_folder());
        self.put_string(base::SIGNATURE.as_bytes());
        self.put_integer(2, DW_LANG_Mips_Assembler.0.into());
    }

    /// Describes the fields of the one entry.
    fn write_abbreviation(&mut self, version: u8, has_ranges: bool) -> Place {
        self.start_table(".debug_abbrev", SectionFlags(0), 1);
        let start = self.place();
        let offset = if version >= 4 { DW_FORM_sec_offset } else { DW_FORM_data4 };
        let extent: &[_] = if has_ranges {
            &[(DW_AT_ranges, offset)]
        } else {
            &[(DW_AT_low_pc, DW_FORM_addr), (DW_AT_high_pc, DW_FORM_addr)]
        };
        let names = [DW_AT_name, DW_AT_comp_dir, DW_AT_producer].map(|attribute| (attribute, DW_FORM_string));
        self.put(&[1, DW_TAG_compile_unit.0 as u8, DW_CHILDREN_no.0]);
        for (attribute, form) in
            [&[(DW_AT_stmt_list, offset)], extent, &names, &[(DW_AT_language, DW_FORM_data2)]].concat()
        {
            self.put(&[attribute.0 as u8, form.0 as u8]);
        }
        self.put(&[0, 0, 0]);
        start
    }

    fn write_ranges(&mut self, version: u8, code: &[SectionId]) -> Place {
        let word_size = self.machine.word_size;
        self.start_table(if version >= 5 { ".debug_rnglists" } else { ".debug_ranges" }, SectionFlags(0), 1);
        let mut start = self.place();
        if version >= 5 {
            self.put_with_length(|writer| {
                writer.put(&[version, 0, word_size, 0, 0, 0, 0, 0]);
                start = writer.place();
                for &section in code {
                    writer.put(&[DW_RLE_start_end.0]);
                    writer.put_bounds(section);
                }
                writer.put(&[DW_RLE_end_of_list.0]);
            });
        } else {
            // The first pair makes the others count from address 0.
            self.put_pair(u64::MAX, 0);
            code.iter().for_each(|&section| self.put_bounds(section));
            self.put_pair(0, 0);
        }
        start
    }

    /// `.debug_aranges`, by which tools such as addr2line go from an address to its unit.
    fn write_address_index(&mut self, unit: Place, code: &[SectionId]) {
        let word_size = self.machine.word_size;
        self.start_table(".debug_aranges", SectionFlags(0), 2 * word_size);
        self.put_with_length(|writer| {
            writer.put_integer(2, 2);
            writer.put_place(4, unit);
            // No segments, and padding to a multiple of a pair's size.
            writer.put(&[word_size, 0, 0, 0, 0, 0]);
            for &section in code {
                writer.put_place(word_size, writer.sections.start_of(section));
                writer.put_distance(word_size, writer.sections.start_of(section), writer.sections.end_of(section));
            }
            writer.put_pair(0, 0);
        });
    }

    fn put_pair(&mut self, first: u64, second: u64) {
        self.put_integer(self.machine.word_size, first);
        self.put_integer(self.machine.word_size, second);
    }
}
