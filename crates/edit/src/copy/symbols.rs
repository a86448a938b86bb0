//! The edits to symbols: renaming, removing and rebinding them. The dynamic symbols belong to the
//! running program, and are never touched.

use super::image::{Entry, Image, Role};
use super::names::Names;
use super::plan::{Discard, Plan, Strip};
use base::{Result, bail};
use binary::elf::*;

impl Plan {
    pub(super) fn edit_symbols<'a>(&'a self, image: &mut Image<'a>) -> Result<()> {
        image.symbols.iter_mut().skip(1).flatten().for_each(|entry| self.rename(entry));
        for (index, is_used) in self.settle_references(image)?.into_iter().enumerate().skip(1) {
            let Some(mut entry) = image.symbols[index].take() else { continue };
            let is_homeless = matches!(entry.symbol.place, Place::Section(home) if !image.keeps(home));
            if is_used && (is_homeless || self.names(&self.strip_symbols, &entry)) {
                bail!(
                    "symbol '{}' cannot be removed: a relocation needs it",
                    image.elf.name_of(&entry.symbol).escape_ascii()
                );
            }
            if is_used || !is_homeless && self.keeps_symbol(&entry, image.elf) {
                entry.symbol.binding = self.binding(&entry);
                image.symbols[index] = Some(entry);
            }
        }
        Ok(())
    }

    /// For each symbol, whether a relocation or a group that remains refers to it. `--strip-all` leaves only the
    /// references to symbols that are kept by name, and removes each section that has none.
    fn settle_references(&self, image: &mut Image) -> Result<Vec<bool>> {
        let mut used = vec![false; image.symbols.len()];
        for part in image.parts.iter_mut().filter(|part| part.is_kept) {
            let referents = match part.role {
                Role::Group => vec![part.header.info],
                Role::Relocations => image.elf.relocations(&part.header)?.into_iter().map(|it| it.symbol).collect(),
                Role::Plain | Role::Table => continue,
            };
            let is_stripped = self.strip == Strip::All && !self.keep_sections.matches(&part.name);
            part.is_kept = !is_stripped;
            for index in referents {
                let entry = image.symbols.get(index as usize).ok_or_else(|| malformed("a symbol is missing"))?;
                if !is_stripped || entry.as_ref().is_some_and(|entry| self.names(&self.keep_symbols, entry)) {
                    (used[index as usize], part.is_kept) = (true, true);
                }
            }
        }
        Ok(used)
    }

    fn names(&self, names: &Names, entry: &Entry) -> bool {
        !names.is_empty() && if self.wildcards { names.matches(&entry.name) } else { names.contains(&entry.name) }
    }

    fn rename<'a>(&'a self, entry: &mut Entry<'a>) {
        if let Some(name) = self.rename_symbols.get(&*entry.name) {
            entry.name = name.into();
        }
        if !self.symbol_prefix.is_empty() && entry.symbol.kind != STT_SECTION {
            entry.name = [&self.symbol_prefix[..], &entry.name].concat().into();
        }
    }

    fn keeps_symbol(&self, entry: &Entry, elf: &Elf) -> bool {
        let symbol = &entry.symbol;
        // Linkers need the marks that tell ARM code from Thumb code and from data.
        let is_mapping = matches!(elf.header.machine, EM_ARM | EM_AARCH64) && symbol.name.starts_with(b"$");
        let is_for_linking = is_mapping || !symbol.is_local() && (symbol.is_defined() || symbol.binding == STB_WEAK);
        let by_default = match (self.strip, self.discard) {
            (Strip::All, _) => false,
            _ if elf.is_relocatable() && is_for_linking => true,
            (Strip::Unneeded, _) => false,
            _ if matches!(symbol.kind, STT_FILE | STT_SECTION) => self.strip != Strip::Debug,
            (_, Some(Discard::All)) => !symbol.is_local(),
            (_, Some(Discard::CompilerLabels)) => !symbol.is_local() || !symbol.name.starts_with(b".L"),
            (_, None) => true,
        };
        by_default && !self.names(&self.strip_symbols, entry)
            || self.names(&self.keep_symbols, entry)
            || self.keep_file_symbols && symbol.kind == STT_FILE
    }

    fn binding(&self, entry: &Entry) -> SymbolBind {
        let symbol = &entry.symbol;
        if symbol.is_local() {
            let is_promoted = symbol.kind != STT_FILE && self.names(&self.globalize_symbols, entry);
            return if is_promoted { STB_GLOBAL } else { STB_LOCAL };
        }
        let is_demoted = self.names(&self.localize_symbols, entry)
            || !self.keep_global_symbols.is_empty() && !self.names(&self.keep_global_symbols, entry)
            || self.localize_hidden && matches!(symbol.other.visibility(), STV_HIDDEN | STV_INTERNAL);
        match symbol.place {
            Place::Common => symbol.binding,
            Place::Section(_) | Place::Absolute if is_demoted => STB_LOCAL,
            _ if self.weaken_all || self.names(&self.weaken_symbols, entry) => STB_WEAK,
            _ => symbol.binding,
        }
    }
}
