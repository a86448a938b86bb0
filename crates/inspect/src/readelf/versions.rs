//! `readelf -V`: the versions that a file defines and needs, and that of each dynamic symbol.

use super::{Report, entries};
use crate::names::set_bits;
use base::Result;
use binary::Text;
use binary::elf::*;

impl Report<'_> {
    pub(super) fn versions(&self, out: &mut Text) -> Result<()> {
        let (versions, mut any) = (self.elf.versions()?, false);
        for section in &self.elf.sections {
            let (title, count, print): (_, _, fn(&Versions, &mut Text)) = match section.kind {
                SHT_GNU_VERSYM => ("symbols", versions.indices.len(), print_indices),
                SHT_GNU_VERDEF => ("definition", section.info as usize, print_definitions),
                SHT_GNU_VERNEED => ("needs", section.info as usize, print_needs),
                _ => continue,
            };
            writeln!(out, "\nVersion {title} section '{}' contains {}:", section.name.escape_ascii(), entries(count));
            out.put(" Addr: 0x").hex(section.address, 16);
            let linked = self.elf.section(section.link)?.name.escape_ascii();
            writeln!(out, "  Offset: {:#010x}  Link: {} ({linked})", section.offset, section.link);
            print(&versions, out);
            any = true;
        }
        if !any {
            out.put("\nNo version information found in this file.\n");
        }
        Ok(())
    }
}

fn print_indices(versions: &Versions, out: &mut Text) {
    for (row, first) in versions.indices.chunks(4).zip((0..).step_by(4)) {
        out.put("  ").hex(first, 3).byte(b':');
        for &index in row {
            let name = match index.0 {
                0 => b"*local*",
                1 => &b"*global*"[..],
                _ => versions.numbered(index).map_or(&[][..], |version| version.name),
            };
            out.spaced_hex(index.index().0.into(), 4).put(if index.is_hidden() { "h(" } else { " (" });
            out.put(name).left(")", name.len().abs_diff(12));
        }
        out.end_line();
    }
}

fn print_definitions(versions: &Versions, out: &mut Text) {
    for &Definition { offset, revision, flags, number, name, ref parents, .. } in &versions.definitions {
        write!(out, "  {}: Rev: {revision}  Flags: {}  Index: {number}", place(offset), flag_names(flags));
        writeln!(out, "  Cnt: {}  Name: {}", parents.len() + 1, name.escape_ascii());
        for (&(offset, name), number) in parents.iter().zip(1..) {
            writeln!(out, "  {}: Parent {number}: {}", place(offset), name.escape_ascii());
        }
    }
}

fn print_needs(versions: &Versions, out: &mut Text) {
    for Need { offset, revision, library, versions } in &versions.needs {
        let library = library.escape_ascii();
        writeln!(out, "  {}: Version: {revision}  File: {library}  Cnt: {}", place(*offset), versions.len());
        for &NeededVersion { offset, flags, number, name, .. } in versions {
            let (name, flags) = (name.escape_ascii(), flag_names(flags));
            writeln!(out, "  {}:   Name: {name}  Flags: {flags}  Version: {number}", place(offset));
        }
    }
}

/// C's `%#06x`.
fn place(offset: usize) -> String {
    if offset == 0 { "000000".into() } else { format!("{offset:#06x}") }
}

fn flag_names(flags: VersionFlags) -> String {
    if flags.0 == 0 { "none".into() } else { set_bits(flags.0.into(), "BASE WEAK INFO").join(" | ") }
}
