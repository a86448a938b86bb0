//! What is instructions and what is data, by the mapping symbols of ARM, AArch64 and RISC-V.

use super::Dump;
use super::decode::Content;
use crate::view;
use binary::elf::*;

/// Each change's section, address and new content, in order.
pub struct Mapping(Vec<(u32, u64, Content)>);

impl Mapping {
    pub fn new(dump: &Dump) -> Mapping {
        let elf = dump.elf;
        let change =
            |symbol: &Symbol, content| Some((elf.section_of(symbol)?.index, view::address(elf, symbol), content));
        let marks =
            dump.symbols.iter().filter(|symbol| view::is_special(elf, symbol)).filter_map(|symbol| match symbol.name {
                [b'$', b'd', ..] => change(symbol, Content::Data { room: 0 }),
                [b'$', b't', ..] => change(symbol, Content::Thumb),
                [b'$', b'a' | b'x', ..] => change(symbol, Content::Code),
                _ => None,
            });
        let mut changes: Vec<_> = marks.collect();
        // Stripping takes them away, but the address of a Thumb function is still odd.
        if changes.is_empty() && elf.header.machine == EM_ARM {
            let functions = dump
                .symbols
                .iter()
                .chain(&dump.dynamic_symbols)
                .filter(|symbol| matches!(symbol.kind, STT_FUNC | STT_GNU_IFUNC));
            changes.extend(functions.filter_map(|symbol| {
                change(symbol, if symbol.value & 1 == 1 { Content::Thumb } else { Content::Code })
            }));
        }
        changes.sort_by_key(|&(section, address, _)| (section, address));
        Mapping(changes)
    }

    #[inline]
    pub fn content(&self, section: &Section, address: u64) -> Content {
        let next = self.0.partition_point(|change| (change.0, change.1) <= (section.index, address));
        let own = |position: usize| self.0.get(position).filter(|change| change.0 == section.index);
        match own(next.wrapping_sub(1)).map_or(Content::Code, |change| change.2) {
            Content::Data { .. } => {
                Content::Data { room: own(next).map_or(usize::MAX, |change| (change.1 - address) as usize) }
            }
            code => code,
        }
    }
}
