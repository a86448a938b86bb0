//! Where GNU as departs from Intel's manual: the encodings that it prefers, the prefixes that it leaves
//! out, and the operands that it lets a programmer leave out, add or exchange.

use crate::form::{Addressing, Immediate, Mode, RegisterClass, Scheme, flag};
use crate::template::{Operand, Role, Template};

/// The templates that take the place of one of the manual's.
pub fn adapt(mut template: Template) -> Vec<Template> {
    template.rename();
    template.drop_needless_prefixes();
    template.choose_among_equals();
    let mut all = template.other_operands();
    all.extend(template.other_names());
    all.extend(template.shorter_vex());
    all.insert(0, template);
    all
}

/// These only read or write a selector's 16 bits, whatever register holds it.
const READS_SELECTOR: &str = "Lldt Ltr Verr Verw Lmsw Lkgs";
const WRITES_SELECTOR: &str = "Sldt Str Smsw";

/// Writing a 32-bit register clears the rest of it, so these need no REX.W for a 64-bit one.
const NEVER_WIDE: &str = "Pextrb Pextrw Pinsrb Pinsrw Pmovmskb Movmskps Movmskpd Extractps Vpextrb Vpextrw Vpinsrb \
    Vpinsrw Vpmovmskb Vmovmskps Vmovmskpd Vextractps Tpause Umwait Sldt Str";

/// These had EVEX forms before they had VEX ones, and programs that name them mean the former.
const EVEX_FIRST: &str = "Vpdpbusd Vpdpbusds Vpdpwssd Vpdpwssds Vpmadd52huq Vpmadd52luq Vcvtneps2bf16";

/// The registers that may be written after instructions which always use them. `A` is rax in the size of an
/// address.
const IMPLIED_REGISTERS: [(&str, &[&str]); 7] = [
    ("Monitor Monitorx", &["A ecx edx", "A rcx rdx"]),
    ("Mwait", &["eax ecx", "rax rcx"]),
    ("Mwaitx", &["eax ecx ebx", "rax rcx rbx"]),
    ("Vmrun Vmload Vmsave Clzero", &["A"]),
    ("Invlpga", &["A ecx"]),
    ("Skinit", &["eax"]),
    ("Tpause Umwait", &["edx eax"]),
];

impl Template {
    pub fn is(&self, mnemonics: &str) -> bool {
        mnemonics.split(' ').any(|mnemonic| mnemonic == self.mnemonic)
    }

    pub fn is_x87(&self) -> bool {
        self.form.map == 0 && (0xd8..=0xdf).contains(&self.form.opcode)
    }

    fn has(&self, class: RegisterClass) -> bool {
        self.operands.iter().any(|operand| operand.register == Some(class))
    }

    fn with_operands(&self, operands: &[Operand]) -> Template {
        Template { operands: operands.to_vec(), ..self.clone() }
    }

    fn named(&self, mnemonic: &str) -> Template {
        Template { mnemonic: mnemonic.into(), ..self.clone() }
    }

    fn forbid_memory(&mut self) {
        self.operands.iter_mut().for_each(|operand| operand.memory = false);
    }

    fn rename(&mut self) {
        let form = &mut self.form;
        let is_far = matches!((form.opcode, form.modrm >> 3), (0x9a | 0xea, _) | (0xff, 3 | 5)) && form.map == 0;
        if is_far {
            self.mnemonic = format!("L{}", self.mnemonic.to_lowercase());
        } else if self.mnemonic == "Sal" {
            form.modrm = 4 << 3;
        } else if self.mnemonic == "Movsxd" {
            (self.operands[1].register, form.memory_size) = (Some(RegisterClass::Doubleword), 4);
        } else if form.immediate == Immediate::Relative8 && matches!(form.opcode, 0x70..=0x7f | 0xeb) {
            form.immediate = Immediate::Relaxable;
        }
        let is_hint = self.mnemonic.starts_with("Prefetch") || self.is("Clflush Clflushopt Clwb Cldemote Invlpg");
        if is_far || is_hint || self.is("Lgdt Lidt Sgdt Sidt Lds Les Lfs Lgs Lss Bound") {
            self.form.memory_size = 0;
        }
    }

    fn drop_needless_prefixes(&mut self) {
        let moves_segment = self.is("Mov") && self.has(RegisterClass::Segment);
        let reads_selector = self.is(READS_SELECTOR) || moves_segment && self.form.opcode == 0x8e;
        if reads_selector || moves_segment || self.is(NEVER_WIDE) {
            self.form.flags &= !flag::WIDE;
        }
        let is_selector = reads_selector || moves_segment || self.is(WRITES_SELECTOR);
        if is_selector && self.operand_size != 2 || self.is(NEVER_WIDE) && self.has(RegisterClass::Quadword) {
            self.forbid_memory();
        }
        if reads_selector || self.is("Arpl") {
            self.operand_size = 0;
        }
    }

    fn choose_among_equals(&mut self) {
        // `movq` between memory and a vector register has an encoding that needs no REX.W.
        if self.is("Movq Vmovq") && self.has(RegisterClass::Quadword) && self.form.scheme != Scheme::Evex {
            self.forbid_memory();
        }
        if self.is(EVEX_FIRST) && self.form.scheme == Scheme::Evex {
            self.rank = -4;
        }
        // Between registers, FMA4 takes the form with VEX.W set.
        let is_fma4 = self.form.scheme == Scheme::Vex && self.mnemonic.starts_with("Vf");
        if is_fma4 && self.operands.len() == 4 && self.form.flags & flag::WIDE != 0 {
            self.rank = -1;
        }
    }

    fn other_names(&self) -> Vec<Template> {
        let is_absolute = self.form.addressing == Addressing::Offset || self.form.immediate == Immediate::Quadword;
        match self.mnemonic.as_str() {
            "Mov" if is_absolute => vec![self.named("Movabs")],
            "Movsxd" if self.operand_size >= 4 => vec![self.named("Movsx")],
            "Movq" | "Vmovq" if self.has(RegisterClass::Quadword) => {
                let mut other = self.named(&self.mnemonic.replace('q', "d"));
                other.forbid_memory();
                vec![other]
            }
            // Without a suffix, these take the size that suits the mode.
            "Pushfd" | "Pushfq" | "Popfd" | "Popfq" | "Pushad" | "Popad" | "Iretd" | "Iretq" | "Sysretq"
            | "Sysexitq" => {
                vec![self.named(&self.mnemonic[..self.mnemonic.len() - 1])]
            }
            "Xor" if matches!(self.form.opcode, 0x30 | 0x31) => {
                vec![self.named("Clr").with_operands(&[Operand::new(Role::Both, self.operands[0].register)])]
            }
            "Int3" => {
                let mut other = self.named("Int").with_operands(&[Operand::new(Role::Immediate, None)]);
                other.form.immediate = Immediate::Three;
                vec![other]
            }
            _ => Vec::new(),
        }
    }

    /// The two-byte VEX prefix can extend ModRM.reg but not ModRM.rm, so a move from xmm8 or above to a lower
    /// register is shorter in the form that stores.
    fn shorter_vex(&self) -> Option<Template> {
        let is_move = self.is("Vmovaps Vmovapd Vmovups Vmovupd Vmovdqa Vmovdqu Vmovq Vmovss Vmovsd");
        let (first, last) = (self.operands.first()?, self.operands.last()?);
        let stores = first.role == Role::Rm && first.register == last.register;
        (is_move && stores && self.form.scheme == Scheme::Vex).then(|| {
            let mut shorter = Template { rank: -1, ..self.clone() };
            shorter.forbid_memory();
            shorter.operands[0].fixed = (8, 0);
            shorter.operands[self.operands.len() - 1].fixed = (8, 8);
            shorter
        })
    }

    fn other_operands(&self) -> Vec<Template> {
        let form = &self.form;
        let operands = self.operands.as_slice();
        match *operands {
            _ if self.is_x87() => self.other_x87_operands(),
            // `xchg %rax, %rax` is a plain no-op.
            [_, accumulator] if self.is("Xchg") && self.form.opcode == 0x90 && self.operand_size == 8 => {
                let mut nop = Template { rank: -1, ..self.with_operands(&[accumulator, accumulator]) };
                nop.form.flags &= !flag::WIDE;
                vec![nop, self.with_operands(&[accumulator, operands[0]])]
            }
            [first, second] if self.is("Xchg") || self.is("Test") && second.role == Role::Reg => {
                vec![self.with_operands(&[second, first])]
            }
            [first, _, factor] if self.is("Imul") => {
                vec![self.with_operands(&[Operand { role: Role::Both, ..first }, factor])]
            }
            [first, _] if form.immediate == Immediate::One => {
                let mut by_one = self.with_operands(&[first]);
                by_one.form.immediate = Immediate::None;
                vec![by_one]
            }
            [first, second, count] if self.is("Shld Shrd") && count.role == Role::Implied => {
                vec![self.with_operands(&[first, second])]
            }
            [first, second] if self.is("Blendvps Blendvpd Pblendvb Sha256rnds2") => {
                vec![self.with_operands(&[first, second, Operand::implied(RegisterClass::Xmm, 0)])]
            }
            [first, second] if self.is("Lar Lsl") && self.operand_size > 2 => {
                vec![self.with_operands(&[first, Operand::new(second.role, Some(RegisterClass::Word))])]
            }
            [operand] if self.is("Div Idiv") => {
                vec![self.with_operands(&[Operand::implied(operand.register.unwrap(), 0), operand])]
            }
            [_, port] if self.is("In") => vec![self.with_operands(&[port])],
            [port, _] if self.is("Out") => vec![self.with_operands(&[port])],
            [_] if self.is("Aam Aad") => {
                let mut decimal = self.with_operands(&[]);
                (decimal.form.immediate, decimal.form.addressing, decimal.form.modrm) =
                    (Immediate::None, Addressing::Register, 10);
                vec![decimal]
            }
            _ => self.with_implied_registers(),
        }
    }

    /// The top of the stack may go unsaid, and then so may st(1).
    fn other_x87_operands(&self) -> Vec<Template> {
        let with_st1 = || {
            let mut bare = self.with_operands(&[]);
            bare.form.modrm += 1;
            bare
        };
        let pops = self.form.opcode == 0xde;
        match *self.operands.as_slice() {
            [_, other]
                if other.role == Role::Rm && self.is("Fxch Fcom Fcomp Fucom Fucomp Fcomi Fcomip Fucomi Fucomip") =>
            {
                vec![self.with_operands(&[other]), with_st1()]
            }
            [_, other] if other.role == Role::Rm => vec![self.with_operands(&[other])],
            [other, top] if pops && self.is("Faddp Fmulp") => {
                vec![self.with_operands(&[other]), self.with_operands(&[top, other]), with_st1()]
            }
            [other, _] if pops => vec![self.with_operands(&[other]), with_st1()],
            [accumulator] if accumulator.role == Role::Implied => vec![self.with_operands(&[])],
            _ => Vec::new(),
        }
    }

    fn with_implied_registers(&self) -> Vec<Template> {
        let lists = IMPLIED_REGISTERS.iter().filter(|(mnemonics, _)| self.is(mnemonics)).flat_map(|(_, lists)| *lists);
        let register = |name: &str| {
            let class = match (name.as_bytes()[0], self.form.address_size) {
                (b'A', 2) => RegisterClass::Word,
                (b'A', 4) | (b'e', _) => RegisterClass::Doubleword,
                _ => RegisterClass::Quadword,
            };
            let number = ["ax", "cx", "dx", "bx"].iter().position(|end| name.ends_with(end));
            Operand::implied(class, number.unwrap_or(0) as u8)
        };
        let extend = |list: &&str| {
            let mut longer = self.clone();
            longer.operands.extend(list.split(' ').map(register));
            if longer.has(RegisterClass::Quadword) {
                longer.form.modes &= Mode::Bits64 as u8;
            }
            longer
        };
        lists.map(extend).collect()
    }
}
