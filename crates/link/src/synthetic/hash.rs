//! The two hash tables through which a loader can find a dynamic symbol.
//!
//! System V's has a chain of symbol numbers for each bucket. GNU's keeps the symbols of a bucket
//! side by side, lists their hashes, and has a Bloom filter in front, since most look-ups fail.

use super::dynamic_symbols::DynamicSymbols;
use crate::elf::{self, Writer};
use crate::image::Image;
use crate::symbols::split_version;

const FILTER_BITS_PER_SYMBOL: u64 = 12;
/// Each symbol sets two bits of the filter. This far along its hash is the number of the second.
const FILTER_SHIFT: u32 = 26;

pub fn bucket_count(symbols: usize) -> u32 {
    (symbols as u32 / 2) | 1
}

fn filter_words(symbols: usize, word: u64) -> u64 {
    (symbols as u64 * FILTER_BITS_PER_SYMBOL / (8 * word)).next_power_of_two()
}

pub fn gnu_size(symbols: &DynamicSymbols, word: u64) -> u64 {
    let hashed = symbols.entries.len() - symbols.unhashed;
    16 + filter_words(hashed, word) * word + 4 * (u64::from(bucket_count(hashed)) + hashed as u64)
}

pub fn write_gnu(symbols: &DynamicSymbols, output: &mut Writer) {
    let (hashed, first, word) =
        (&symbols.entries[symbols.unhashed..], symbols.unhashed as u32 + 1, output.class.word_size());
    let (bucket_count, bits) = (bucket_count(hashed.len()), 8 * word as u32);
    let mut filter = vec![0u64; filter_words(hashed.len(), word) as usize];
    let (mut buckets, mut chains) = (vec![0; bucket_count as usize], Vec::with_capacity(hashed.len()));
    for bucket in hashed.chunk_by(|left, right| left.hash % bucket_count == right.hash % bucket_count) {
        buckets[(bucket[0].hash % bucket_count) as usize] = first + chains.len() as u32;
        for (remaining, entry) in (0..bucket.len()).rev().zip(bucket) {
            let position = (entry.hash / bits) as usize % filter.len();
            filter[position] |= 1 << (entry.hash % bits) | 1 << ((entry.hash >> FILTER_SHIFT) % bits);
            chains.push(entry.hash & !1 | u32::from(remaining == 0));
        }
    }
    [bucket_count, first, filter.len() as u32, FILTER_SHIFT].into_iter().for_each(|field| output.u32(field));
    filter.into_iter().for_each(|word| output.word(word));
    buckets.into_iter().chain(chains).for_each(|field| output.u32(field));
}

pub fn sysv_size(symbols: &DynamicSymbols) -> u64 {
    4 * (2 + u64::from(bucket_count(symbols.entries.len())) + symbols.count())
}

pub fn write_sysv(image: &Image, output: &mut Writer) {
    let entries = &image.tables.dynamic_symbols.entries;
    let (mut buckets, mut chains) = (vec![0; bucket_count(entries.len()) as usize], vec![0]);
    for (entry, index) in entries.iter().zip(1..) {
        let bucket = elf::hash(split_version(image.link.symbols[entry.id].name).0) as usize % buckets.len();
        chains.push(std::mem::replace(&mut buckets[bucket], index));
    }
    [buckets.len() as u32, chains.len() as u32]
        .into_iter()
        .chain(buckets)
        .chain(chains)
        .for_each(|field| output.u32(field));
}
