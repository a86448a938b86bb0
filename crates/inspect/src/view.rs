//! An ELF file as nm, size and objdump see it.
//!
//! binutils gives those tools one model for all object formats. In it the symbol table, the string
//! tables and the linker's relocations are not sections, but properties of the file.

use binary::elf::*;

/// The sections that hold code or data, rather than ELF's own tables.
pub fn sections<'e, 'a>(elf: &'e Elf<'a>) -> impl Iterator<Item = &'e Section<'a>> {
    let is_table = elf.table_test();
    elf.sections.iter().filter(move |section| !is_table(section) && !elf.holds_static_relocations(section))
}

/// For each section, the one that holds its relocations.
pub fn relocation_sections<'e, 'a>(elf: &'e Elf<'a>) -> Vec<Option<&'e Section<'a>>> {
    let mut tables = vec![None; elf.sections.len()];
    for table in elf.sections.iter().filter(|table| table.size != 0 && elf.holds_static_relocations(table)) {
        tables[table.info as usize] = Some(table);
    }
    tables
}

/// A symbol's address. That of a common symbol is not known yet, and its size stands in.
pub fn address(elf: &Elf, symbol: &Symbol) -> u64 {
    match symbol.place {
        _ if symbol.is_common() => symbol.size,
        // The low bit marks a Thumb function.
        _ if elf.header.machine == EM_ARM && matches!(symbol.kind, STT_FUNC | STT_GNU_IFUNC) => symbol.value & !1,
        _ if elf.is_relocatable() => symbol.value.wrapping_add(elf.section_of(symbol).map_or(0, |home| home.address)),
        _ => symbol.value,
    }
}

/// Whether a symbol only tells where a file or a section starts.
pub fn is_marker(symbol: &Symbol) -> bool {
    matches!(symbol.kind, STT_FILE | STT_SECTION)
}

/// Whether a symbol is the assembler's own, such as the `$d` that marks data among instructions.
pub fn is_special(elf: &Elf, symbol: &Symbol) -> bool {
    match (elf.header.machine, elf.name_of(symbol)) {
        (EM_ARM | EM_AARCH64, [b'$', letter] | [b'$', letter, b'.', ..]) => letter.is_ascii_lowercase(),
        (EM_RISCV, [] | [b'$', b'd' | b'x', ..] | [b'.', b'L' | b'.', ..]) => true,
        _ => false,
    }
}

/// binutils' names for the file's format and for its architecture.
pub fn format_names(elf: &Elf) -> (&'static str, &'static str) {
    match (elf.header.machine, elf.is_64, elf.header.ident.data == ELFDATA2LSB) {
        (EM_X86_64, true, _) => ("elf64-x86-64", "i386:x86-64"),
        (EM_X86_64, false, _) => ("elf32-x86-64", "i386:x64-32"),
        (EM_386, ..) => ("elf32-i386", "i386"),
        (EM_ARM, _, true) => ("elf32-littlearm", "arm"),
        (EM_AARCH64, true, true) => ("elf64-littleaarch64", "aarch64"),
        (EM_RISCV, true, true) => ("elf64-littleriscv", "riscv:rv64"),
        (EM_RISCV, false, true) => ("elf32-littleriscv", "riscv:rv32"),
        (_, true, true) => ("elf64-little", "UNKNOWN!"),
        (_, true, false) => ("elf64-big", "UNKNOWN!"),
        (_, false, true) => ("elf32-little", "UNKNOWN!"),
        (_, false, false) => ("elf32-big", "UNKNOWN!"),
    }
}

/// The name of a symbol's section, or of what stands for one.
pub fn home_name<'a>(elf: &Elf<'a>, symbol: &Symbol) -> &'a [u8] {
    match symbol.place {
        Place::Undefined => b"*UND*",
        Place::Common => b"*COM*",
        _ => elf.section_of(symbol).map_or(b"*ABS*", |section| section.name),
    }
}
