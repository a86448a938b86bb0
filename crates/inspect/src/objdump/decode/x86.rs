//! x86 and x86-64. iced decodes each instruction and spells its parts; this module puts them
//! together, and respells them where objdump's habits differ.

use super::{Decoded, Decoder, Syntax};
use base::Result;
use binary::Text;
use binary::elf::{EM_X86_64, Elf, Section};
use iced_x86::{
    Code, DecoderError, DecoderOptions, FormatMnemonicOptions, Formatter, GasFormatter, Instruction, IntelFormatter,
    MemorySizeOptions, Mnemonic, OpKind, Register,
};

pub struct X86 {
    bitness: u32,
    syntax: Syntax,
    formatter: Box<dyn Formatter>,
    line: String,
}

impl X86 {
    pub fn new(bitness: u32, syntax: Syntax) -> X86 {
        let mut formatter: Box<dyn Formatter> = match syntax {
            Syntax::Gnu => Box::new(GasFormatter::new()),
            Syntax::Intel => Box::new(IntelFormatter::new()),
        };
        let options = formatter.options_mut();
        options.set_hex_prefix("0x");
        options.set_hex_suffix("");
        options.set_uppercase_hex(false);
        options.set_small_hex_numbers_in_decimal(false);
        options.set_add_leading_zero_to_hex_numbers(false);
        options.set_rip_relative_addresses(true);
        options.set_show_zero_displacements(true);
        options.set_always_show_scale(true);
        options.set_show_branch_size(false);
        options.set_uppercase_keywords(syntax == Syntax::Intel);
        options.set_memory_size_options(MemorySizeOptions::Always);
        X86 { bitness, syntax, formatter, line: String::new() }
    }

    /// The name of a byte that changes the instruction after it.
    fn prefix_name(&self, byte: u8) -> Option<&'static str> {
        const REX: [&str; 16] = [
            "rex", "rex.B", "rex.X", "rex.XB", "rex.R", "rex.RB", "rex.RX", "rex.RXB", "rex.W", "rex.WB", "rex.WX",
            "rex.WXB", "rex.WR", "rex.WRB", "rex.WRX", "rex.WRXB",
        ];
        Some(match (byte, self.bitness) {
            (0x26, _) => "es",
            (0x2e, _) => "cs",
            (0x36, _) => "ss",
            (0x3e, _) => "ds",
            (0x64, _) => "fs",
            (0x65, _) => "gs",
            (0x66, _) => "data16",
            (0x67, 64) => "addr32",
            (0x67, _) => "addr16",
            (0xf0, _) => "lock",
            (0xf2, _) => "repnz",
            (0xf3, _) => "repz",
            (0x40..=0x4f, 64) => REX[usize::from(byte & 15)],
            _ => return None,
        })
    }

    fn decode_one(&self, bytes: &[u8], address: u64) -> Result<Instruction, DecoderError> {
        let mut decoder = iced_x86::Decoder::with_ip(self.bitness, bytes, address, DecoderOptions::NO_INVALID_CHECK);
        let instruction = decoder.decode();
        if instruction.is_invalid() { Err(decoder.last_error()) } else { Ok(instruction) }
    }

    /// Spells the prefixes that the mnemonic and the operands do not account for.
    fn spell_prefixes(&mut self, instruction: &mut Instruction, bytes: &[u8]) {
        let count = bytes.iter().take_while(|&&byte| self.prefix_name(byte).is_some()).count();
        let is_branch = instruction.is_jmp_or_call() || instruction.mnemonic() == Mnemonic::Ret;
        for (position, &byte) in bytes[..count].iter().enumerate() {
            let is_last_of_its_kind = !bytes[position + 1..count].contains(&byte);
            let compares = matches!(bytes.get(count), Some(0xa6 | 0xa7 | 0xae | 0xaf));
            let name = match byte {
                0x3e if is_branch && bytes.get(count) == Some(&0xff) => Some("notrack"),
                0xf2 if is_branch => Some("bnd"),
                0xf3 if instruction.walks_string() && !compares => Some("rep"),
                _ if is_last_of_its_kind && self.absorbs(instruction, bytes, position) => None,
                _ => self.prefix_name(byte),
            };
            if let Some(name) = name {
                self.line.extend([name, " "]);
            }
        }
        if self.bitness == 64 && !matches!(instruction.segment_prefix(), Register::FS | Register::GS) {
            instruction.set_segment_prefix(Register::None);
        }
    }

    /// Whether the prefix at `position` shows in the rest of the instruction's text.
    fn absorbs(&self, instruction: &Instruction, bytes: &[u8], position: usize) -> bool {
        let has_memory = instruction.walks_string() || instruction.op_kinds().any(|kind| kind == OpKind::Memory);
        match bytes[position] {
            0xf0 => false,
            0xf2 => !instruction.has_repne_prefix(),
            0xf3 => !instruction.has_rep_prefix(),
            0x64 | 0x65 => has_memory,
            0x26 | 0x2e | 0x36 | 0x3e => has_memory && self.bitness == 32,
            0x67 => has_memory || matches!(instruction.mnemonic(), Mnemonic::Jecxz | Mnemonic::Jcxz),
            0x66 => {
                let without = self.decode_one(&bytes[position + 1..], 0);
                !without.is_ok_and(|without| without.code() == instruction.code())
            }
            rex => rex & 8 == 0 || !instruction.is_jmp_or_call(),
        }
    }

    fn spell_mnemonic(&mut self, instruction: &Instruction) {
        match self.respelt_mnemonic(instruction) {
            Some(mnemonic) => self.line.push_str(mnemonic),
            None => {
                self.formatter.format_mnemonic_options(instruction, &mut self.line, FormatMnemonicOptions::NO_PREFIXES)
            }
        }
    }

    fn respelt_mnemonic(&self, instruction: &Instruction) -> Option<&'static str> {
        use Mnemonic::*;
        Some(match instruction.mnemonic() {
            Stosb | Stosw | Stosd | Stosq => "stos",
            Lodsb | Lodsw | Lodsd | Lodsq => "lods",
            Scasb | Scasw | Scasd | Scasq => "scas",
            Sal => "shl",
            Wait => "fwait",
            _ => match instruction.code() {
                Code::Mov_r64_imm64 => "movabs",
                Code::Push_rm32 | Code::Push_rm64 | Code::Pushq_imm8 | Code::Pushq_imm32 => "push",
                Code::Pushd_imm8 | Code::Pushd_imm32 => "push",
                Code::Pop_rm32 | Code::Pop_rm64 => "pop",
                Code::Call_rm32 | Code::Call_rm64 => "call",
                Code::Jmp_rm32 | Code::Jmp_rm64 => "jmp",
                _ => return None,
            },
        })
    }

    fn spell_operands(&mut self, instruction: &Instruction, bytes: &[u8]) {
        let start = self.line.len();
        self.formatter.format_all_operands(instruction, &mut self.line);
        let mut respell = |theirs: &str, ours: &str| {
            if let Some(position) = self.line[start..].find(theirs) {
                self.line.replace_range(start + position..start + position + theirs.len(), ours);
            }
        };
        if self.syntax == Syntax::Intel {
            respell(if instruction.mnemonic() == Mnemonic::Lea { "QWORD PTR " } else { "\0" }, "");
            return;
        }
        respell(",)", ")");
        if instruction.walks_string() {
            for (theirs, ours) in
                [("(%rsi)", "%ds:(%rsi)"), ("(%esi)", "%ds:(%esi)"), ("(%rdi)", "%es:(%rdi)"), ("(%edi)", "%es:(%edi)")]
            {
                respell(theirs, ours);
            }
        }
        match (instruction.mnemonic(), bytes) {
            // The shifts by one have opcodes of their own, and no count.
            (
                Mnemonic::Shl
                | Mnemonic::Sal
                | Mnemonic::Shr
                | Mnemonic::Sar
                | Mnemonic::Rol
                | Mnemonic::Ror
                | Mnemonic::Rcl
                | Mnemonic::Rcr,
                _,
            ) => {
                let opcode = bytes.iter().find(|&&byte| byte >= 0xc0);
                if matches!(opcode, Some(0xd0 | 0xd1)) {
                    respell("$0x1,", "");
                    respell("$1,", "");
                }
            }
            // Padding, made longer by a SIB byte with no index.
            (Mnemonic::Lea, [0x8d, mode, 0x26 | 0x27, ..]) if mode & 7 == 4 && self.bitness == 32 => {
                respell(")", ",%eiz,1)")
            }
            _ => {}
        }
    }
}

impl Decoder for X86 {
    fn decode(&mut self, bytes: &[u8], address: u64, text: &mut Text) -> Decoded {
        let mut instruction = match self.decode_one(bytes, address) {
            Ok(instruction) => instruction,
            Err(cause) => {
                match (self.prefix_name(bytes[0]), cause) {
                    (Some(prefix), _) => text.put(prefix),
                    (None, DecoderError::NoMoreBytes)
                        if bytes.len() == 1 || self.decode_one(&[bytes[0], 0, 0, 0, 0, 0, 0, 0, 0, 0], 0).is_ok() =>
                    {
                        text.put(".byte 0x").hex(bytes[0].into(), 0)
                    }
                    _ => text.put("(bad)"),
                };
                return Decoded { length: 1, reference: None };
            }
        };
        let (length, bytes) = (instruction.len(), &bytes[..instruction.len()]);
        self.line.clear();
        self.spell_prefixes(&mut instruction, bytes);
        self.spell_mnemonic(&instruction);
        let mnemonic_end = self.line.len();
        if instruction.is_direct_branch() {
            text.left(&self.line, 6).byte(b' ');
            return Decoded { length, reference: Some(instruction.near_branch_target()) };
        }
        self.spell_operands(&instruction, bytes);
        match self.line.split_at(mnemonic_end) {
            (mnemonic, "") => text.put(mnemonic),
            (mnemonic, operands) => text.left(mnemonic, 6).byte(b' ').put(operands),
        };
        let reference = instruction.is_ip_rel_memory_operand().then(|| instruction.ip_rel_memory_address());
        text.put(if reference.is_some() { "        # " } else { "" });
        Decoded { length, reference }
    }

    fn bytes_per_line(&self) -> usize {
        7
    }
}

trait Classes {
    fn walks_string(&self) -> bool;
    fn is_direct_branch(&self) -> bool;
    fn is_jmp_or_call(&self) -> bool;
}

impl Classes for Instruction {
    fn walks_string(&self) -> bool {
        self.op_kinds().any(|kind| (OpKind::MemorySegSI..OpKind::Memory).contains(&kind))
    }

    fn is_direct_branch(&self) -> bool {
        matches!(self.op0_kind(), OpKind::NearBranch16 | OpKind::NearBranch32 | OpKind::NearBranch64)
    }

    fn is_jmp_or_call(&self) -> bool {
        self.is_direct_branch() || matches!(self.mnemonic(), Mnemonic::Jmp | Mnemonic::Call)
    }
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
