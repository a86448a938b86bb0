//! `readelf -l`: the segments, and the sections in each.

use super::{Part, Report, there_are};
use crate::names;
use crate::notation::c_hex;
use binary::Text;
use binary::elf::*;

impl Report<'_> {
    pub(super) fn segments(&self, out: &mut Text) {
        let (elf, header) = (self.elf, &self.elf.header);
        if elf.segments.is_empty() {
            return out.put("\nThere are no program headers in this file.").end_line();
        }
        if !self.settings.shows(Part::Header) {
            writeln!(out, "\nElf file type is {}\nEntry point {:#x}", self.file_type(), header.entry);
            let count = there_are(elf.segments.len(), "program header");
            writeln!(out, "{count}, starting at offset {}", header.segment_table.offset);
        }
        out.put("\nProgram Headers:\n  Type           ").put(match (elf.is_64, self.settings.wide) {
            (false, _) => "Offset   VirtAddr   PhysAddr   FileSiz MemSiz  Flg Align\n",
            (true, true) => "Offset   VirtAddr           PhysAddr           FileSiz  MemSiz   Flg Align\n",
            (true, false) => {
                "Offset             VirtAddr           PhysAddr\n                 FileSiz            MemSiz              Flags  Align\n"
            }
        });
        elf.segments.iter().for_each(|segment| self.segment(segment, out));
        if !elf.sections.is_empty() {
            self.section_map(out);
        }
    }

    fn segment(&self, segment: &Segment, out: &mut Text) {
        let Segment { offset, address, load_address: load, file_size, memory_size, .. } = *segment;
        let letter = |(flag, letter)| if segment.flags.contains(flag) { letter } else { ' ' };
        let flags: String = [(PF_R, 'R'), (PF_W, 'W'), (PF_X, 'E')].into_iter().map(letter).collect();
        write!(out, "  {:14.14} ", names::segment_type(self.elf.header.machine, segment.kind));
        if self.elf.is_64 && !self.settings.wide {
            writeln!(out, "{offset:#018x} {address:#018x} {load:#018x}");
            writeln!(out, "{:17}{file_size:#018x} {memory_size:#018x}  {flags}    {:#x}", "", segment.align);
        } else {
            let (width, size_width) = if self.elf.is_64 { (18, 8) } else { (10, 7) };
            write!(out, "{offset:#08x} {address:#0width$x} {load:#0width$x} ");
            writeln!(out, "{file_size:#0size_width$x} {memory_size:#0size_width$x} {flags} {}", c_hex(segment.align));
        }
        if let Some(loader) = self.elf.interpreter().filter(|_| segment.kind == PT_INTERP && file_size != 0) {
            out.put("      [Requesting program interpreter: ").put(loader).put("]\n");
        }
    }

    fn section_map(&self, out: &mut Text) {
        out.put("\n Section to Segment mapping:\n  Segment Sections...\n");
        for (index, segment) in self.elf.segments.iter().enumerate() {
            write!(out, "   {index:02}     ");
            for section in self.elf.sections[1..].iter().filter(|section| segment.contains(section)) {
                out.put(section.name).byte(b' ');
            }
            out.end_line();
        }
    }
}
