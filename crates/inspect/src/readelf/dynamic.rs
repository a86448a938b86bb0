//! `readelf -d` and `-I`: the dynamic section, and the hash tables that it points to.

use super::{Report, entries};
use crate::names::{self, set_bits};
use base::Result;
use binary::Text;
use binary::elf::*;

const FLAGS: &str = "ORIGIN SYMBOLIC TEXTREL BIND_NOW STATIC_TLS";
const FLAGS_1: &str = "NOW GLOBAL GROUP NODELETE LOADFLTR INITFIRST NOOPEN ORIGIN DIRECT TRANS INTERPOSE NODEFLIB \
    NODUMP CONFALT ENDFILTEE DISPRELDNE DISPRELPND NODIRECT IGNMULDEF NOKSYMS NOHDR EDITED NORELOC SYMINTPOSE \
    GLOBAUDIT SINGLETON STUB PIE KMOD WEAKFILTER NOCOMMON";

impl Report<'_> {
    pub(super) fn dynamic(&self, out: &mut Text) -> Result<()> {
        let dynamic = self.elf.dynamic()?;
        if dynamic.entries.is_empty() {
            out.put("\nThere is no dynamic section in this file.\n");
            return Ok(());
        }
        writeln!(out, "\nDynamic section at offset {:#x} contains {}:", dynamic.offset, entries(dynamic.entries.len()));
        out.put("  Tag        Type                         Name/Value\n");
        for &(tag, value) in &dynamic.entries {
            let name = names::dynamic_tag(self.elf.header.machine, tag);
            let gap = (35 - self.address_width()).abs_diff(name.len()).max(1);
            out.put(" 0x").hex(tag.0 as u64, self.address_width()).put(" (").put(&*name).byte(b')').spaces(gap);
            print_value(&dynamic, tag, value, out);
            out.end_line();
        }
        Ok(())
    }

    pub(super) fn histograms(&self, out: &mut Text) -> Result<()> {
        let table = |kind| -> Result<Vec<u32>> {
            let bytes = self.elf.section_of_kind(kind).map_or(Ok(&[][..]), |section| self.elf.contents(section))?;
            Ok(self.elf.numbers(bytes).collect())
        };
        if let Some(lengths) = classic_chain_lengths(&table(SHT_HASH)?) {
            print_histogram("", &lengths, out);
        }
        let lengths = gnu_chain_lengths(&table(SHT_GNU_HASH)?, self.elf.word_size());
        if let Some(lengths) = lengths.filter(|lengths| lengths.iter().any(|&length| length != 0)) {
            print_histogram("`.gnu.hash' ", &lengths, out);
        }
        Ok(())
    }
}

fn print_value(dynamic: &Dynamic, tag: DynamicTag, value: u64, out: &mut Text) {
    if let Some(label) = names::dynamic_string_label(tag) {
        out.put(label).put(": [").put(string_at(dynamic.strings, value)).byte(b']');
        return;
    }
    match tag {
        DT_FLAGS => write!(out, "{}", set_bits(value, FLAGS).join(" ")),
        DT_FLAGS_1 if value == 0 => write!(out, "Flags: None"),
        DT_FLAGS_1 => write!(out, "Flags: {}", set_bits(value, FLAGS_1).join(" ")),
        DT_PLTREL => write!(out, "{}", names::dynamic_tag(EM_NONE, DynamicTag(value as i64))),
        DT_PLTRELSZ | DT_RELASZ | DT_RELAENT | DT_STRSZ | DT_SYMENT | DT_RELSZ | DT_RELENT | DT_RELRSZ | DT_RELRENT
        | DT_INIT_ARRAYSZ | DT_FINI_ARRAYSZ | DT_PREINIT_ARRAYSZ => write!(out, "{value} (bytes)"),
        DT_VERDEFNUM | DT_VERNEEDNUM | DT_RELACOUNT | DT_RELCOUNT => write!(out, "{value}"),
        DT_BIND_NOW => {}
        _ => write!(out, "{value:#x}"),
    }
}

/// `.hash` is two counts, the first symbol of each bucket, then the next symbol after each.
fn classic_chain_lengths(table: &[u32]) -> Option<Vec<usize>> {
    let (buckets, chains) = table.get(2..)?.split_at_checked(table[0] as usize)?;
    // No symbol is in two chains, which bounds the walk through a damaged table.
    let mut unvisited = 0..chains.len();
    let length = |&first: &u32| {
        let chain = std::iter::successors(Some(first), |&symbol| chains.get(symbol as usize).copied());
        chain.take_while(|&symbol| symbol != 0).zip(&mut unvisited).count()
    };
    Some(buckets.iter().map(length).collect())
}

/// `.gnu.hash` is four numbers, a Bloom filter, the first symbol of each bucket, then each symbol's
/// hash, which is odd at the end of a chain.
fn gnu_chain_lengths(table: &[u32], word_size: usize) -> Option<Vec<usize>> {
    let (&[bucket_count, first_hashed, filter_words, _], rest) = table.split_first_chunk()?;
    let (buckets, hashes) =
        rest.get(filter_words as usize * word_size / 4..)?.split_at_checked(bucket_count as usize)?;
    let length = |first: u32| {
        let chain = hashes.get(first.checked_sub(first_hashed).filter(|_| first != 0)? as usize..)?;
        Some(chain.iter().position(|hash| hash & 1 != 0)? + 1)
    };
    Some(buckets.iter().map(|&first| length(first).unwrap_or(0)).collect())
}

fn print_histogram(table: &str, lengths: &[usize], out: &mut Text) {
    let (buckets, symbols) = (lengths.len(), lengths.iter().sum::<usize>());
    let mut counts = vec![0; lengths.iter().max().map_or(0, |longest| longest + 1)];
    lengths.iter().for_each(|&length| counts[length] += 1);
    let plural = if buckets == 1 { "" } else { "s" };
    writeln!(out, "\nHistogram for {table}bucket list length (total of {buckets} bucket{plural}):");
    out.put(" Length  Number     % of total  Coverage\n");
    let (mut covered, percent) = (0, |part: usize, whole: usize| 100.0 * part as f64 / whole as f64);
    for (length, count) in counts.into_iter().enumerate() {
        covered += length * count;
        write!(out, "{length:7}  {count:<10} ({:5.1}%)", percent(count, buckets));
        if length > 0 {
            write!(out, "    {:5.1}%", percent(covered, symbols));
        }
        out.end_line();
    }
}
