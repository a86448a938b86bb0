//! The layout of each record, from the System V ABI's chapters on object files and program loading.

use super::*;

#[derive(Clone, Copy, Default)]
pub struct FileHeader {
    pub os_abi: u8,
    pub kind: FileType,
    pub machine: Machine,
    pub entry: u64,
    pub segment_table: u64,
    pub section_table: u64,
    pub flags: u32,
    pub segment_count: u16,
    pub section_count: u16,
    pub names_section: u16,
}

impl FileHeader {
    /// The header of a little-endian ELF file.
    pub fn of(bytes: Bytes) -> Option<(Class, FileHeader)> {
        let class = match bytes.strip_prefix(&ELFMAG)? {
            [1, 1, ..] => Class::Elf32,
            [2, 1, ..] => Class::Elf64,
            _ => return None,
        };
        Some((class, Table::new(bytes, class).get(0)?))
    }

    pub fn flags_of(bytes: Bytes) -> u32 {
        FileHeader::of(bytes).map_or(0, |(_, header)| header.flags)
    }
}

impl Record for FileHeader {
    const SIZES: [usize; 2] = [52, 64];

    fn read(mut fields: Reader) -> Self {
        let os_abi = fields.take::<16>()[7];
        let (kind, machine, _version) = (FileType(fields.u16()), Machine(fields.u16()), fields.u32());
        let (entry, segment_table, section_table, flags) = (fields.word(), fields.word(), fields.word(), fields.u32());
        let [_, _, segment_count, _, section_count, names_section] = std::array::from_fn(|_| fields.u16());
        FileHeader {
            os_abi,
            kind,
            machine,
            entry,
            segment_table,
            section_table,
            flags,
            segment_count,
            section_count,
            names_section,
        }
    }

    fn write(&self, fields: &mut Writer) {
        let class = fields.class;
        fields.bytes(&ELFMAG);
        fields.bytes(&[class as u8 + 1, 1, 1, self.os_abi, 0, 0, 0, 0, 0, 0, 0, 0]);
        fields.u16(self.kind.0);
        fields.u16(self.machine.0);
        fields.u32(1);
        [self.entry, self.segment_table, self.section_table].into_iter().for_each(|word| fields.word(word));
        fields.u32(self.flags);
        fields.u16(class.size_of::<FileHeader>() as u16);
        fields.u16(if self.segment_count == 0 { 0 } else { class.size_of::<ProgramHeader>() as u16 });
        fields.u16(self.segment_count);
        fields.u16(class.size_of::<SectionHeader>() as u16);
        fields.u16(self.section_count);
        fields.u16(self.names_section);
    }
}

#[derive(Clone, Copy, Default)]
pub struct SectionHeader {
    pub name: u32,
    pub kind: SectionType,
    pub flags: SectionFlags,
    pub address: u64,
    pub offset: u64,
    pub size: u64,
    pub link: u32,
    pub info: u32,
    pub alignment: u64,
    pub entry_size: u64,
}

impl Record for SectionHeader {
    const SIZES: [usize; 2] = [40, 64];

    #[inline(always)]
    fn read(mut fields: Reader) -> Self {
        SectionHeader {
            name: fields.u32(),
            kind: SectionType(fields.u32()),
            flags: SectionFlags(fields.word()),
            address: fields.word(),
            offset: fields.word(),
            size: fields.word(),
            link: fields.u32(),
            info: fields.u32(),
            alignment: fields.word(),
            entry_size: fields.word(),
        }
    }

    fn write(&self, fields: &mut Writer) {
        fields.u32(self.name);
        fields.u32(self.kind.0);
        [self.flags.0, self.address, self.offset, self.size].into_iter().for_each(|word| fields.word(word));
        fields.u32(self.link);
        fields.u32(self.info);
        fields.word(self.alignment);
        fields.word(self.entry_size);
    }
}

impl Record for ProgramHeader {
    const SIZES: [usize; 2] = [32, 56];

    fn read(mut fields: Reader) -> Self {
        let kind = ProgramType(fields.u32());
        let early_flags = (fields.class == Class::Elf64).then(|| fields.u32());
        let [offset, address, load_address, file_size, memory_size] = std::array::from_fn(|_| fields.word());
        let flags = ProgramFlags(early_flags.unwrap_or_else(|| fields.u32()));
        ProgramHeader { kind, flags, offset, address, load_address, file_size, memory_size, align: fields.word() }
    }

    fn write(&self, fields: &mut Writer) {
        fields.u32(self.kind.0);
        if fields.class == Class::Elf64 {
            fields.u32(self.flags.0);
        }
        for word in [self.offset, self.address, self.load_address, self.file_size, self.memory_size] {
            fields.word(word);
        }
        if fields.class == Class::Elf32 {
            fields.u32(self.flags.0);
        }
        fields.word(self.align);
    }
}

#[derive(Clone, Copy, Default)]
pub struct SymbolEntry {
    pub name: u32,
    pub binding: SymbolBind,
    pub kind: SymbolType,
    /// The visibility, in the low two bits, and flags that belong to the architecture.
    pub other: u8,
    pub section: SymbolSection,
    pub value: u64,
    pub size: u64,
}

impl SymbolEntry {
    #[inline]
    pub fn visibility(&self) -> SymbolVisibility {
        SymbolVisibility(self.other & 3)
    }
}

impl Record for SymbolEntry {
    const SIZES: [usize; 2] = [16, 24];

    #[inline(always)]
    fn read(mut fields: Reader) -> Self {
        let name = fields.u32();
        let is_narrow = fields.class == Class::Elf32;
        let early = if is_narrow { (fields.word(), fields.word()) } else { (0, 0) };
        let ([info, other], section) = (fields.take(), SymbolSection(fields.u16()));
        let (value, size) = if is_narrow { early } else { (fields.word(), fields.word()) };
        SymbolEntry { name, binding: SymbolBind(info >> 4), kind: SymbolType(info & 15), other, section, value, size }
    }

    #[inline(always)]
    fn write(&self, fields: &mut Writer) {
        fields.u32(self.name);
        if fields.class == Class::Elf32 {
            fields.word(self.value);
            fields.word(self.size);
        }
        fields.bytes(&[self.binding.0 << 4 | self.kind.0, self.other]);
        fields.u16(self.section.0);
        if fields.class == Class::Elf64 {
            fields.word(self.value);
            fields.word(self.size);
        }
    }
}

#[derive(Clone, Copy)]
pub struct DynamicEntry {
    pub tag: DynamicTag,
    pub value: u64,
}

impl Record for DynamicEntry {
    const SIZES: [usize; 2] = [8, 16];

    fn read(mut fields: Reader) -> Self {
        DynamicEntry { tag: DynamicTag(fields.signed_word()), value: fields.word() }
    }

    fn write(&self, fields: &mut Writer) {
        fields.word(self.tag.0 as u64);
        fields.word(self.value);
    }
}

#[derive(Clone, Copy, Default)]
pub struct Relocation {
    pub offset: u64,
    pub kind: RelocationType,
    pub symbol: u32,
    pub addend: i64,
}

impl Relocation {
    /// How many low bits of the second word hold the kind. The rest hold the symbol.
    #[inline(always)]
    fn kind_bits(class: Class) -> u32 {
        if class == Class::Elf64 { 32 } else { 8 }
    }

    #[inline(always)]
    pub(super) fn read(mut fields: Reader, explicit_addend: bool) -> Relocation {
        let (offset, info, bits) = (fields.word(), fields.word(), Relocation::kind_bits(fields.class));
        let addend = if explicit_addend { fields.signed_word() } else { 0 };
        let kind = RelocationType((info & ((1 << bits) - 1)) as u32);
        Relocation { offset, kind, symbol: (info >> bits) as u32, addend }
    }

    #[inline]
    pub fn write(&self, fields: &mut Writer, format: RelocationFormat) {
        fields.word(self.offset);
        fields.word(u64::from(self.symbol) << Relocation::kind_bits(format.class) | u64::from(self.kind.0));
        if format.explicit_addends {
            fields.word(self.addend as u64);
        }
    }
}
