//! Reads iced-x86's instructions as templates: lines of Intel's manual, in which one operand may still be
//! "a register or memory".

use crate::form::{Addressing, Form, Immediate, Mode, NO_OPERAND, RegisterClass, Scheme, flag, kind};
use iced_x86::{Code, DecoderOptions, EncodingKind, MandatoryPrefix, OpCodeInfo, OpCodeOperandKind, OpCodeTableKind};

#[derive(Clone)]
pub struct Template {
    pub mnemonic: String,
    pub operands: Vec<Operand>,
    /// All that does not depend on the operands' kinds and positions.
    pub form: Form,
    /// In bytes, or 0 if no prefix can change it.
    pub operand_size: u8,
    /// In 64-bit mode the operand is 64 bits wide without being asked, as for `push`.
    pub wide_by_default: bool,
    /// Among forms that would all do, the lowest rank wins, and then the shortest.
    pub rank: i8,
}

#[derive(Clone, Copy, PartialEq)]
pub struct Operand {
    pub role: Role,
    pub register: Option<RegisterClass>,
    pub memory: bool,
    /// The register's number must have these bits (the second) under this mask (the first).
    pub fixed: (u8, u8),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Reg,
    Rm,
    /// In both `Reg` and `Rm`.
    Both,
    Vvvv,
    Is4,
    /// Written in the source, but not encoded.
    Implied,
    Immediate,
    Target,
}

impl Operand {
    pub const fn new(role: Role, register: Option<RegisterClass>) -> Operand {
        Operand { role, register, memory: false, fixed: (0, 0) }
    }

    pub const fn implied(class: RegisterClass, number: u8) -> Operand {
        Operand { fixed: (0x1f, number), ..Operand::new(Role::Implied, Some(class)) }
    }

    pub fn kinds(&self) -> Vec<u8> {
        let high_byte = self.register == Some(RegisterClass::Byte) && self.role != Role::Implied;
        let choices = [
            self.register.map(|class| class as u8),
            high_byte.then_some(RegisterClass::HighByte as u8),
            self.memory.then_some(kind::MEMORY),
            (self.role == Role::Immediate).then_some(kind::IMMEDIATE),
            (self.role == Role::Target).then_some(kind::TARGET),
        ];
        choices.into_iter().flatten().collect()
    }

    /// The size of the register, if it is a general one.
    pub fn integer_size(&self) -> Option<u8> {
        match self.register? {
            RegisterClass::Byte => Some(1),
            RegisterClass::Word => Some(2),
            RegisterClass::Doubleword => Some(4),
            RegisterClass::Quadword => Some(8),
            _ => None,
        }
    }
}

/// The instructions of current processors, less those that only a disassembler needs.
pub fn all() -> impl Iterator<Item = Template> {
    let is_wanted = |info: &&OpCodeInfo| {
        let is_current = matches!(info.decoder_option(), 0 | DecoderOptions::MPX);
        let name = format!("{:?}", info.mnemonic());
        let is_nameless = ["Reservednop", "Via_undoc", "_alt"].iter().any(|part| name.contains(part));
        info.is_instruction() && is_current && !is_nameless && info.code() != Code::Popw_CS
    };
    Code::values().map(Code::op_code).filter(is_wanted).map(read)
}

fn read(info: &OpCodeInfo) -> Template {
    let mut template = Template {
        mnemonic: format!("{:?}", info.mnemonic()),
        operands: Vec::new(),
        form: read_form(info),
        operand_size: (info.operand_size() / 8) as u8,
        wide_by_default: info.default_op_size64() || info.force_op_size64(),
        rank: 0,
    };
    // String instructions are taken without their operands, which are always the same.
    let names: Vec<String> = info.op_kinds().iter().map(|kind| format!("{kind:?}")).collect();
    let is_string = |name: &String| name.starts_with("es_r") || name.starts_with("seg_r") && name != "seg_reg";
    if template.mnemonic.contains("askmov") || !names.iter().any(is_string) {
        let written = info.op_kinds().iter().zip(&names).filter(|(_, name)| !is_string(name));
        written.for_each(|(&kind, name)| template.add_operand(kind, name));
    }
    if template.operand_size == 8 && !template.wide_by_default {
        template.form.flags |= flag::WIDE;
    }
    template
}

fn read_form(info: &OpCodeInfo) -> Form {
    let [last, first, ..] = info.op_code().to_le_bytes();
    let has_second_byte = info.op_code_len() == 2;
    let group = (info.group_index().max(0) << 3 | info.rm_group_index().max(0)) as u8;
    let modes = [(info.mode16(), Mode::Bits16), (info.mode32(), Mode::Bits32), (info.mode64(), Mode::Bits64)];
    let memory_size = info.memory_size().size();
    let has_modrm = has_second_byte || info.is_group() || info.is_rm_group();
    Form {
        kinds: 0,
        fixed_mask: 0,
        fixed_numbers: 0,
        byte_registers: 0,
        mnemonic: 0,
        flags: read_flags(info),
        scheme: read_scheme(info),
        map: read_map(info),
        opcode: if has_second_byte { first } else { last },
        modrm: if has_second_byte { last } else { group },
        prefix: match info.mandatory_prefix() {
            MandatoryPrefix::P66 => 1,
            MandatoryPrefix::PF3 => 2,
            MandatoryPrefix::PF2 => 3,
            _ => 0,
        },
        data_prefix_modes: 0,
        length: info.l() as u8,
        reg: NO_OPERAND,
        rm: NO_OPERAND,
        vvvv: NO_OPERAND,
        is4: NO_OPERAND,
        addressing: if has_modrm { Addressing::Register } else { Addressing::None },
        immediate: Immediate::None,
        modes: modes.iter().map(|&(valid, mode)| u8::from(valid) * mode as u8).sum(),
        default_modes: 0,
        size: 0,
        address_size: (info.address_size() / 8) as u8,
        memory_size: if matches!(memory_size, 1 | 2 | 4 | 8 | 10 | 16 | 32 | 64) { memory_size as u8 } else { 0 },
        broadcast_size: if info.can_broadcast() { info.broadcast_memory_size().size() as u8 } else { 0 },
        // The tuple types are named N4, N16b4 and so on.
        displacement_unit: format!("{:?}", info.tuple_type())[1..].split('b').next().unwrap().parse().unwrap(),
    }
}

fn read_scheme(info: &OpCodeInfo) -> Scheme {
    match info.encoding() {
        EncodingKind::VEX => Scheme::Vex,
        EncodingKind::EVEX => Scheme::Evex,
        EncodingKind::XOP => Scheme::Xop,
        EncodingKind::D3NOW => Scheme::Suffixed,
        _ => Scheme::Legacy,
    }
}

fn read_map(info: &OpCodeInfo) -> u8 {
    match info.table() {
        OpCodeTableKind::Normal => 0,
        OpCodeTableKind::T0F => 1,
        OpCodeTableKind::T0F38 => 2,
        OpCodeTableKind::T0F3A => 3,
        other => format!("{other:?}").trim_start_matches("MAP").parse().unwrap(),
    }
}

fn read_flags(info: &OpCodeInfo) -> u16 {
    let flags = [
        (info.w() == 1, flag::WIDE),
        (info.fwait(), flag::WAIT),
        (info.can_use_lock_prefix(), flag::LOCKABLE),
        (info.can_use_op_mask_register(), flag::MASKABLE),
        (info.require_op_mask_register(), flag::NEEDS_MASK),
        (info.can_use_zeroing_masking(), flag::ZEROING),
        (info.can_use_rounding_control(), flag::ROUNDING),
        (info.can_suppress_all_exceptions(), flag::SUPPRESSES_EXCEPTIONS),
    ];
    flags.iter().map(|&(present, flag)| u16::from(present) * flag).sum()
}

impl Template {
    fn add_operand(&mut self, kind: OpCodeOperandKind, name: &str) {
        if let Some((role, immediate)) = immediate_of(kind) {
            self.add_immediate(role, immediate);
        } else if let Some((class, number)) = fixed_register_of(kind) {
            self.operands.push(Operand::implied(class, number));
        } else if name.starts_with("mem") || name == "sibmem" {
            self.form.addressing = addressing_of(name);
            self.operands.push(Operand { memory: true, ..Operand::new(Role::Rm, None) });
        } else {
            self.add_register(name);
        }
    }

    fn add_immediate(&mut self, role: Role, immediate: Immediate) {
        self.form.immediate = match (self.form.immediate, immediate) {
            (Immediate::Byte, Immediate::Byte) => Immediate::ByteByte,
            (Immediate::Word, Immediate::Byte) => Immediate::WordByte,
            _ => immediate,
        };
        let count = match immediate {
            // A fifth operand, for which an instruction has no room. Its value is enough.
            Immediate::Nibble => 0,
            Immediate::WordWord | Immediate::DoublewordWord => 2,
            _ => 1,
        };
        self.operands.extend(std::iter::repeat_n(Operand::new(role, None), count));
    }

    /// These are named by class and place: `r32_reg`, `xmm_or_mem`, `k_vvvv`.
    fn add_register(&mut self, name: &str) {
        let (class, place) = name.split_once('_').unwrap();
        let role = match place {
            "reg" | "reg_mem" => Role::Reg,
            "vvvv" => Role::Vvvv,
            "is4" | "is5" => Role::Is4,
            _ => Role::Rm,
        };
        if place != "opcode" && self.form.addressing == Addressing::None {
            self.form.addressing = Addressing::Register;
        }
        self.operands
            .push(Operand { memory: place.starts_with("or_mem"), ..Operand::new(role, Some(class_of(class))) });
    }
}

fn class_of(name: &str) -> RegisterClass {
    match name {
        "r8" => RegisterClass::Byte,
        "r16" => RegisterClass::Word,
        "r32" => RegisterClass::Doubleword,
        "r64" => RegisterClass::Quadword,
        "seg" => RegisterClass::Segment,
        "sti" => RegisterClass::X87,
        "mm" => RegisterClass::Mmx,
        "xmm" | "xmmp3" => RegisterClass::Xmm,
        "ymm" => RegisterClass::Ymm,
        "zmm" | "zmmp3" => RegisterClass::Zmm,
        "k" | "kp1" => RegisterClass::Mask,
        "cr" => RegisterClass::Control,
        "dr" => RegisterClass::Debug,
        "bnd" => RegisterClass::Bound,
        "tmm" => RegisterClass::Tile,
        _ => panic!("unknown register class {name}"),
    }
}

fn addressing_of(name: &str) -> Addressing {
    match name {
        "mem_offs" => Addressing::Offset,
        "sibmem" => Addressing::Sib,
        "mem_vsib32x" | "mem_vsib64x" => Addressing::XmmIndex,
        "mem_vsib32y" | "mem_vsib64y" => Addressing::YmmIndex,
        "mem_vsib32z" | "mem_vsib64z" => Addressing::ZmmIndex,
        _ => Addressing::Memory,
    }
}

fn fixed_register_of(kind: OpCodeOperandKind) -> Option<(RegisterClass, u8)> {
    use OpCodeOperandKind::*;
    let segment = [es, cs, ss, ds, fs, gs].iter().position(|&segment| segment == kind);
    Some(match kind {
        al => (RegisterClass::Byte, 0),
        cl => (RegisterClass::Byte, 1),
        ax => (RegisterClass::Word, 0),
        dx => (RegisterClass::Word, 2),
        eax => (RegisterClass::Doubleword, 0),
        rax => (RegisterClass::Quadword, 0),
        st0 => (RegisterClass::X87, 0),
        _ => (RegisterClass::Segment, segment? as u8),
    })
}

fn immediate_of(kind: OpCodeOperandKind) -> Option<(Role, Immediate)> {
    use OpCodeOperandKind::*;
    Some(match kind {
        imm8_const_1 => (Role::Immediate, Immediate::One),
        imm4_m2z => (Role::Immediate, Immediate::Nibble),
        imm8 => (Role::Immediate, Immediate::Byte),
        imm8sex16 | imm8sex32 | imm8sex64 => (Role::Immediate, Immediate::SignedByte),
        imm16 => (Role::Immediate, Immediate::Word),
        imm32 => (Role::Immediate, Immediate::Doubleword),
        imm32sex64 => (Role::Immediate, Immediate::SignedDoubleword),
        imm64 => (Role::Immediate, Immediate::Quadword),
        farbr2_2 => (Role::Immediate, Immediate::WordWord),
        farbr4_2 => (Role::Immediate, Immediate::DoublewordWord),
        br16_1 | br32_1 | br64_1 => (Role::Target, Immediate::Relative8),
        br16_2 | xbegin_2 => (Role::Target, Immediate::Relative16),
        br32_4 | br64_4 | xbegin_4 => (Role::Target, Immediate::Relative32),
        _ => return Option::None,
    })
}
