//! Writes the compiled tables, as the arrays that `src/risc/table.rs` includes.

use super::row::{Context, Field, Row, name_hash};
use super::{Shared, Table};
use crate::{bytes_of, write};

pub fn write_shared(mut shared: Shared) {
    shared.set_starts.push(shared.set_entries.len() as u16);
    write("slots", bytes_of(&shared.slots.all));
    write("set_starts", bytes_of(&shared.set_starts));
    write("set_entries", bytes_of(&shared.set_entries));
    write_names("words", "The keywords that operands can be.", "Word", &shared.words.all);
}

pub(super) fn write_table(name: &str, table: &Table) {
    let source = &table.rows.all;
    let mut order: Vec<usize> = (0..source.len()).collect();
    order.sort_by_key(|&number| (source[number].mnemonic, source[number].shape));
    let rows: Vec<Row> = order.iter().map(|&number| source[number]).collect();
    let first_rows: Vec<u16> = (0..=table.mnemonics.all.len() as u16)
        .map(|mnemonic| rows.partition_point(|row| row.mnemonic < mnemonic) as u16)
        .collect();
    write(&format!("{name}.rows"), bytes_of(&rows));
    write(&format!("{name}.first_rows"), bytes_of(&first_rows));
    write_names(name, "Named as in assembly text: `fcvt.w.d` is `FcvtWD`.", "Mnemonic", &table.mnemonics.all);

    let mut in_source_order: Vec<(u16, &Row)> = (0..).zip(&rows).collect();
    in_source_order.sort_by_key(|&(number, _)| order[usize::from(number)]);
    for (key, (size, suffix)) in table.keys.iter().zip([(Context::NARROW, "narrow"), (Context::WIDE, "wide")]) {
        let is_wanted = |(_, row): &(u16, &Row)| row.needs.has(size) && !row.needs.has(Context::PARSED);
        write_index(&format!("{name}.{suffix}"), *key, in_source_order.iter().copied().filter(is_wanted));
    }
}

fn write_index<'a>(stem: &str, key: Field, rows: impl Iterator<Item = (u16, &'a Row)>) {
    let mut buckets = vec![Vec::new(); 1 << key.width()];
    for (number, row) in rows {
        let (fixed, open) = (key.read(row.bits), key.read(!row.mask));
        let subsets = std::iter::successors(Some(open), |subset| Some(subset.checked_sub(1)? & open));
        subsets.for_each(|subset| buckets[(fixed | subset) as usize].push(number));
    }
    write(&format!("{stem}.key"), bytes_of(&[key]));
    write(&format!("{stem}.starts"), bytes_of(&starts::<u32>(buckets.iter().map(Vec::len))));
    write(&format!("{stem}.rows"), bytes_of(&buckets.concat()));
}

/// Where each piece starts when they are put end to end, and where the last ends.
fn starts<T: TryFrom<usize>>(lengths: impl Iterator<Item = usize>) -> Vec<T> {
    let ends = lengths.scan(0, |end, length| {
        *end += length;
        Some(*end)
    });
    std::iter::once(0).chain(ends).map(|start| T::try_from(start).ok().expect("a table of modest size")).collect()
}

fn write_names(stem: &str, comment: &str, enumeration: &str, names: &[String]) {
    let mut index = vec![0u16; (2 * names.len()).next_power_of_two()];
    for (entry, name) in (1..).zip(names) {
        let slots = (name_hash(name.as_bytes())..).map(|slot| slot % index.len());
        let free = slots.into_iter().find(|&slot| index[slot] == 0).unwrap();
        index[free] = entry;
    }
    write(&format!("{stem}.text"), names.concat().as_bytes());
    write(&format!("{stem}.starts"), bytes_of(&starts::<u16>(names.iter().map(String::len))));
    write(&format!("{stem}.index"), bytes_of(&index));
    let variants: String = names.iter().map(|name| format!("    {},\n", camel_case(name))).collect();
    let attributes = "#[derive(Clone, Copy, PartialEq, Eq, Hash)]\n#[repr(u16)]\n#[allow(non_camel_case_types)]";
    write(
        &format!("{stem}.rs"),
        format!("/// {comment}\n{attributes}\npub enum {enumeration} {{\n{variants}}}\n").as_bytes(),
    );
}

/// A piece that starts with a digit has no capital to show where it starts: `vld1.8` is `Vld1_8`.
fn camel_case(name: &str) -> String {
    let piece = |piece: &str| match piece.split_at(1) {
        (first, _) if first.parse::<u8>().is_ok() => format!("_{piece}"),
        (first, rest) => first.to_uppercase() + rest,
    };
    name.split(['.', '_']).map(piece).collect()
}
