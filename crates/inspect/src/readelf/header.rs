//! `readelf -h`: the file header.

use super::Report;
use binary::Text;
use binary::elf::*;

impl Report<'_> {
    pub(super) fn header(&self, out: &mut Text) {
        let (elf, header) = (self.elf, &self.elf.header);
        let (ident, segments, sections) = (header.ident, header.segment_table, header.section_table);
        out.put("ELF Header:\n  Magic:   ");
        elf.data[..size_of::<Ident>()].chunks(1).for_each(|byte| _ = out.hex_bytes(byte).byte(b' '));
        out.end_line();
        let mut row = |label: &str, value: &dyn std::fmt::Display| writeln!(out, "  {label:35}{value}");
        row("Class:", &if elf.is_64 { "ELF64" } else { "ELF32" });
        row(
            "Data:",
            &format_args!("2's complement, {} endian", if ident.data == ELFDATA2LSB { "little" } else { "big" }),
        );
        row("Version:", &"1 (current)");
        row("OS/ABI:", &system_name(ident.os_abi));
        row("ABI Version:", &ident.abi_version);
        row("Type:", &self.file_type());
        row("Machine:", &machine_name(header.machine));
        row("Version:", &format_args!("{:#x}", header.version));
        row("Entry point address:", &format_args!("{:#x}", header.entry));
        row("Start of program headers:", &format_args!("{} (bytes into file)", segments.offset));
        row("Start of section headers:", &format_args!("{} (bytes into file)", sections.offset));
        row("Flags:", &format_args!("{:#x}{}", header.flags.0, flag_names(header.machine, header.flags.0)));
        row("Size of this header:", &format_args!("{} (bytes)", header.size));
        row("Size of program headers:", &format_args!("{} (bytes)", segments.entry_size));
        row("Number of program headers:", &escaped(segments.count, elf.segments.len()));
        row("Size of section headers:", &format_args!("{} (bytes)", sections.entry_size));
        row("Number of section headers:", &escaped(sections.count, elf.sections.len()));
        row(
            "Section header string table index:",
            &escaped(SymbolSection::new(header.names_index).0, header.names_index as usize),
        );
    }

    pub(super) fn file_type(&self) -> String {
        match self.elf.header.kind {
            ET_NONE => "NONE (None)",
            ET_REL => "REL (Relocatable file)",
            ET_EXEC => "EXEC (Executable file)",
            ET_DYN if self.elf.dynamic().is_ok_and(|dynamic| dynamic.has_flag(DF_1_PIE)) => {
                "DYN (Position-Independent Executable file)"
            }
            ET_DYN => "DYN (Shared object file)",
            ET_CORE => "CORE (Core file)",
            other => return format!("<unknown>: {other:x}"),
        }
        .into()
    }
}

/// A 16-bit field, and the true number if that did not fit.
fn escaped(field: u16, actual: usize) -> String {
    if usize::from(field) == actual { field.to_string() } else { format!("{field} ({actual})") }
}

fn system_name(system: OsAbi) -> String {
    match system {
        ELFOSABI_SYSV => "UNIX - System V",
        ELFOSABI_GNU => "UNIX - GNU",
        ELFOSABI_NETBSD => "UNIX - NetBSD",
        ELFOSABI_SOLARIS => "UNIX - Solaris",
        ELFOSABI_FREEBSD => "UNIX - FreeBSD",
        ELFOSABI_OPENBSD => "UNIX - OpenBSD",
        other => return format!("<unknown: {other:x}>"),
    }
    .into()
}

pub(super) fn machine_name(machine: Machine) -> String {
    match machine {
        EM_NONE => "None",
        EM_X86_64 => "Advanced Micro Devices X86-64",
        EM_386 => "Intel 80386",
        EM_ARM => "ARM",
        EM_AARCH64 => "AArch64",
        EM_RISCV => "RISC-V",
        EM_PPC => "PowerPC",
        EM_PPC64 => "PowerPC64",
        EM_MIPS => "MIPS R3000",
        EM_S390 => "IBM S/390",
        EM_BPF => "Linux BPF",
        EM_LOONGARCH => "LoongArch",
        other => return format!("<unknown>: {other:#x}"),
    }
    .into()
}

/// A machine's flags, as the bits to look at, the value they must have, and its name.
const FLAGS: &[(Machine, u32, u32, &str)] = &[
    (EM_ARM, 0xff00_0000, 0x0400_0000, "Version4 EABI"),
    (EM_ARM, 0xff00_0000, 0x0500_0000, "Version5 EABI"),
    (EM_ARM, 0x200, 0x200, "soft-float ABI"),
    (EM_ARM, 0x400, 0x400, "hard-float ABI"),
    (EM_ARM, 0x80_0000, 0x80_0000, "BE8"),
    (EM_RISCV, 1, 1, "RVC"),
    (EM_RISCV, 8, 8, "RVE"),
    (EM_RISCV, 16, 16, "TSO"),
    (EM_RISCV, 6, 0, "soft-float ABI"),
    (EM_RISCV, 6, 2, "single-float ABI"),
    (EM_RISCV, 6, 4, "double-float ABI"),
    (EM_RISCV, 6, 6, "quad-float ABI"),
];

fn flag_names(machine: Machine, flags: u32) -> String {
    let set = FLAGS.iter().filter(|&&(owner, mask, value, _)| owner == machine && flags != 0 && flags & mask == value);
    set.flat_map(|row| [", ", row.3]).collect()
}
