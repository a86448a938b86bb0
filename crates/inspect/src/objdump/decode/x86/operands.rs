//! Operands. AT&T syntax gives them in the reverse of Intel's order, and marks registers with `%`
//! and constants with `$`.

use super::{Encoded, Syntax, X86};
use crate::notation::print_displacement;
use binary::Text;
use iced_x86::{Instruction, Mnemonic, OpKind, Register, RoundingControl};

/// The parts of a memory operand.
struct Address {
    segment: Register,
    base: Register,
    /// With its scale. A SIB byte may name no index, which objdump calls `riz` or `eiz`.
    index: Option<(Register, u32)>,
    displacement: Option<i64>,
}

impl X86 {
    pub(super) fn print_operands(&self, encoded: &Encoded, count: u32, text: &mut Text) {
        let (instruction, is_intel) = (encoded.instruction, self.syntax == Syntax::Intel);
        let shown = match (instruction.mnemonic(), encoded.body) {
            (Mnemonic::Fxch | Mnemonic::Fcom | Mnemonic::Fcomp | Mnemonic::Fucom | Mnemonic::Fucomp, _) => {
                count - 1..count
            }
            // The shifts by one have opcodes of their own, and no count.
            (_, [0xd0 | 0xd1, ..]) if !is_intel => 0..1,
            _ => 0..count,
        };
        let mut rounding = rounding(instruction);
        let uses_xmm0 = matches!(
            instruction.mnemonic(),
            Mnemonic::Blendvps | Mnemonic::Blendvpd | Mnemonic::Pblendvb | Mnemonic::Sha256rnds2
        );
        if uses_xmm0 && !is_intel {
            text.put("%xmm0,");
        }
        for step in 0..shown.len() as u32 {
            let index = if is_intel || instruction.mnemonic() == Mnemonic::Enter {
                shown.start + step
            } else {
                shown.end - 1 - step
            };
            if step > 0 {
                text.byte(b',');
            }
            if let Some(rounding) =
                rounding.take_if(|_| !is_intel && instruction.op_register(index).is_vector_register())
            {
                text.put(rounding).byte(b',');
            }
            self.print_operand(encoded, index, text);
            if index == 0 && instruction.op_mask() != Register::None {
                self.print_register(instruction.op_mask(), text.byte(b'{'));
                text.put(if instruction.zeroing_masking() { "}{z}" } else { "}" });
            }
        }
        if is_intel {
            text.put(rounding.unwrap_or_default()).put(if uses_xmm0 { ",xmm0" } else { "" });
        }
    }

    fn print_register(&self, register: Register, text: &mut Text) {
        text.put(&self.registers[register as usize]);
    }

    fn print_operand(&self, encoded: &Encoded, index: u32, text: &mut Text) {
        let (instruction, is_gnu) = (encoded.instruction, self.syntax == Syntax::Gnu);
        let kind = instruction.op_kind(index);
        if is_gnu && encoded.body[0] == 0xff && matches!(instruction.mnemonic(), Mnemonic::Call | Mnemonic::Jmp) {
            text.byte(b'*');
        }
        match kind {
            OpKind::Register => self.print_register_operand(encoded, index, text),
            OpKind::FarBranch16 | OpKind::FarBranch32 => {
                let (selector, offset) = (instruction.far_branch_selector(), instruction.far_branch32());
                if is_gnu {
                    write!(text, "${selector:#x},${offset:#x}")
                } else {
                    write!(text, "{selector:#x}:{offset:#x}")
                }
            }
            _ if matches!(encoded.body, [0xd0 | 0xd1, ..]) && index == 1 => _ = text.byte(b'1'),
            _ => match instruction.try_immediate(index) {
                Ok(value) => _ = text.put(if is_gnu { "$0x" } else { "0x" }).hex(value & immediate_mask(kind), 0),
                Err(_) if is_gnu => self.print_gnu_address(instruction, &self.address(encoded, kind), text),
                Err(_) => self.print_intel_address(instruction, &self.address(encoded, kind), text),
            },
        }
    }

    fn print_register_operand(&self, encoded: &Encoded, index: u32, text: &mut Text) {
        let (register, sign) =
            (encoded.instruction.op_register(index), if self.syntax == Syntax::Gnu { "%" } else { "" });
        match (register, encoded.body) {
            // The top of the x87's stack has no number where the opcode implies it.
            (Register::ST0, [opcode, ..]) => {
                let is_implied = encoded.instruction.op_count() == 2 && (index == 1) == matches!(opcode, 0xdc | 0xde);
                text.put(sign).put(if is_implied { "st" } else { "st(0)" });
            }
            (Register::DX, [0x6c..=0x6f | 0xec..=0xef]) if self.syntax == Syntax::Gnu => _ = text.put("(%dx)"),
            _ => self.print_register(register, text),
        }
    }

    fn address(&self, encoded: &Encoded, kind: OpKind) -> Address {
        let instruction = encoded.instruction;
        // In 64-bit code, only FS and GS are real segments.
        let chosen = Some(instruction.segment_prefix())
            .filter(|&segment| segment >= Register::FS || self.bitness == 32 && segment != Register::None);
        let string = |segment, base| Address { segment, base, index: None, displacement: None };
        let source = chosen.unwrap_or(Register::DS);
        match kind {
            OpKind::MemorySegSI => string(source, Register::SI),
            OpKind::MemorySegESI => string(source, Register::ESI),
            OpKind::MemorySegRSI => string(source, Register::RSI),
            OpKind::MemorySegDI => string(source, Register::DI),
            OpKind::MemorySegEDI => string(source, Register::EDI),
            OpKind::MemorySegRDI => string(source, Register::RDI),
            OpKind::MemoryESDI => string(Register::ES, Register::DI),
            OpKind::MemoryESEDI => string(Register::ES, Register::EDI),
            OpKind::MemoryESRDI => string(Register::ES, Register::RDI),
            _ if instruction.mnemonic() == Mnemonic::Xlatb => string(source, instruction.memory_base()),
            _ => {
                let (base, index) = (instruction.memory_base(), instruction.memory_index());
                let index = (index != Register::None || has_needless_sib(encoded))
                    .then(|| (index, instruction.memory_index_scale()));
                Address {
                    segment: chosen.unwrap_or(Register::None),
                    base,
                    index,
                    displacement: displacement(instruction),
                }
            }
        }
    }

    fn print_index(&self, index: Register, base: Register, text: &mut Text) {
        if index != Register::None {
            return self.print_register(index, text);
        }
        text.put(if self.syntax == Syntax::Gnu { "%" } else { "" }).put(if base.is_gpr64() { "riz" } else { "eiz" });
    }

    /// `%fs:-0x8(%rbp,%rax,4)`
    fn print_gnu_address(&self, instruction: &Instruction, address: &Address, text: &mut Text) {
        let Address { segment, base, index, displacement } = *address;
        if segment != Register::None {
            self.print_register(segment, text);
            text.byte(b':');
        }
        if (base, index) == (Register::None, None) {
            text.put("0x").hex(instruction.memory_displacement64(), 0);
            return;
        }
        if let Some(displacement) = displacement {
            text.put(if displacement < 0 { "-0x" } else { "0x" }).hex(displacement.unsigned_abs(), 0);
        }
        text.byte(b'(');
        if base != Register::None {
            self.print_register(base, text);
        }
        if let Some((index, scale)) = index {
            self.print_index(index, base, text.byte(b','));
            text.put([b',', b'0' + scale as u8]);
        }
        text.byte(b')');
        if instruction.is_broadcast() {
            write!(text, "{{1to{}}}", broadcast_count(instruction));
        }
    }

    /// `DWORD PTR fs:[rbp+rax*4-0x8]`
    fn print_intel_address(&self, instruction: &Instruction, address: &Address, text: &mut Text) {
        let Address { segment, base, index, displacement } = *address;
        if let Some(size) = size_name(instruction.memory_size().size()) {
            text.put(size).put(if instruction.is_broadcast() { " BCST " } else { " PTR " });
        }
        let is_absolute = (base, index) == (Register::None, None);
        if segment != Register::None || is_absolute {
            self.print_register(if segment == Register::None { Register::DS } else { segment }, text);
            text.byte(b':');
        }
        if is_absolute {
            text.put("0x").hex(instruction.memory_displacement64(), 0);
            return;
        }
        text.byte(b'[');
        if base != Register::None {
            self.print_register(base, text);
        }
        if let Some((index, scale)) = index {
            self.print_index(index, base, text.put(if base == Register::None { "" } else { "+" }));
            text.put([b'*', b'0' + scale as u8]);
        }
        match displacement {
            Some(forward) if forward >= 0 || base.is_ip() => _ = text.put("+0x").hex(forward as u64, 0),
            backward => print_displacement(backward.unwrap_or(0), 0, text),
        }
        text.byte(b']');
    }
}

/// iced extends a constant's sign to 64 bits; objdump shows it at the operation's width.
fn immediate_mask(kind: OpKind) -> u64 {
    match kind {
        OpKind::Immediate8to16 => 0xffff,
        OpKind::Immediate8to32 => 0xffff_ffff,
        _ => u64::MAX,
    }
}

fn displacement(instruction: &Instruction) -> Option<i64> {
    let origin = if instruction.is_ip_rel_memory_operand() { instruction.next_ip() } else { 0 };
    let value = instruction.memory_displacement64().wrapping_sub(origin);
    let signed = if instruction.memory_base().is_gpr16() { i64::from(value as i16) } else { i64::from(value as i32) };
    (instruction.memory_displ_size() != 0).then_some(signed)
}

/// Only the stack pointer and `r12` need a SIB byte to be a base. Padding uses one for its length.
fn has_needless_sib(encoded: &Encoded) -> bool {
    let base = encoded.instruction.memory_base();
    let has_sib = matches!(encoded.body, [0x00..=0x0e | 0x10..=0x3f | 0x80..=0x8e, mode, ..] if mode & 7 == 4);
    has_sib
        && (base.is_gpr32() || base.is_gpr64())
        && (base.number() & 7 != 4 || encoded.instruction.memory_index_scale() > 1)
}

/// How many times a broadcast element fits in the widest register.
fn broadcast_count(instruction: &Instruction) -> usize {
    let widths = (0..instruction.op_count()).map(|index| instruction.op_register(index));
    let widest = widths.filter(|register| register.is_vector_register()).map(Register::size).max().unwrap_or(64);
    widest / instruction.memory_size().size().max(1)
}

fn rounding(instruction: &Instruction) -> Option<&'static str> {
    match instruction.rounding_control() {
        RoundingControl::RoundToNearest => Some("{rn-sae}"),
        RoundingControl::RoundDown => Some("{rd-sae}"),
        RoundingControl::RoundUp => Some("{ru-sae}"),
        RoundingControl::RoundTowardZero => Some("{rz-sae}"),
        RoundingControl::None => instruction.suppress_all_exceptions().then_some("{sae}"),
    }
}

fn size_name(size: usize) -> Option<&'static str> {
    const NAMES: [(usize, &str); 9] = [
        (1, "BYTE"),
        (2, "WORD"),
        (4, "DWORD"),
        (6, "FWORD"),
        (8, "QWORD"),
        (10, "TBYTE"),
        (16, "XMMWORD"),
        (32, "YMMWORD"),
        (64, "ZMMWORD"),
    ];
    NAMES.into_iter().find(|row| row.0 == size).map(|row| row.1)
}
