//! The one-line description of an ELF file.

use super::Kind;
use base::Result;
use binary::elf::*;

pub fn identify(bytes: &[u8]) -> Result<Kind> {
    let elf = Elf::parse(bytes)?;
    let (header, dynamic) = (&elf.header, elf.dynamic()?);
    let (role, media_type) = match header.kind {
        ET_REL => ("relocatable", "application/x-object"),
        ET_EXEC => ("executable", "application/x-executable"),
        ET_DYN if dynamic.has_flag(DF_1_PIE) => ("pie executable", "application/x-pie-executable"),
        ET_DYN => ("shared object", "application/x-sharedlib"),
        ET_CORE => ("core file", "application/x-coredump"),
        _ => ("no file type", "application/octet-stream"),
    };
    let order = if header.ident.data == ELFDATA2LSB { "LSB" } else { "MSB" };
    let system = if header.ident.os_abi == ELFOSABI_GNU { "GNU/Linux" } else { "SYSV" };
    let mut facts =
        vec![format!("ELF {}-bit {order} {role}, {} version 1 ({system})", 8 * elf.word_size(), machine(header))];
    facts.extend(linking(&elf, &dynamic).map(String::from));
    facts.extend(
        elf.interpreter()
            .filter(|loader| !loader.is_empty())
            .map(|loader| format!("interpreter {}", loader.escape_ascii())),
    );
    for section in elf.sections.iter().filter(|section| section.kind == SHT_NOTE) {
        facts.extend(elf.notes(elf.contents(section)?, section.align)?.iter().filter_map(|note| note_fact(&elf, note)));
    }
    facts.extend(elf.section_named(b".debug_info").map(|_| "with debug_info".into()));
    facts.push(match elf.section_of_kind(SHT_SYMTAB) {
        _ if elf.sections.is_empty() => "no section header".into(),
        Some(_) => "not stripped".into(),
        None => "stripped".into(),
    });
    Ok(Kind::new(facts.join(", "), media_type))
}

fn machine(header: &Header) -> String {
    let flags = header.flags.0;
    match header.machine {
        EM_X86_64 => "x86-64,".into(),
        EM_386 => "Intel 80386,".into(),
        EM_AARCH64 => "ARM aarch64,".into(),
        EM_ARM => format!("ARM, EABI{}", flags >> 24),
        EM_RISCV => {
            let floats = ["soft", "single", "double", "quad"][flags as usize >> 1 & 3];
            format!("UCB RISC-V, {}{floats}-float ABI,", if flags & 1 != 0 { "RVC, " } else { "" })
        }
        other => format!("*unknown arch {other:#x}*"),
    }
}

fn linking(elf: &Elf, dynamic: &Dynamic) -> Option<&'static str> {
    let is_self_contained = dynamic.has_flag(DF_1_PIE) && dynamic.value(DT_NEEDED).is_none();
    match elf.segment_of_kind(PT_DYNAMIC) {
        _ if !matches!(elf.header.kind, ET_EXEC | ET_DYN) => None,
        None => Some("statically linked"),
        Some(_) if is_self_contained => Some("static-pie linked"),
        Some(_) => Some("dynamically linked"),
    }
}

fn note_fact(elf: &Elf, note: &Note) -> Option<String> {
    match (note.owner, note.kind, &elf.numbers(note.description).collect::<Vec<_>>()[..]) {
        (b"GNU", NT_GNU_ABI_TAG, [0, major, minor, patch]) => Some(format!("for GNU/Linux {major}.{minor}.{patch}")),
        (b"GNU", NT_GNU_BUILD_ID, words) => {
            let hash = match words.len() {
                2 => "xxHash",
                4 => "md5/uuid",
                5 => "sha1",
                _ => "unknown",
            };
            let digits: String = note.description.iter().map(|byte| format!("{byte:02x}")).collect();
            Some(format!("BuildID[{hash}]={digits}"))
        }
        _ => None,
    }
}
