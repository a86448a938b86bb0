//! Prefixes. One that has its effect shows in the mnemonic or the operands; any other is spelt out,
//! so that the text accounts for every byte.

use super::{Encoded, X86, has_memory_operand, is_direct_branch};
use binary::Text;
use iced_x86::{Instruction, Mnemonic, OpKind, Register};

const REX: [&str; 16] = [
    "rex", "rex.B", "rex.X", "rex.XB", "rex.R", "rex.RB", "rex.RX", "rex.RXB", "rex.W", "rex.WB", "rex.WX", "rex.WXB",
    "rex.WR", "rex.WRB", "rex.WRX", "rex.WRXB",
];
const REX_W: u8 = 8;
const MOST_PREFIXES: usize = 14;

impl X86 {
    pub(super) fn prefix_name(&self, byte: u8) -> Option<&'static str> {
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

    /// How many prefixes start `bytes`, and whether they get a line to themselves, as they do when
    /// a REX prefix is not the last.
    pub(super) fn count_prefixes(&self, bytes: &[u8]) -> (usize, bool) {
        let count = bytes.iter().take(MOST_PREFIXES).take_while(|&&byte| self.prefix_name(byte).is_some()).count();
        match bytes[..count.saturating_sub(1)].iter().position(|byte| byte >> 4 == 4) {
            Some(position) => (position + 1, true),
            None => (count, count == MOST_PREFIXES),
        }
    }

    pub(super) fn print_bare_prefixes(&self, prefixes: &[u8], text: &mut Text) {
        text.put(prefixes.iter().filter_map(|&byte| self.prefix_name(byte)).collect::<Vec<_>>().join(" "));
    }

    /// Prints the prefixes that go before the mnemonic, and returns the branch hint that goes after.
    pub(super) fn print_prefixes(&self, encoded: &Encoded, text: &mut Text) -> &'static str {
        let (Encoded { instruction, prefixes, body }, mut hint) = (*encoded, "");
        let is_branch = || {
            is_direct_branch(instruction)
                || matches!(instruction.mnemonic(), Mnemonic::Jmp | Mnemonic::Call | Mnemonic::Ret)
        };
        for (position, &byte) in prefixes.iter().enumerate() {
            let name = match (byte, body) {
                _ if prefixes[position + 1..].contains(&byte) => self.prefix_name(byte),
                (0x2e | 0x3e, [0x70..=0x7f, ..] | [0x0f, 0x80..=0x8f, ..]) => {
                    hint = if byte == 0x2e { ",pn" } else { ",pt" };
                    None
                }
                (0x3e, [0xff, ..]) if is_branch() => Some("notrack"),
                (0xf2, _) if is_branch() => Some("bnd"),
                (0xf3, [0x6c..=0x6f | 0xa4 | 0xa5 | 0xaa..=0xad]) => Some("rep"),
                _ => self.prefix_name(byte).filter(|_| !self.has_effect(encoded, position)),
            };
            if let Some(name) = name {
                text.put(name).byte(b' ');
            }
        }
        hint
    }

    fn has_effect(&self, encoded: &Encoded, position: usize) -> bool {
        let instruction = encoded.instruction;
        let reads_memory = || has_memory_operand(instruction) || instruction.is_string_instruction();
        match encoded.prefixes[position] {
            0xf0 => false,
            0xf2 => !instruction.has_repne_prefix(),
            0xf3 => !instruction.has_rep_prefix(),
            0x64 | 0x65 => reads_memory(),
            0x26 | 0x2e | 0x36 | 0x3e => self.bitness == 32 && reads_memory(),
            0x67 => reads_memory() || matches!(instruction.mnemonic(), Mnemonic::Jecxz | Mnemonic::Jcxz),
            0x66 => self.differs_with(encoded, position, 0x3e),
            0x40 => registers(instruction).any(|register| (Register::SPL..=Register::DIL).contains(&register)),
            rex => {
                // R, X and B each reach one of the upper eight registers.
                let extended = registers(instruction).filter(|&register| is_extended(register)).count();
                let is_wide = || instruction.op0_register().is_gpr64() && !is_always_wide(instruction);
                extended >= (rex & 7).count_ones() as usize
                    && (rex & REX_W == 0 || is_wide() || self.differs_with(encoded, position, rex & !REX_W))
            }
        }
    }

    /// Whether the instruction would be another, with `byte` for the prefix at `position` and its repeats.
    fn differs_with(&self, encoded: &Encoded, position: usize, byte: u8) -> bool {
        let mut bytes = [0; 16];
        bytes.iter_mut().zip(encoded.prefixes.iter().chain(encoded.body)).for_each(|(to, from)| *to = *from);
        let old = bytes[position];
        bytes[..=position].iter_mut().filter(|prefix| **prefix == old).for_each(|prefix| *prefix = byte);
        self.iced(&bytes, 0).decode().code() != encoded.instruction.code()
    }
}

fn is_extended(register: Register) -> bool {
    register.full_register().number() >= 8 || register.is_ip()
}

fn is_always_wide(instruction: &Instruction) -> bool {
    matches!(instruction.mnemonic(), Mnemonic::Push | Mnemonic::Pop | Mnemonic::Call | Mnemonic::Jmp)
}

fn registers(instruction: &Instruction) -> impl Iterator<Item = Register> {
    let operands = (0..instruction.op_count()).filter(|&index| instruction.op_kind(index) == OpKind::Register);
    operands.map(|index| instruction.op_register(index)).chain([instruction.memory_base(), instruction.memory_index()])
}
