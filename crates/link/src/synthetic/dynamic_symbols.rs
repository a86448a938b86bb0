//! The symbols that the loader sees: first those that it only looks for, then those that it can
//! find here, in the order of the GNU hash table's buckets.

use super::plt::Plt;
use super::{Strings, Synthetic, hash};
use crate::Link;
use crate::bind::Traits;
use crate::elf::*;
use crate::image::Image;
use crate::relocate::Need;
use crate::symbols::{SymbolId, SymbolRef, split_version};
use base::{HashSet, IdVec};

#[derive(Default)]
pub struct DynamicSymbols {
    /// Without the null symbol that starts the table.
    pub entries: Vec<Entry>,
    pub unhashed: usize,
    indices: IdVec<SymbolId, u32>,
}

#[derive(Clone, Copy)]
pub struct Entry {
    pub id: SymbolId,
    pub hash: u32,
    name: u32,
}

impl DynamicSymbols {
    pub fn plan(link: &Link, wanted: &[(SymbolRef, Need)], plt: &Plt, names: &mut Strings) -> DynamicSymbols {
        if !link.is_dynamic() {
            return DynamicSymbols::default();
        }
        let name_of = |id: SymbolId| split_version(link.symbols[id].name).0;
        let is_findable = |id: &SymbolId| {
            let traits = link.bindings[*id].traits;
            let is_own = || link.copies.contains_key(id) || plt.is_canonical(SymbolRef::Global(*id));
            traits.contains(Traits::EXPORTED) || traits.contains(Traits::IMPORTED) && is_own()
        };
        let mut seen = HashSet::default();
        let sought = wanted
            .iter()
            .filter_map(|(symbol, _)| link.preemptible(*symbol))
            .filter(|id| !is_findable(id) && seen.insert(*id));
        let mut entries: Vec<Entry> = sought.map(|id| Entry { id, hash: 0, name: 0 }).collect();
        let (unhashed, entry) = (entries.len(), |id| Entry { id, hash: gnu_hash(name_of(id)), name: 0 });
        entries.extend(
            link.crew
                .map(link.symbols.batches(), |ids| ids.filter(is_findable).map(entry).collect::<Vec<_>>())
                .concat(),
        );
        entries.iter_mut().for_each(|entry| entry.name = names.add(name_of(entry.id)));
        let buckets = hash::bucket_count(entries.len() - unhashed);
        entries[unhashed..].sort_by_cached_key(|entry| entry.hash % buckets);
        let mut indices = IdVec::default();
        entries.iter().zip(1..).for_each(|(entry, index)| *indices.entry(entry.id) = index);
        DynamicSymbols { entries, unhashed, indices }
    }

    pub fn count(&self) -> u64 {
        self.entries.len() as u64 + 1
    }

    pub fn index_of(&self, id: SymbolId) -> u32 {
        self.indices[id]
    }

    pub fn write(&self, image: &Image, output: &mut Writer) {
        output.record(&SymbolEntry::default());
        for &Entry { id, name, .. } in &self.entries {
            let symbol = SymbolRef::Global(id);
            let mut entry = SymbolEntry { name, ..image.describe(symbol) };
            if entry.section == SHN_UNDEF && image.tables.plt.is_canonical(symbol) {
                entry.value = image.stub_address(symbol).unwrap_or(0);
            } else if entry.kind == STT_GNU_IFUNC
                && (image.link.options.kind.is_program() || image.tables.plt.is_canonical(symbol))
                && let Some(stub) = image.stub_address(symbol)
            {
                // The output takes the stub for the function's address, so other modules must too.
                let section = SymbolSection(image.layout.index_of(Synthetic::Plt) as u16);
                entry = SymbolEntry { kind: STT_FUNC, value: stub, size: 0, section, ..entry };
            }
            output.record(&entry);
        }
    }
}
