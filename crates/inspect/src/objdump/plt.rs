//! Names such as `printf@plt`, which no symbol table holds.
//!
//! Each stub in the procedure linkage table jumps through a slot of the GOT, and the relocation for
//! that slot says which function it leads to.

use super::Dump;
use super::labels::{Label, Origin};
use base::Result;
use binary::elf::*;

/// A label for each stub. `slots` are the loader's relocations, by address.
pub fn stubs<'a>(dump: &Dump<'a>, slots: &[Relocation]) -> Result<Vec<Label<'a>>> {
    let mut labels = Vec::new();
    if dump.dynamic_symbols.len() <= 1 {
        return Ok(labels);
    }
    let is_table = |section: &&Section| matches!(section.name, b".plt" | b".plt.got" | b".plt.sec" | b".plt.bnd");
    for section in dump.elf.sections.iter().filter(is_table) {
        for (address, slot) in super::decode::stubs(dump.elf, section)? {
            let Ok(position) = slots.binary_search_by_key(&slot, |relocation| relocation.offset) else { continue };
            let Relocation { symbol, addend, .. } = slots[position];
            let Some(&target) = dump.dynamic_symbols.get(symbol as usize) else { continue };
            let addend = if addend == 0 { String::new() } else { format!("+{addend:#x}") };
            let name = [if symbol == 0 { b"*ABS*" } else { target.name }, addend.as_bytes(), b"@plt"].concat();
            let symbol = Symbol { place: Place::Section(section.index), size: 0, binding: STB_GLOBAL, ..target };
            labels.push(Label { address, name: name.into(), symbol, origin: Origin::Stub });
        }
    }
    Ok(labels)
}
