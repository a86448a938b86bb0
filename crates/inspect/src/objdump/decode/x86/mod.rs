//! x86 and x86-64. iced decodes each instruction and knows the names of mnemonics and registers;
//! the text is put together here, in objdump's manner.

mod mnemonics;
mod operands;
mod prefixes;

use super::{Decoded, Decoder, Site, Syntax};
use base::Result;
use binary::Text;
use binary::elf::{EM_X86_64, Elf, Section};
use iced_x86::{
    Code, DecoderError, DecoderOptions, Formatter, GasFormatter, Instruction, IntelFormatter, OpKind, Register,
};
use mnemonics::Mnemonics;

pub struct X86 {
    bitness: u32,
    syntax: Syntax,
    mnemonics: Mnemonics,
    /// By iced's numbers.
    registers: Vec<String>,
}

/// An instruction and its bytes.
#[derive(Clone, Copy)]
struct Encoded<'a> {
    instruction: &'a Instruction,
    prefixes: &'a [u8],
    /// From the opcode on.
    body: &'a [u8],
}

impl X86 {
    pub fn new(bitness: u32, syntax: Syntax) -> X86 {
        let mut formatter: Box<dyn Formatter> = match syntax {
            Syntax::Gnu => Box::new(GasFormatter::new()),
            Syntax::Intel => Box::new(IntelFormatter::new()),
        };
        let registers = Register::values().map(|register| formatter.format_register(register).to_owned()).collect();
        X86 { bitness, syntax, mnemonics: Mnemonics::new(formatter, syntax), registers }
    }

    fn iced<'a>(&self, bytes: &'a [u8], address: u64) -> iced_x86::Decoder<'a> {
        iced_x86::Decoder::with_ip(self.bitness, bytes, address, DecoderOptions::NO_INVALID_CHECK)
    }

    /// Bytes that are no instruction, or only the start of one.
    fn refuse(&self, bytes: &[u8], prefix_count: usize, cause: DecoderError, text: &mut Text) -> usize {
        let mut padded = [0; 32];
        padded.iter_mut().zip(bytes).for_each(|(to, from)| *to = *from);
        if cause == DecoderError::NoMoreBytes && !self.iced(&padded, 0).decode().is_invalid() {
            match self.prefix_name(bytes[0]) {
                Some(name) => text.put(name),
                None => text.put(".byte 0x").hex(bytes[0].into(), 0),
            };
            return 1;
        }
        self.print_bare_prefixes(&bytes[..prefix_count], text);
        text.put(if prefix_count == 0 { "(bad)" } else { " (bad)" });
        let opcode_length = match bytes[prefix_count..] {
            [0x0f, 0x38 | 0x3a, ..] => 3,
            [0x0f | 0xd8..=0xdf, ..] => 2,
            _ => 1,
        };
        bytes.len().min(prefix_count + opcode_length)
    }

    fn print(&mut self, encoded: &Encoded, text: &mut Text) -> Option<u64> {
        let instruction = encoded.instruction;
        let hint = self.print_prefixes(encoded, text);
        let operand_count = self.mnemonics.print(instruction, text);
        text.put(hint);
        if operand_count == 0 {
            return None;
        }
        text.spaces(7 - text.bytes().len().min(6));
        if is_direct_branch(instruction) {
            return Some(instruction.near_branch_target());
        }
        self.print_operands(encoded, operand_count, text);
        instruction.is_ip_rel_memory_operand().then(|| {
            text.put("        # ");
            instruction.ip_rel_memory_address()
        })
    }
}

impl Decoder for X86 {
    fn decode(&mut self, &Site { bytes, address, .. }: &Site, text: &mut Text) -> Decoded {
        let (prefix_count, stands_alone) = self.count_prefixes(bytes);
        if stands_alone {
            self.print_bare_prefixes(&bytes[..prefix_count], text);
            return Decoded { length: prefix_count, reference: None, ending: "", unit: 1 };
        }
        // `fwait` shares a line with the x87 instruction that follows it.
        let waits = usize::from(matches!(bytes, [0x9b, 0xd8..=0xdf, ..]));
        let mut decoder = self.iced(&bytes[waits..], address.wrapping_add(waits as u64));
        let mut instruction = decoder.decode();
        if waits != 0 {
            instruction.set_code(mnemonics::waiting_form(instruction.code()));
        }
        if instruction.is_invalid() {
            return Decoded {
                length: self.refuse(bytes, prefix_count, decoder.last_error(), text),
                reference: None,
                ending: "",
                unit: 1,
            };
        }
        let (prefixes, body) = bytes[waits..][..instruction.len()].split_at(prefix_count);
        Decoded {
            ending: "",
            unit: 1,
            length: waits + instruction.len(),
            reference: self.print(&Encoded { instruction: &instruction, prefixes, body }, text),
        }
    }

    fn bytes_per_line(&self) -> usize {
        7
    }
}

fn is_direct_branch(instruction: &Instruction) -> bool {
    matches!(instruction.op0_kind(), OpKind::NearBranch16 | OpKind::NearBranch32 | OpKind::NearBranch64)
}

fn has_memory_operand(instruction: &Instruction) -> bool {
    instruction.op_kinds().any(|kind| kind == OpKind::Memory)
}

/// A stub's jump comes first, or after an `endbr`. On i686 it is relative to the GOT's base, which
/// position-independent code keeps in `%ebx`.
pub fn stubs(elf: &Elf, section: &Section) -> Result<Vec<(u64, u64)>> {
    let bitness = if elf.header.machine == EM_X86_64 { 64 } else { 32 };
    let base = elf.section_named(b".got.plt").or(elf.section_named(b".got")).map_or(0, |table| table.address);
    let (mut stubs, mut landing) = (Vec::new(), None);
    for instruction in
        iced_x86::Decoder::with_ip(bitness, elf.contents(section)?, section.address, DecoderOptions::NONE)
    {
        let start = landing.take().unwrap_or(instruction.ip());
        let displacement = instruction.memory_displacement64();
        match (instruction.code(), instruction.memory_base()) {
            (Code::Endbr32 | Code::Endbr64, _) => landing = Some(start),
            (Code::Jmp_rm32, Register::EBX) => {
                stubs.push((start, base.wrapping_add(displacement) & u64::from(u32::MAX)))
            }
            (Code::Jmp_rm32 | Code::Jmp_rm64, _) => stubs.push((start, displacement)),
            _ => {}
        }
    }
    Ok(stubs)
}
