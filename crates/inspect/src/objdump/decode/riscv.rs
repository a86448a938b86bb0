//! RISC-V, in objdump's manner.
//!
//! An address is made in two steps, so the decoder remembers what `lui` and `auipc` put in each register, and
//! names the address at the instruction that completes it.

use super::risc::{Architecture, halfword_at, word_at};
use super::{Decoded, Site};
use isa::risc::{Context, Family, Instruction, Kind, Reference, Row, Style, print_hex};
use isa::riscv::{EXTENSIONS, Mnemonic, TABLE};

const GP: usize = 3;
const TP: usize = 4;

#[derive(Default)]
pub struct Riscv {
    upper_parts: [Option<u64>; 32],
    global_pointer: Option<u64>,
}

impl Architecture for Riscv {
    const BYTES_PER_LINE: usize = 8;

    fn instruction(&mut self, site: &Site, text: &mut Vec<u8>) -> Option<Decoded> {
        let (bits, size, context) = match halfword_at(site.bytes)? {
            half if half & 3 != 3 => (half, 2, Context::NARROW),
            _ => (word_at(site.bytes)?, 4, Context::WIDE),
        };
        let mut decoded = Decoded::of(size, size);
        let Some((instruction, row)) = TABLE.decode(bits, context.with(EXTENSIONS)) else {
            text.extend(if size == 2 { b".2byte\t" } else { b".4byte\t" });
            print_hex(bits.into(), text);
            return Some(decoded);
        };
        Family::Riscv.print(&instruction, text, |position, text| {
            let (operand, slot) = (instruction.operands()[position], row.slots[position].get());
            match slot.style {
                _ if slot.reference.is_relative() => {
                    decoded.reference = Some(site.address.wrapping_add_signed(operand.number))
                }
                Style::Hex => print_hex(operand.number as u64, text),
                _ => Family::Riscv.print_operand(operand, text),
            }
        });
        if let Some(address) = self.follow(&instruction, row, bits, site.address) {
            text.extend(b" # ");
            decoded.reference = Some(address);
        }
        Some(decoded)
    }

    fn data_size(_: u64, room: usize) -> usize {
        if room == 3 { 2 } else { room.min(4) }
    }
}

impl Riscv {
    pub fn new(global_pointer: Option<u64>) -> Riscv {
        Riscv { global_pointer, ..Riscv::default() }
    }

    /// The address that the instruction completes, if any.
    fn follow(&mut self, instruction: &Instruction, row: &Row, bits: u32, address: u64) -> Option<u64> {
        let operands = instruction.operands();
        let immediate = operands.iter().find(|operand| operand.kind == Kind::Immediate).map(|operand| operand.number);
        let base = operands.iter().rfind(|operand| operand.kind == Kind::X)?.number as usize;
        if instruction.is(Mnemonic::Lui) || instruction.is(Mnemonic::Auipc) {
            let origin = if instruction.is(Mnemonic::Auipc) { address } else { 0 };
            self.upper_parts[base] = Some(origin.wrapping_add_signed(((immediate? << 12) as i32).into()));
            return None;
        }
        // In two bytes only `c.addi` and `c.addiw` count.
        let is_addition = (instruction.is(Mnemonic::Add) || instruction.is(Mnemonic::Addw)) && base != 0;
        let adds = is_addition && immediate.is_some() && (row.size() == 4 || bits & 0xc003 == 1);
        let accesses = row.slots().any(|slot| matches!(slot.reference, Reference::Load | Reference::Store));
        let jumps = row.size() == 4 && (instruction.is(Mnemonic::Jr) || instruction.is(Mnemonic::Jalr));
        let upper = match (adds || accesses || jumps).then(|| self.upper_parts[base].take())? {
            Some(upper) if base != 0 => upper,
            _ if base == GP => self.global_pointer?,
            _ => (base == 0 || base == TP).then_some(0)?,
        };
        let whole = upper.wrapping_add_signed(immediate.unwrap_or(0));
        Some(if instruction.is(Mnemonic::Addw) { whole as i32 as u64 } else { whole })
    }
}

/// Each stub is 16 bytes, and starts by loading from its slot with `auipc` and `ld`.
pub fn stubs(code: &[u8], start: u64) -> Vec<(u64, u64)> {
    let stub = |(index, bytes): (u64, &[u8])| {
        let (upper, load, address) = (word_at(bytes)?, word_at(bytes.get(4..)?)?, start.wrapping_add(16 * index));
        let distance = i64::from(upper as i32 & !0xfff) + i64::from(load as i32 >> 20);
        (upper & 0x7f == 0x17 && load & 0x7f == 3).then_some((address, address.wrapping_add_signed(distance)))
    };
    (0..).zip(code.chunks(16)).filter_map(stub).collect()
}
