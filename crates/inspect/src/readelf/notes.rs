//! `readelf -n`: the notes.

use super::Report;
use crate::names::set_bits;
use base::Result;
use binary::Text;
use binary::elf::*;

impl<'a> Report<'a> {
    pub(super) fn notes(&self, out: &mut Text) -> Result<()> {
        let elf = self.elf;
        for section in elf.sections.iter().filter(|section| section.kind == SHT_NOTE && section.size != 0) {
            out.put("\nDisplaying notes found in: ").put(section.name).end_line();
            self.note_table(elf.contents(section)?, section.align, out)?;
        }
        if elf.section_of_kind(SHT_NOTE).is_none() {
            for &Segment { offset, file_size, align, .. } in
                elf.segments.iter().filter(|segment| segment.kind == PT_NOTE)
            {
                writeln!(out, "\nDisplaying notes found at file offset {offset:#010x} with length {file_size:#010x}:");
                self.note_table(elf.range(offset, file_size)?, align, out)?;
            }
        }
        Ok(())
    }

    fn note_table(&self, bytes: &'a [u8], align: u64, out: &mut Text) -> Result<()> {
        out.put("  Owner                Data size \tDescription\n");
        for note in self.elf.notes(bytes, align)? {
            let taken = self.fit(if note.owner.is_empty() { b"(NONE)" } else { note.owner }, 20, out.put("  "));
            out.spaces(21 - taken.min(20)).put("0x").hex(note.description.len() as u64, 8).byte(b'\t');
            out.put(type_name(&note)).byte(if self.settings.wide { b'\t' } else { b'\n' });
            self.description(&note, out);
        }
        Ok(())
    }

    fn description(&self, note: &Note<'a>, out: &mut Text) {
        let bytes = note.description;
        match (note.owner, note.kind.0, &self.elf.numbers(bytes).take(4).collect::<Vec<_>>()[..]) {
            (b"GNU", 1, &[system, major, minor, patch]) => {
                let system =
                    ["Linux", "Hurd", "Solaris", "FreeBSD", "NetBSD"].get(system as usize).unwrap_or(&"Unknown");
                writeln!(out, "    OS: {system}, ABI: {major}.{minor}.{patch}");
            }
            (b"GNU", 3, _) => out.put("    Build ID: ").hex_bytes(bytes).end_line(),
            (b"GNU", 4, _) => out.put("    Version: ").put(string_at(bytes, 0)).end_line(),
            (b"GNU", 5, _) => self.properties(bytes, out),
            (b"FDO", 0xcafe_1a7e, _) => out.put("    Packaging Metadata: ").put(string_at(bytes, 0)).end_line(),
            (b"stapsdt", 3, _) => self.probe(bytes, out),
            _ if bytes.is_empty() => _ = out.put(if self.settings.wide { "\n" } else { "" }),
            _ => {
                out.put("   description data: ");
                bytes.chunks(1).for_each(|byte| _ = out.hex_bytes(byte).byte(b' '));
                out.end_line();
            }
        }
    }

    /// Each property is a type, a size, and data padded to a word.
    fn properties(&self, mut bytes: &'a [u8], out: &mut Text) {
        let mut described = Vec::new();
        while let [kind, size, ref data @ ..] = self.elf.numbers(bytes).take(3).collect::<Vec<_>>()[..] {
            described.push(property(self.elf.header.machine, kind, data.first().map_or(0, |&bits| bits.into())));
            bytes = bytes.get(8 + (size as usize).next_multiple_of(self.elf.word_size())..).unwrap_or_default();
        }
        writeln!(out, "      Properties: {}", described.join(if self.settings.wide { ", " } else { "\n\t" }));
    }

    /// A SystemTap probe is three addresses, then three strings.
    fn probe(&self, bytes: &'a [u8], out: &mut Text) {
        let mut strings = bytes.get(3 * self.elf.word_size()..).unwrap_or_default().split(|&byte| byte == 0);
        let mut next = || strings.next().unwrap_or_default();
        out.put("    Provider: ").put(next()).put("\n    Name: ").put(next());
        for (label, address) in ["\n    Location", ", Base", ", Semaphore"].into_iter().zip(self.elf.words(bytes)) {
            out.put(label).put(": 0x").hex(address, self.address_width());
        }
        out.put("\n    Arguments: ").put(next()).end_line();
    }
}

fn type_name(note: &Note) -> String {
    match (note.owner, note.kind.0) {
        (b"GNU", 1) => "NT_GNU_ABI_TAG (ABI version tag)",
        (b"GNU", 2) => "NT_GNU_HWCAP (DSO-supplied software HWCAP info)",
        (b"GNU", 3) => "NT_GNU_BUILD_ID (unique build ID bitstring)",
        (b"GNU", 4) => "NT_GNU_GOLD_VERSION (gold version)",
        (b"GNU", 5) => "NT_GNU_PROPERTY_TYPE_0",
        (b"stapsdt", 3) => "NT_STAPSDT (SystemTap probe descriptors)",
        (_, 1) => "NT_VERSION (version)",
        (_, 2) => "NT_ARCH (architecture)",
        (_, 4) => "GO BUILDID",
        (_, 0xcafe_1a7e) => "FDO_PACKAGING_METADATA",
        (_, other) => return format!("Unknown note type: ({other:#010x})"),
    }
    .into()
}

fn property(machine: Machine, kind: u32, bits: u64) -> String {
    const LEVELS: &str = "x86-64-baseline x86-64-v2 x86-64-v3 x86-64-v4";
    const STATES: &str = "x86 x87 MMX XMM YMM ZMM FXSR XSAVE XSAVEOPT XSAVEC TMM MASK";
    let (label, names) = match (machine, kind) {
        (_, 1) => return format!("stack size: {bits:#x}"),
        (_, 2) => return "no copy on protected ".into(),
        (_, 0xb000_8000) if bits == 1 => return "1_needed: indirect external access".into(),
        (EM_X86_64 | EM_386, 0xc000_0002) if bits == 0 => return "x86 feature: <None>".into(),
        (EM_X86_64 | EM_386, 0xc000_0002) => ("x86 feature", "IBT SHSTK LAM_U48 LAM_U57"),
        (EM_X86_64 | EM_386, 0xc000_8001) => ("x86 feature needed", STATES),
        (EM_X86_64 | EM_386, 0xc000_8002) => ("x86 ISA needed", LEVELS),
        (EM_X86_64 | EM_386, 0xc001_0001) => ("x86 feature used", STATES),
        (EM_X86_64 | EM_386, 0xc001_0002) => ("x86 ISA used", LEVELS),
        (EM_AARCH64, 0xc000_0000) => ("AArch64 feature", "BTI PAC"),
        _ => return format!("<unknown type {kind:#x} data: {bits:#x}>"),
    };
    format!("{label}: {}", set_bits(bits, names).join(", "))
}
