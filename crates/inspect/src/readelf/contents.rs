//! `readelf -x` and `-p`: a section's contents, as bytes or as strings.

use super::Report;
use crate::notation::{print_dump_row, print_visibly};
use base::Result;
use binary::Text;
use binary::elf::Section;
use std::ffi::OsStr;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Dump {
    Bytes,
    Strings,
}

/// A section is asked for by its name or its number.
fn is_meant(section: &Section, word: &OsStr) -> bool {
    binary::number(word).map_or(section.name == word.as_encoded_bytes(), |number| number == section.index.into())
}

impl Report<'_> {
    pub(super) fn contents(&self, out: &mut Text) -> Result<()> {
        let (sections, dumps) = (&self.elf.sections, &self.settings.dumps);
        for (_, word) in dumps.iter().filter(|(_, word)| !sections.iter().any(|section| is_meant(section, word))) {
            let name = word.display();
            out.remark("readelf", format_args!("Warning: Section '{name}' was not dumped because it does not exist"));
        }
        for section in sections {
            for dump in [Dump::Bytes, Dump::Strings] {
                if dumps.iter().any(|(asked, word)| *asked == dump && is_meant(section, word)) {
                    self.dump(section, dump, out)?;
                }
            }
        }
        Ok(())
    }

    fn dump(&self, section: &Section, dump: Dump, out: &mut Text) -> Result<()> {
        let elf = self.elf;
        let bytes = if self.settings.decompress { elf.decompressed(section)? } else { elf.contents(section)?.into() };
        if bytes.is_empty() {
            out.put("Section '").put(section.name).put("' has no data to dump.\n");
            return Ok(());
        }
        let is_patched = elf
            .sections
            .iter()
            .any(|table| table.holds_relocations() && table.info == section.index && table.size != 0);
        out.put(if dump == Dump::Bytes { "\nHex" } else { "\nString" })
            .put(" dump of section '")
            .put(section.name)
            .put("':\n");
        if is_patched {
            out.put(if dump == Dump::Bytes { " NOTE" } else { "  Note" });
            out.put(": This section has relocations against it, but these have NOT been applied to this dump.\n");
        }
        match dump {
            Dump::Bytes => print_bytes(&bytes, section.address, out),
            Dump::Strings => print_strings(&bytes, out),
        }
        out.end_line();
        Ok(())
    }
}

fn print_bytes(bytes: &[u8], address: u64, out: &mut Text) {
    for (row, offset) in bytes.chunks(16).zip((0..).step_by(16)) {
        print_dump_row(row, 0, 0, out.put("  0x").hex(address.wrapping_add(offset), 8).byte(b' ')).end_line();
    }
}

/// A string starts at a printable character, and is broken into lines after each newline.
fn print_strings(bytes: &[u8], out: &mut Text) {
    let (mut offset, mut continues, mut any) = (0, false, false);
    while let Some(skipped) = bytes[offset..].iter().position(|byte| (b' '..=b'~').contains(byte)) {
        let (start, rest) = (offset + skipped, &bytes[offset + skipped..]);
        let length = memchr::memchr2(0, b'\n', rest).unwrap_or(rest.len());
        if continues {
            out.spaces(12)
        } else {
            out.put("  [").spaced_hex(start as u64, 6).put("]  ")
        };
        print_visibly(&rest[..length], out);
        let ends_line = rest.get(length) == Some(&b'\n');
        out.put(if ends_line { "\\n" } else { "" }).end_line();
        (offset, continues, any) = (start + length, ends_line && rest.get(length + 1) != Some(&0), true);
    }
    if !any {
        out.put("  No strings found in this section.");
    }
}
