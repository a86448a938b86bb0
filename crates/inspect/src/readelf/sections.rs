//! `readelf -S` and `-g`: the section table, and the groups that the linker keeps or drops whole.

use super::{Part, Report, short_name, there_are};
use crate::names;
use base::Result;
use binary::Text;
use binary::elf::*;

const KEY: &str = "Key to Flags:
  W (write), A (alloc), X (execute), M (merge), S (strings), I (info),
  L (link order), O (extra OS processing required), G (group), T (TLS),
  C (compressed), x (unknown), o (OS specific), E (exclude),
  ";

impl Report<'_> {
    pub(super) fn sections(&self, out: &mut Text) {
        let elf = self.elf;
        if elf.sections.is_empty() {
            return out.put("\nThere are no sections in this file.").end_line();
        }
        if !self.settings.shows(Part::Header) {
            let (count, offset) = (there_are(elf.sections.len(), "section header"), elf.header.section_table.offset);
            writeln!(out, "{count}, starting at offset {offset:#x}:");
        }
        out.put(if elf.sections.len() == 1 { "\nSection Header:\n" } else { "\nSection Headers:\n" });
        out.put("  [Nr] Name              Type            ").put(match (elf.is_64, self.settings.wide) {
            (false, _) => "Addr     Off    Size   ES Flg Lk Inf Al\n",
            (true, true) => "Address          Off    Size   ES Flg Lk Inf Al\n",
            (true, false) => {
                " Address           Offset\n       Size              EntSize          Flags  Link  Info  Align\n"
            }
        });
        elf.sections.iter().for_each(|section| self.section(section, out));
        out.put(KEY).put(if self.has_gnu_flags() { "R (retain), " } else { "" }).put("D (mbind), ");
        out.put(match elf.header.machine {
            EM_X86_64 => "l (large), ",
            EM_ARM => "y (purecode), ",
            _ => "",
        });
        out.put("p (processor specific)").end_line();
    }

    fn section(&self, section: &Section, out: &mut Text) {
        out.put("  [").decimal(section.index.into(), 2).put("] ");
        let taken = self.fit(section.name, 17, out);
        let kind = names::section_type(self.elf.header.machine, section.kind);
        let kind = if self.settings.wide { &kind } else { &kind[..kind.len().min(15)] };
        out.spaces(18 - taken.min(17)).left(kind, 15).byte(b' ');
        let (flags, link, info) = (self.flag_letters(section.flags.0), section.link.into(), section.info.into());
        if self.elf.is_64 && !self.settings.wide {
            out.byte(b' ').hex(section.address, 16).put("  ").hex(section.offset, 8).put("\n       ");
            out.hex(section.size, 16).put("  ").hex(section.entry_size, 16).byte(b' ').right(flags, 3).spaces(6);
            out.decimal(link, 2).spaces(3).decimal(info, 3).spaces(5).decimal(section.align, 0).end_line();
        } else {
            out.hex(section.address, self.address_width()).byte(b' ').hex(section.offset, 6).byte(b' ');
            out.hex(section.size, 6).byte(b' ').hex(section.entry_size, 2).byte(b' ').right(flags, 3).byte(b' ');
            out.decimal(link, 2).byte(b' ').decimal(info, 3).byte(b' ').decimal(section.align, 2).end_line();
        }
    }

    fn has_gnu_flags(&self) -> bool {
        matches!(self.elf.header.ident.os_abi, ELFOSABI_GNU | ELFOSABI_FREEBSD)
    }

    fn flag_letters(&self, flags: u64) -> Vec<u8> {
        let letter = |bit: u32| match (bit, self.elf.header.machine) {
            (0..12, _) => b"WAXxMSILOGTC"[bit as usize],
            (21, _) if self.has_gnu_flags() => b'R',
            (24, _) => b'D',
            (20..28, _) => b'o',
            (28, EM_X86_64) => b'l',
            (29, EM_ARM) => b'y',
            (28..31, _) => b'p',
            (31, _) => b'E',
            _ => b'x',
        };
        (0..u64::BITS - flags.leading_zeros()).filter(|bit| flags >> bit & 1 != 0).map(letter).collect()
    }

    pub(super) fn groups(&self, out: &mut Text) -> Result<()> {
        let elf = self.elf;
        let Some(first) = elf.section_of_kind(SHT_GROUP) else {
            let what = if elf.sections.is_empty() { "sections to group" } else { "section groups" };
            writeln!(out, "\nThere are no {what} in this file.");
            return Ok(());
        };
        let symbols = elf.symbols(elf.section(first.link)?)?;
        for group in elf.sections.iter().filter(|section| section.kind == SHT_GROUP) {
            let signature = symbols.get(group.info as usize).ok_or_else(|| malformed("a group has no signature"))?;
            let mut members = elf.numbers(elf.contents(group)?);
            let kind = if members.next() == Some(GRP_COMDAT.0) { "COMDAT " } else { "" };
            write!(out, "\n{kind}group section [{:5}] `", group.index);
            out.put(group.name).put("' [").put(elf.name_of(signature));
            writeln!(out, "] contains {} sections:\n   [Index]    Name", (group.size / 4).saturating_sub(1));
            for index in members {
                out.put("   [").decimal(index.into(), 5).put("]   ").put(short_name(elf.section(index)?)).end_line();
            }
        }
        Ok(())
    }
}
