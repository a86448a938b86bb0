//! A section's final bytes: its gaps filled, and each fixup either filled in or turned into a relocation.

use super::data::{Fixup, Gap, LARGEST_OBJECT, LARGEST_SECTION, fits, write_leb128};
use super::expression::{Base, Resolved};
use super::layout::Reach;
use super::symbol::OFFSET_TABLE;
use super::{Definition, Fill, GapKind, ObjectWriter, Origin, PartId, Place, SectionId};
use crate::machine::{FixupKind, Request};
use base::name::Name;
use base::{Result, bail, error};
use isa::risc::Family;
use isa::x86::FieldKind;
use isa::{Modifier, Symbol, Value};
use object::elf::{self, RelocationType};

pub struct Relocation {
    pub address: u64,
    pub kind: RelocationType,
    pub target: Option<Target>,
    pub addend: i64,
}

#[derive(Clone, Copy)]
pub enum Target {
    Section(SectionId),
    Symbol(Name),
}

/// One section, as it is appended to the file.
pub(crate) struct Contents<'a> {
    pub writer: &'a mut ObjectWriter,
    pub section: SectionId,
    pub file: &'a mut Vec<u8>,
    pub start: usize,
    pub relocations: Vec<Relocation>,
}

impl ObjectWriter {
    /// Appends a section to the file, and returns its relocations.
    pub(super) fn write_contents(&mut self, section: SectionId, file: &mut Vec<u8>) -> Vec<Relocation> {
        let checked = self.check_contents(section, file.len() as u64);
        if let Err(error) = &checked {
            self.report.error_at(self.sections[section].origin, error);
        }
        if self.sections[section].kind == elf::SHT_NOBITS || checked.is_err() {
            return Vec::new();
        }
        let parts = self.sections.parts_of(section);
        let mut contents = Contents { writer: self, section, start: file.len(), file, relocations: Vec::new() };
        parts.for_each(|part| contents.part(part));
        contents.relocations
    }

    fn check_contents(&self, id: SectionId, offset: u64) -> Result<()> {
        let section = &self.sections[id];
        let name = self.sections.names.show(section.name);
        let mut parts = self.sections.parts_of(id).map(|part| &self.sections.parts[part]);
        if section.kind != elf::SHT_NOBITS && self.size_of(id) > LARGEST_SECTION {
            bail!("section `{name}' is larger than {LARGEST_SECTION} bytes");
        } else if section.kind != elf::SHT_NOBITS && offset + self.size_of(id) > LARGEST_OBJECT {
            bail!("with section `{name}', the object would be larger than {LARGEST_OBJECT} bytes");
        } else if !fits(self.size_of(id) as i64, self.machine.word_size) {
            bail!("section `{name}' is larger than the address space");
        } else if section.kind == elf::SHT_NOBITS && parts.any(|part| !part.data.is_empty() || !part.fixups.is_empty())
        {
            bail!("attempt to store a non-zero value in section `{name}'");
        }
        Ok(())
    }
}

impl Contents<'_> {
    fn part(&mut self, id: PartId) {
        let part = &mut self.writer.sections.parts[id];
        let (length, gaps, fixups) =
            (part.data.len(), std::mem::take(&mut part.gaps), std::mem::take(&mut part.fixups));
        let mut copied = 0;
        // Relocations stay in order of address: linkers look for the TLS sequences as pairs.
        let mut fixups = fixups.iter().peekable();
        for (index, gap) in (0..).zip(gaps.iter().map(Some).chain([None])) {
            let end = gap.map_or(length, |gap| gap.offset as usize);
            self.file.extend_from_slice(&self.writer.sections.parts[id].data[copied..end]);
            copied = end;
            while let Some(fixup) = fixups.next_if(|fixup| fixup.gaps == index) {
                let address = self.writer.address(Place { part: id, gaps: index, offset: fixup.offset.into() });
                let result = self.fixup(fixup, address);
                self.check(result, fixup.origin);
            }
            if let Some(gap) = gap {
                let result = self.gap(gap, self.writer.layout.run(id, index));
                self.check(result, gap.origin);
            }
        }
        self.writer.sections.parts[id].gaps = gaps;
        for (place, fixup) in std::mem::take(&mut self.writer.sections.parts[id].explicit_relocations) {
            let result = self.explicit_relocation(place, &fixup);
            self.check(result, fixup.origin);
        }
    }

    fn explicit_relocation(&mut self, place: Value, fixup: &Fixup) -> Result<()> {
        let address = self.writer.offset_in(self.section, place)? as u64;
        if address > self.writer.size_of(self.section) {
            bail!("the relocation is outside its section");
        }
        self.fixup(fixup, address)
    }

    #[inline]
    fn check(&mut self, result: Result<()>, origin: Origin) {
        if let Err(error) = result {
            self.writer.report.error_at(origin, error);
        }
    }

    pub fn address(&self) -> u64 {
        (self.file.len() - self.start) as u64
    }

    fn gap(&mut self, gap: &Gap, run: usize) -> Result<()> {
        let ((size, reach), address) = (self.writer.layout.gap(run), self.address());
        match gap.kind {
            GapKind::Branch { target, modifier, growth } => {
                return self.branch(target, modifier, growth, reach, gap.origin);
            }
            GapKind::Choice(id) => return self.choice(id, size, gap.origin),
            GapKind::Relaxable => {}
            GapKind::Align { fill, .. } | GapKind::Repeat { fill, .. } => fill.write(self.file, size),
            GapKind::Advance { byte, .. } => Fill::pattern(1, byte.into()).write(self.file, size),
            GapKind::Leb128 { value, signed } => {
                if self.writer.risc.riscv.has_relaxable && self.writer.is_drifting_difference(Value::symbol(value)) {
                    bail!("the linker may change this distance, and cannot change a LEB128 number");
                }
                write_leb128(self.file, signed, self.writer.resolve_number(value).unwrap_or(0), size);
                self.file.truncate(self.start + (address + size) as usize);
            }
        }
        self.writer.computed_size(self.section, gap, address).map(drop)
    }

    #[inline]
    fn branch(&mut self, target: Symbol, modifier: Modifier, growth: u8, reach: Reach, origin: Origin) -> Result<()> {
        let size = if let Reach::Short { .. } = reach { 1 } else { crate::x86::lengthen_branch(self.file, growth) };
        let (end, kind) = (self.address(), FixupKind::X86(FieldKind::Target));
        if let Reach::Elsewhere = reach {
            let value = Value { symbol: Some(target), modifier, addend: -i64::from(size) };
            return self.fixup(&Fixup { offset: 0, gaps: 0, size, kind, value, origin }, end - u64::from(size));
        }
        let distance = self.writer.resolve(Value::symbol(target))?.offset.wrapping_sub(end as i64);
        self.store(end - u64::from(size), size, distance, true)
    }

    pub fn fixup(&mut self, fixup: &Fixup, address: u64) -> Result<()> {
        let &Fixup { size, kind, value, .. } = fixup;
        let is_plain_data = kind == FixupKind::Data && value.modifier == Modifier::None;
        let is_done = match self.writer.machine.family {
            Some(Family::Riscv) => is_plain_data && self.open_difference(fixup, address)?,
            Some(Family::Arm) => is_plain_data && self.thumb_difference(fixup, address)?,
            _ => false,
        };
        if is_done {
            return Ok(());
        }
        let mut resolved = self.writer.resolve(value)?;
        let own_section = Some(Base::Section(self.section));
        let mut is_relative = kind.is_relative();
        // Subtracting a place in this section is subtracting the field's own address, give or take a constant.
        if resolved.minus.is_some() {
            if resolved.minus != own_section || is_relative {
                bail!(
                    "cannot subtract {} from {}",
                    self.writer.describe(resolved.minus),
                    self.writer.describe(resolved.plus)
                );
            }
            (is_relative, resolved.offset) = (true, resolved.offset.wrapping_add(address as i64));
        }
        let is_private = resolved.via.is_none_or(|via| self.writer.symbols.is_private(via));
        let is_plain = matches!(value.modifier, Modifier::None | Modifier::Plt);
        match kind {
            FixupKind::Explicit(_) => {}
            FixupKind::Field(field) => return self.field(fixup, field, address, resolved, is_relative),
            _ if resolved.plus.is_none() && !is_relative && is_plain => {
                return self.store(address, size, resolved.offset, kind.is_signed());
            }
            _ if resolved.plus == own_section && is_relative && is_plain && is_private => {
                return self.store(address, size, resolved.offset.wrapping_sub(address as i64), true);
            }
            _ => {}
        }
        self.relocate(fixup, address, resolved, is_relative)
    }

    #[inline]
    pub fn relocate(&mut self, fixup: &Fixup, address: u64, resolved: Resolved, is_relative: bool) -> Result<()> {
        let &Fixup { size, kind, value: Value { modifier, .. }, .. } = fixup;
        let (target, addend) = self.target(resolved, fixup, is_relative)?;
        let is_table = resolved.plus.is_some() && resolved.plus == self.writer.symbols.offset_table.map(Base::External);
        let is_local = !matches!(target, Some(Target::Symbol(_)));
        let relocation = match kind {
            FixupKind::Explicit(relocation) => Some(relocation),
            _ => (self.writer.machine.relocation)(Request { size, kind, modifier, is_relative, is_table, is_local }),
        };
        let mut kind = relocation.ok_or_else(|| match fixup.kind {
            FixupKind::Field(_) => error!("the operand is not a constant, and no relocation can fill it in"),
            _ => error!("no relocation can fill this field of {size} bytes"),
        })?;
        if self.writer.machine.family == Some(Family::Arm) && matches!(fixup.kind, FixupKind::Field(_)) {
            kind = self.allow_for_condition(kind, address);
        } else if !modifier.is_address() && modifier != Modifier::Size && self.writer.machine.family.is_none() {
            let table = self.writer.symbols.named(OFFSET_TABLE);
            self.writer.symbols.attributes(table).is_needed = true;
        }
        self.relocations.push(Relocation { address, kind, target, addend });
        match (fixup.kind, size) {
            _ if self.writer.machine.has_addends => Ok(()),
            (FixupKind::Field(field), _) if modifier == Modifier::TlsCall => self.insert(address, size, field, 0),
            (FixupKind::Field(field), _) => self.insert_addend(address, size, field, addend),
            _ if modifier == Modifier::Relative31 => self.store(address, size, addend & 0x7fff_ffff, false),
            (_, 0) if addend != 0 && kind.0 != 0 && modifier == Modifier::None => {
                bail!("this relocation has no room for an addend")
            }
            (_, 0) => Ok(()),
            _ => self.store(address, size, addend, false),
        }
    }

    /// What a relocation is to name, and its addend. A section will do in place of a private symbol, and keeps the
    /// symbol table small.
    #[inline]
    pub fn target(&mut self, resolved: Resolved, fixup: &Fixup, is_relative: bool) -> Result<(Option<Target>, i64)> {
        let (writer, modifier) = (&mut *self.writer, fixup.value.modifier);
        let is_field = matches!(fixup.kind, FixupKind::Field(_));
        let (symbol, addend) = match (resolved.plus, resolved.via) {
            (None, _) if !modifier.is_address() => {
                bail!("@{} needs a symbol that is not a constant", modifier.name())
            }
            (None, _) => return Ok((None, resolved.offset)),
            (Some(Base::External(symbol)), _) if writer.symbols.entries[symbol].name.is_none() => {
                bail!("label `{}' is not defined", writer.symbols.show(symbol))
            }
            (Some(Base::External(symbol)), _) => (symbol, resolved.offset),
            (Some(Base::Section(section)), None) => return Ok((Some(Target::Section(section)), resolved.offset)),
            (Some(Base::Section(section)), Some(via)) => {
                let addend = resolved.offset.wrapping_sub(writer.resolve(Value::symbol(via))?.offset);
                // The linker moves merged entries apart, so it has to know which one an offset counts from.
                let is_merged =
                    writer.sections[section].has(elf::SHF_MERGE) && (addend != 0 || is_relative && !is_field);
                let is_plain = modifier.is_address() && !writer.sections[section].has(elf::SHF_TLS);
                let needs_symbol = match writer.machine.family {
                    // `.reloc` has no field to keep an addend in.
                    _ if !writer.machine.has_addends
                        && matches!(fixup.kind, FixupKind::Explicit(kind) if kind.0 != 0) =>
                    {
                        true
                    }
                    // Relaxation moves symbols, but leaves addends as they are.
                    Some(Family::Riscv) => writer.sections[section].has(elf::SHF_ALLOC),
                    // A field has little room for an addend, and only a function's symbol says whether it is Thumb.
                    Some(Family::Arm) => is_field || writer.is_thumb_function(via).is_some(),
                    _ => false,
                };
                if is_plain && !is_merged && !needs_symbol && writer.symbols.is_private(via) {
                    return Ok((Some(Target::Section(section)), resolved.offset));
                }
                (via, addend)
            }
        };
        let is_weak =
            resolved.via.is_some_and(|via| matches!(writer.symbols.definition(via), Definition::WeakReference(_)));
        let attributes = writer.symbols.attributes(symbol);
        *(if is_weak { &mut attributes.is_weakly_needed } else { &mut attributes.is_needed }) = true;
        if modifier.is_thread_local() {
            attributes.kind = elf::STT_TLS;
        }
        Ok((Some(Target::Symbol(writer.symbols.name_of(symbol))), addend))
    }

    #[inline]
    pub fn store(&mut self, address: u64, size: u8, value: i64, is_signed: bool) -> Result<()> {
        let unused_bits = 64u32.saturating_sub(8 * u32::from(size));
        // In a 16-bit or 32-bit address space, distances wrap around.
        let must_be_signed = is_signed && size != 2 && size < self.writer.machine.word_size;
        if !fits(value, size) || must_be_signed && value.unbounded_shl(unused_bits).unbounded_shr(unused_bits) != value
        {
            bail!("value of {value} is too large for a field of {size} bytes");
        }
        let field = &mut self.file[self.start + address as usize..];
        match size {
            1 => field[0] = value as u8,
            4 => field[..4].copy_from_slice(&(value as u32).to_le_bytes()),
            _ => field[..size.into()].copy_from_slice(&i128::from(value).to_le_bytes()[..size.into()]),
        }
        Ok(())
    }
}
