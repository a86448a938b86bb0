//! `objdump -a`, `-f`, `-p` and `-h`: the headers.

use super::Dump;
use crate::{names, view};
use base::Result;
use binary::Text;
use binary::elf::*;

/// The names whose conditions hold, with commas between.
fn listed(names: &[(bool, &str)]) -> String {
    names.iter().filter(|name| name.0).map(|name| name.1).collect::<Vec<_>>().join(", ")
}

/// The exponent of an alignment.
fn power(align: u64) -> u32 {
    align.checked_ilog2().unwrap_or(0)
}

impl Dump<'_> {
    pub(super) fn member_header(&self, out: &mut Text) {
        if let Some(member) = self.object.member {
            out.put(member.describe()).byte(b' ');
        }
        out.path(self.object.name()).end_line();
    }

    pub(super) fn file_header(&self, out: &mut Text) {
        let header = &self.elf.header;
        let flags = [
            (self.relocation_sections.iter().any(Option::is_some), "HAS_RELOC", 0x01),
            (header.kind == ET_EXEC, "EXEC_P", 0x02),
            (!self.symbols.is_empty() || !self.dynamic_symbols.is_empty(), "HAS_SYMS", 0x10),
            (header.kind == ET_DYN, "DYNAMIC", 0x40),
            (!self.elf.segments.is_empty(), "D_PAGED", 0x100),
        ];
        let bits: u32 = flags.iter().filter(|flag| flag.0).map(|flag| flag.2).sum();
        writeln!(out, "architecture: {}, flags {bits:#010x}:", view::format_names(self.elf).1);
        out.put(listed(&flags.map(|(is_set, name, _)| (is_set, name))));
        out.put("\nstart address 0x").hex(header.entry, self.address_width()).end_line();
    }

    pub(super) fn private_headers(&self, out: &mut Text) -> Result<()> {
        let heading = |is_empty: bool, title| if is_empty { "" } else { title };
        out.put(heading(self.elf.segments.is_empty(), "\nProgram Header:\n"));
        self.elf.segments.iter().for_each(|segment| self.segment(segment, out));
        let dynamic = self.elf.dynamic()?;
        out.put(heading(dynamic.entries.is_empty(), "\nDynamic Section:\n"));
        for &(tag, value) in dynamic.entries.iter().filter(|entry| entry.0 != DT_NULL) {
            out.put("  ").left(&*names::dynamic_tag(self.elf.header.machine, tag), 20).byte(b' ');
            match names::dynamic_string_label(tag) {
                Some(_) => out.put(string_at(dynamic.strings, value)).end_line(),
                None => out.put("0x").hex(value, self.address_width()).end_line(),
            }
        }
        out.put(heading(self.versions.definitions.is_empty(), "\nVersion definitions:\n"));
        self.versions.definitions.iter().for_each(|definition| print_definition(definition, out));
        out.put(heading(self.versions.needs.is_empty(), "\nVersion References:\n"));
        self.versions.needs.iter().for_each(|need| print_need(need, out));
        Ok(())
    }

    fn segment(&self, segment: &Segment, out: &mut Text) {
        let (name, width) = (names::segment_type(self.elf.header.machine, segment.kind), self.address_width());
        let name = if segment.kind == PT_GNU_PROPERTY { "0x6474e553" } else { name.trim_start_matches("GNU_") };
        out.right(name, 8).put(" off    0x").hex(segment.offset, width).put(" vaddr 0x").hex(segment.address, width);
        out.put(" paddr 0x").hex(segment.load_address, width).put(" align 2**").decimal(power(segment.align).into(), 0);
        out.put("\n         filesz 0x").hex(segment.file_size, width).put(" memsz 0x").hex(segment.memory_size, width);
        let letter = |(flag, letter)| if segment.flags.contains(flag) { letter } else { b'-' };
        out.put(" flags ").put([(PF_R, b'r'), (PF_W, b'w'), (PF_X, b'x')].map(letter)).end_line();
    }

    pub(super) fn section_headers(&self, out: &mut Text) {
        let (wide, width) = (self.settings.wide, self.address_width());
        let longest = self.selected_sections().map(|section| section.name.len()).max().filter(|_| wide);
        let name_width = longest.unwrap_or(0).max(13);
        out.put("Sections:\nIdx ")
            .left("Name", name_width)
            .put(" Size      ")
            .left("VMA", width + 2)
            .left("LMA", width + 2);
        out.put("File off  Algn").put(if wide { "  Flags\n" } else { "\n" });
        for (section, index) in
            view::sections(self.elf).zip(0..).filter(|(section, _)| self.settings.selects(section.name))
        {
            let compression = self.elf.compression(section);
            let (size, align) = compression.map_or((section.size, section.align), |header| (header.size, header.align));
            out.decimal(index, 3).byte(b' ').left(section.name, name_width).byte(b' ').hex(size, 8).put("  ");
            out.hex(section.address, width).put("  ").hex(self.elf.load_address(section), width).put("  ");
            out.hex(section.offset, 8).put("  2**").decimal(power(align).into(), 0);
            out.put(if wide { "  " } else { "\n                  " }).put(self.section_flags(section)).end_line();
        }
    }

    fn section_flags(&self, section: &Section) -> String {
        let named = |prefix: &str| section.name.starts_with(prefix.as_bytes());
        let (is_loaded, is_group) = (section.is_allocated() && section.has_contents(), section.kind == SHT_GROUP);
        let is_dwarf = section.is_debugging() && !named(".stab") && !named(".line") && !named(".gdb_index");
        let is_comdat =
            is_group && self.elf.contents(section).is_ok_and(|bytes| self.elf.numbers(bytes).next() == Some(1));
        listed(&[
            (section.has_contents(), "CONTENTS"),
            (section.is_allocated(), "ALLOC"),
            (is_loaded, "LOAD"),
            (self.relocation_sections[section.index as usize].is_some(), "RELOC"),
            (!section.is_writable(), "READONLY"),
            (section.is_code(), "CODE"),
            (is_loaded && !section.is_code(), "DATA"),
            (section.is_debugging(), "DEBUGGING"),
            (section.flags.contains(SHF_EXCLUDE), "EXCLUDE"),
            (is_dwarf || !section.is_allocated() && (named(".note.gnu") || named(".gnu.build.attributes")), "OCTETS"),
            (section.flags.contains(SHF_TLS), "THREAD_LOCAL"),
            (is_group, "GROUP"),
            (is_comdat || named(".gnu.linkonce") && !section.flags.contains(SHF_GROUP), "LINK_ONCE_DISCARD"),
        ])
    }
}

fn print_definition(definition: &Definition, out: &mut Text) {
    let Definition { number, flags, hash, name, parents, .. } = definition;
    writeln!(out, "{number} {:#04x} {hash:#010x} {}", flags.0, name.escape_ascii());
    if !parents.is_empty() {
        out.byte(b'\t');
        parents.iter().for_each(|parent| _ = out.put(parent.1).byte(b' '));
        out.end_line();
    }
}

fn print_need(need: &Need, out: &mut Text) {
    out.put("  required from ").put(need.library).put(":\n");
    for NeededVersion { hash, flags, number, name, .. } in &need.versions {
        writeln!(out, "    {hash:#010x} {:#04x} {number:02} {}", flags.0, name.escape_ascii());
    }
}
