//! AArch64, in objdump's manner.

use super::risc::{Architecture, put_decimal, word_at};
use super::{Decoded, Site};
use isa::aarch64::{Mnemonic, TABLE};
use isa::risc::{
    Codec, Condition, Context, Family, Instruction, Kind, Operand, Reference, Slot, Style, Word, print_hex,
};
use std::io::Write;

pub struct Aarch64;

/// The other names of each condition, as comments after a branch and after any other instruction.
const SYNONYMS: [[&str; 2]; 12] = [
    ["  // b.none", "\t// eq = none"],
    ["  // b.any", "\t// ne = any"],
    ["  // b.hs, b.nlast", "\t// cs = hs, nlast"],
    ["  // b.lo, b.ul, b.last", "\t// cc = lo, ul, last"],
    ["  // b.first", "\t// mi = first"],
    ["  // b.nfrst", "\t// pl = nfrst"],
    ["", ""],
    ["", ""],
    ["  // b.pmore", "\t// hi = pmore"],
    ["  // b.plast", "\t// ls = plast"],
    ["  // b.tcont", "\t// ge = tcont"],
    ["  // b.tstop", "\t// lt = tstop"],
];

impl Architecture for Aarch64 {
    fn instruction(&mut self, site: &Site, text: &mut Vec<u8>) -> Option<Decoded> {
        let (bits, mut decoded) = (word_at(site.bytes)?, Decoded::of(4, 4));
        let Some((instruction, row)) = TABLE.decode(bits, Context::WIDE) else {
            write!(text, ".inst\t{bits:#010x} ; undefined").ok()?;
            return Some(decoded);
        };
        let address = if site.is_relocated { 0 } else { site.address };
        Family::Aarch64.print(&instruction, text, |position, text| {
            let (operand, slot) = (instruction.operands()[position], row.slots[position].get());
            match slot.reference {
                Reference::Page => decoded.reference = Some((address & !0xfff).wrapping_add_signed(operand.number)),
                reference if reference.is_relative() => {
                    decoded.reference = Some(address.wrapping_add_signed(operand.number))
                }
                _ => print_atom(&instruction, operand, slot, text),
            }
        });
        let last = instruction.operands().last().filter(|last| last.kind == Kind::Word);
        let condition = instruction.condition.or_else(|| Condition::named(Word::name(last?.number).as_bytes()));
        let synonyms = condition.and_then(|condition| SYNONYMS.get(condition as usize));
        decoded.ending = synonyms.map_or("", |synonyms| synonyms[usize::from(last.is_some())]);
        Some(decoded)
    }
}

fn print_atom(instruction: &Instruction, operand: Operand, slot: &Slot, text: &mut Vec<u8>) {
    let number = operand.number;
    if slot.codec == Codec::Float8 {
        return print_float(f64::from_bits(number as u64), text);
    } else if slot.style == Style::Byte {
        return text.extend(format!("#{number:#04x}").bytes());
    } else if operand.kind != Kind::Immediate || slot.style != Style::Hex {
        return Family::Aarch64.print_operand(operand, text);
    }
    let is_narrow = instruction.operands()[0].kind == Kind::W;
    let start = text.len();
    text.push(b'#');
    print_hex(if is_narrow { u64::from(number as u32) } else { number as u64 }, text);
    if instruction.is(Mnemonic::Mov) {
        text.resize(text.len().max(start + 23), b' ');
        put_decimal("\t// #", if is_narrow { (number as i32).into() } else { number }, text);
    }
}

/// As C's `%.18e`.
fn print_float(number: f64, text: &mut Vec<u8>) {
    let plain = format!("{number:.18e}");
    let (digits, exponent) = plain.split_once('e').unwrap_or_default();
    text.extend(format!("#{digits}e{:+03}", exponent.parse::<i32>().unwrap_or(0)).bytes());
}

/// Each stub loads from its slot with `adrp x16` and `ldr x17`, perhaps after a landing pad.
pub fn stubs(code: &[u8], start: u64) -> Vec<(u64, u64)> {
    let decoded: Vec<_> = code.chunks(4).map(|bytes| Some(TABLE.decode(word_at(bytes)?, Context::WIDE)?.0)).collect();
    let is =
        |index: usize, mnemonic| decoded.get(index).copied().flatten().filter(|instruction| instruction.is(mnemonic));
    let stub = |index: usize| {
        let (page, load) = (is(index, Mnemonic::Adrp)?, is(index + 1, Mnemonic::Ldr)?);
        let address = start.wrapping_add(4 * index as u64);
        let slot = (address & !0xfff).wrapping_add_signed(page.operands()[1].number + load.operands().get(3)?.number);
        Some((if is(index.wrapping_sub(1), Mnemonic::Bti).is_some() { address.wrapping_sub(4) } else { address }, slot))
    };
    (0..decoded.len()).filter_map(stub).collect()
}
