//! The symbol table: which symbols the linker needs to see, with the local ones first as ELF demands.

use super::contents::Target;
use super::expression::{Base, Resolved};
use super::symbol::{Attributes, Original, Size, Version};
use super::{Definition, Distance, ObjectWriter, SectionId};
use crate::stream::{Binding, is_private_name};
use base::name::Name;
use base::{HashMap, IdVec, Result, bail};
use isa::{Symbol, Value};
use object::elf::{self, SymbolInfo, SymbolOther};
use object::write::elf::Sym;
use target::Visibility;

const SHN_LARGE_COMMON: elf::SymbolSection = elf::SymbolSection(0xff02);

pub struct SymbolTable {
    /// Without the null symbol, which is number 0.
    pub symbols: Vec<Sym>,
    pub first_global: u32,
    pub strings: Vec<u8>,
    by_name: IdVec<Name, u32>,
    by_section: IdVec<SectionId, u32>,
}

/// A symbol that is to be listed, under its name or under a `spelling` with a version.
struct Entry {
    name: Name,
    spelling: Option<Vec<u8>>,
    symbol: Sym,
}

/// The numbers that sections have in the file.
pub struct SectionNumbers {
    pub sections: IdVec<SectionId, u32>,
    /// By signature.
    pub groups: HashMap<Symbol, u32>,
}

impl SymbolTable {
    #[inline]
    pub fn number(&self, target: Target) -> u32 {
        match target {
            Target::Section(section) => self.by_section[section],
            Target::Symbol(name) => self.by_name[name],
        }
    }

    /// Whether any symbol is of a kind that only GNU systems know.
    pub fn has_gnu_extension(&self) -> bool {
        let is_gnu = |info: SymbolInfo| info.st_type() == elf::STT_GNU_IFUNC || info.st_bind() == elf::STB_GNU_UNIQUE;
        self.symbols.iter().any(|symbol| is_gnu(symbol.st_info))
    }

    fn add(&mut self, name: &[u8], mut symbol: Sym) -> u32 {
        if !name.is_empty() {
            symbol.st_name = self.strings.len() as u32;
            self.strings.extend_from_slice(name);
            self.strings.push(0);
        }
        self.symbols.push(symbol);
        self.symbols.len() as u32
    }
}

fn local(kind: elf::SymbolType, section: Option<u32>) -> Sym {
    let (st_info, st_other) = (SymbolInfo::new(elf::STB_LOCAL, kind), SymbolOther(0));
    Sym { section, st_name: 0, st_info, st_other, st_shndx: elf::SHN_ABS, st_value: 0, st_size: 0 }
}

impl ObjectWriter {
    /// `named_sections` says which sections relocations name.
    pub(super) fn symbol_table(
        &mut self,
        numbers: &SectionNumbers,
        named_sections: &IdVec<SectionId, bool>,
    ) -> SymbolTable {
        let by_name = self.symbols.by_name.ids().map(|_| 0).collect();
        let mut table = SymbolTable {
            symbols: Vec::new(),
            first_global: 0,
            strings: vec![0],
            by_name,
            by_section: IdVec::default(),
        };
        for name in &self.symbols.source_files {
            table.add(name, local(elf::STT_FILE, None));
        }
        for (section, &is_named) in named_sections.enumerate() {
            let number = is_named.then(|| table.add(b"", local(elf::STT_SECTION, Some(numbers.sections[section]))));
            table.by_section.push(number.unwrap_or(0));
        }
        for (section, st_value, name) in self.mapping_symbols() {
            table.add(name, Sym { st_value, ..local(elf::STT_NOTYPE, Some(numbers.sections[section])) });
        }
        let mut entries = self.describe_symbols(numbers);
        self.add_versions(&mut entries);
        for wants_local in [true, false] {
            table.first_global = table.symbols.len() as u32 + 1;
            for entry in
                entries.iter().filter(|entry| (entry.symbol.st_info.st_bind() == elf::STB_LOCAL) == wants_local)
            {
                let number = table.add(
                    entry.spelling.as_deref().unwrap_or(self.symbols.names.bytes(entry.name)),
                    entry.symbol.clone(),
                );
                if entry.spelling.is_none() || table.by_name[entry.name] == 0 {
                    table.by_name[entry.name] = number;
                }
            }
        }
        table
    }

    /// A definition is shared by its own name and those that `.symver` gave it; a reference goes only to the version.
    fn add_versions(&self, entries: &mut Vec<Entry>) {
        let mut versions: HashMap<Symbol, Vec<&Version>> = HashMap::default();
        self.symbols.versions.iter().for_each(|version| versions.entry(version.symbol).or_default().push(version));
        let mut added = Vec::new();
        entries.retain_mut(|Entry { name, symbol, .. }| {
            let Some(versions) = versions.get(&self.symbols.by_name[*name].symbol) else { return true };
            let is_defined = symbol.section.is_some() || symbol.st_shndx != elf::SHN_UNDEF;
            let spellings = versions.iter().map(|version| Some(version.spelling(is_defined)));
            added.extend(spellings.map(|spelling| Entry { name: *name, spelling, symbol: symbol.clone() }));
            let asks = |original| versions.iter().any(|version| version.original == original);
            if asks(Original::Local) {
                symbol.st_info = SymbolInfo::new(elf::STB_LOCAL, symbol.st_info.st_type());
            } else if asks(Original::Hidden) {
                symbol.st_other = SymbolOther(elf::STV_HIDDEN.0);
            }
            is_defined && !asks(Original::Removed)
        });
        entries.extend(added);
    }

    fn describe_symbols(&mut self, numbers: &SectionNumbers) -> Vec<Entry> {
        let mut described = Vec::new();
        for (name, attributes) in self.symbols.by_name.enumerate() {
            // A symbol can be costly to resolve, and no further error would be shown.
            if self.report.has_given_up() {
                break;
            }
            let group = numbers.groups.get(&attributes.symbol).copied();
            let is_private_label = is_private_name(self.symbols.names.bytes(name)) && !self.options.keep_local_labels;
            if (is_private_label || attributes.is_section)
                && !attributes.is_needed
                && !attributes.is_exported()
                && group.is_none()
            {
                continue;
            }
            match self.describe_symbol(attributes, numbers) {
                Ok(Some(symbol)) => described.push(Entry { name, spelling: None, symbol }),
                // A signature that is nothing else is defined in its group's section.
                Ok(None) => described.extend(group.map(|group| Entry {
                    name,
                    spelling: None,
                    symbol: local(elf::STT_NOTYPE, Some(group)),
                })),
                Err(error) => self.report.error_at(attributes.origin, error),
            }
        }
        described
    }

    fn describe_symbol(&self, attributes: &Attributes, numbers: &SectionNumbers) -> Result<Option<Sym>> {
        let resolved = self.resolve(Value::symbol(attributes.symbol))?;
        let (mut kind, size) = (attributes.kind, self.symbol_size(attributes.symbol)?);
        let mut symbol = Sym { st_value: resolved.offset as u64, st_size: size, ..local(kind, None) };
        let mut binding = attributes.binding.unwrap_or(Binding::Local);
        match resolved {
            Resolved { minus: Some(_), .. } if attributes.is_exported() => {
                bail!("cannot resolve the value of symbol `{}'", self.symbols.show(attributes.symbol))
            }
            Resolved { minus: Some(_), .. } => return Ok(None),
            Resolved { plus: None, .. } => {}
            Resolved { plus: Some(Base::Section(section)), .. } => {
                symbol.section = Some(numbers.sections[section]);
                symbol.st_value |= u64::from(
                    self.machine.elf == elf::EM_ARM && self.is_thumb_function(attributes.symbol) == Some(true),
                );
                kind = if self.sections[section].has(elf::SHF_TLS) { elf::STT_TLS } else { kind };
            }
            Resolved { plus: Some(Base::External(external)), .. } => {
                let Some(external_binding) = self.external_binding(attributes, external) else { return Ok(None) };
                (symbol.st_shndx, binding) = (elf::SHN_UNDEF, external_binding);
                if let Definition::Common { size, align, distance } = self.symbols.definition(external) {
                    let section = if distance == Distance::Far { SHN_LARGE_COMMON } else { elf::SHN_COMMON };
                    (symbol.st_shndx, symbol.st_size, symbol.st_value) = (section, size, align.into());
                }
            }
        }
        let binding = match binding {
            _ if attributes.is_unique => elf::STB_GNU_UNIQUE,
            Binding::Local => elf::STB_LOCAL,
            Binding::Global => elf::STB_GLOBAL,
            Binding::Weak => elf::STB_WEAK,
        };
        let visibility = match attributes.visibility {
            Visibility::Default => elf::STV_DEFAULT,
            Visibility::Internal => elf::STV_INTERNAL,
            Visibility::Hidden => elf::STV_HIDDEN,
            Visibility::Protected => elf::STV_PROTECTED,
        };
        Ok(Some(Sym {
            st_info: SymbolInfo::new(binding, kind),
            st_other: SymbolOther(visibility.0 | attributes.other),
            ..symbol
        }))
    }

    /// The binding of a symbol that another object is to define, or `None` if nothing needs it to be listed.
    fn external_binding(&self, attributes: &Attributes, external: Symbol) -> Option<Binding> {
        let is_declared = attributes.binding == Some(Binding::Global)
            || attributes.visibility != Visibility::Default
            || attributes.kind != elf::STT_NOTYPE;
        match attributes.binding {
            _ if external != attributes.symbol => None,
            Some(Binding::Weak) => (attributes.is_needed || attributes.is_weakly_needed).then_some(Binding::Weak),
            None if attributes.is_weakly_needed && !attributes.is_needed => Some(Binding::Weak),
            _ => (is_declared || attributes.is_needed || attributes.is_weakly_needed).then_some(Binding::Global),
        }
    }

    /// An alias with no size has its target's.
    fn symbol_size(&self, symbol: Symbol) -> Result<u64> {
        match self.symbols.attributes_along_aliases(symbol).find_map(|attributes| attributes.size) {
            None => Ok(0),
            Some(Size::Number(number)) => Ok(number.into()),
            Some(Size::ValueOf(size)) if let Ok(number) = self.resolve_number(size) => Ok(number as u64),
            Some(_) => bail!("the size of `{}' is not a constant", self.symbols.show(symbol)),
        }
    }
}
