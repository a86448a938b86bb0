//! Relocations: the places that the linker or the loader must patch.

use super::*;
use object::read::elf::Crel;

#[derive(Clone, Copy)]
pub struct Relocation {
    pub offset: u64,
    pub kind: RelocationType,
    /// An index into the symbol table that the section links to.
    pub symbol: u32,
    /// Zero in a REL section, whose addends are in the bytes to be patched.
    pub addend: i64,
}

impl<'a> Elf<'a> {
    /// The entries of a REL or RELA section.
    pub fn relocations(&self, section: &Section) -> Result<Vec<Relocation>> {
        fn read<Raw: Pod>(bytes: &[u8], widen: impl Fn(&Raw) -> Crel) -> Vec<Relocation> {
            let rename = |raw: Crel| Relocation {
                offset: raw.r_offset,
                kind: raw.r_type,
                symbol: raw.r_sym,
                addend: raw.r_addend,
            };
            records(bytes).iter().map(widen).map(rename).collect()
        }
        let (bytes, endian) = (self.contents(section)?, self.endian);
        Ok(match (section.kind, self.is_64) {
            (SHT_RELA, true) => read::<Rela64<_>>(bytes, |raw| Crel::from_rela(raw, endian, false)),
            (SHT_RELA, false) => read::<Rela32<_>>(bytes, |raw| Crel::from_rela(raw, endian, false)),
            (_, true) => read::<Rel64<_>>(bytes, |raw| Crel::from_rel(raw, endian)),
            (_, false) => read::<Rel32<_>>(bytes, |raw| Crel::from_rel(raw, endian)),
        })
    }

    /// The addresses in a RELR section. An even word is an address; an odd one is a bitmap of the
    /// words that follow.
    pub fn relative_relocations(&self, section: &Section) -> Result<Vec<u64>> {
        let (mut addresses, mut last) = (Vec::new(), 0u64);
        let (size, bits) = (self.word_size() as u64, 8 * self.word_size() as u64);
        for word in self.words(self.contents(section)?) {
            if word & 1 == 0 {
                last = word;
                addresses.push(word);
            } else {
                addresses.extend((1..bits).filter(|bit| word >> bit & 1 != 0).map(|bit| last.wrapping_add(bit * size)));
                last = last.wrapping_add((bits - 1) * size);
            }
        }
        Ok(addresses)
    }

    /// Whether a section holds relocations for the linker, as opposed to the loader.
    pub fn holds_static_relocations(&self, section: &Section) -> bool {
        section.holds_relocations()
            && (self.is_relocatable() || !section.is_allocated())
            && self.sections.get(section.link as usize).is_some_and(|table| table.kind == SHT_SYMTAB)
            && (1..self.sections.len()).contains(&(section.info as usize))
    }
}
