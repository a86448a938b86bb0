//! What a RISC-V file says of itself: its calling convention in the header's flags, and its
//! instruction set in an attribute such as `rv64i2p1_m2p0_zicsr2p0`.

use crate::elf::PT_RISCV_ATTRIBUTES;
use crate::port::{Abi, Agreement};
use crate::synthetic::attributes::Value;
use std::collections::BTreeMap;

const STACK_ALIGNMENT: u64 = 4;
const ARCHITECTURE: u64 = 5;

/// By the second, third and fourth bits of the flags.
const CONVENTIONS: [&str; 5] = ["soft-float", "single-float", "double-float", "quad-float", "embedded"];

pub const ABI: Abi = Abi {
    section_name: ".riscv.attributes",
    segment: Some(PT_RISCV_ATTRIBUTES),
    vendor: "riscv",
    is_text: |tag| tag % 2 == 1,
    merge: |tag, left, right| match (left, right) {
        (Some(Value::Text(left)), Some(Value::Text(right))) if tag == ARCHITECTURE && left != right => {
            Some(Value::Text(unite(left, right)))
        }
        _ => left.max(right).cloned(),
    },
    agreements: &[Agreement { tag: STACK_ALIGNMENT, what: "stack alignment", rivals: &[4, 8, 16], warning: None }],
    convention: |flags, _| Some(CONVENTIONS[(flags as usize >> 1 & 7).min(4)]),
    flags: |any, _, _| any,
};

/// Every extension that either has, at its later version.
fn unite(left: &str, right: &str) -> String {
    let mut extensions = BTreeMap::new();
    for extension in left.split('_').chain(right.split('_')) {
        let (name, version) = split_version(extension);
        let known = extensions.entry((rank(name), name)).or_insert((version, extension));
        *known = (version, extension).max(*known);
    }
    extensions.into_values().map(|(_, extension)| extension).collect::<Vec<_>>().join("_")
}

fn split_version(extension: &str) -> (&str, [Option<u32>; 2]) {
    let (rest, minor) = extension.rsplit_once('p').unwrap_or((extension, ""));
    let name = rest.trim_end_matches(|letter: char| letter.is_ascii_digit());
    (name, [&rest[name.len()..], minor].map(|number| number.parse().ok()))
}

/// The base comes first, then single letters in the specification's order, then the names that
/// start with `z` in the order of their second letters, then those with `s` and with `x`.
fn rank(name: &str) -> (u8, Option<usize>) {
    let position = |letter: u8| b"eimafdqlcbkjtpvnh".iter().position(|known| *known == letter);
    match *name.as_bytes() {
        [b'r', b'v', ..] => (0, None),
        [letter] => (1, position(letter)),
        [b'z', letter, ..] => (2, position(letter)),
        _ => (3, None),
    }
}
