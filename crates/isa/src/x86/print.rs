//! Writes an instruction in AT&T syntax, as gcc would: the destination last, and the size as a suffix.

use super::form::{Form, Immediate, Suffixes, flag};
use super::select::select;
use super::{Instruction, Memory, Mnemonic, Mode, Operand, Preference, Prefixes, Register, RegisterClass, Rounding};
use crate::Value;
use std::io::Write;

/// Appends `instruction` to `text`. Only the caller knows the symbols' names, so it writes the values.
pub fn print(instruction: &Instruction, mode: Mode, text: &mut Vec<u8>, write_value: impl Fn(&mut Vec<u8>, Value)) {
    let form = select(instruction, mode).map(|selection| selection.form);
    let mut printer = Printer { instruction, mode, text, write_value };
    printer.prefixes();
    printer.mnemonic(form);
    printer.operands(form);
}

impl Instruction {
    /// AT&T's assembler exchanged `fsub` with `fsubr`, and `fdiv` with `fdivr`, wherever the result does not go to
    /// the top of the stack, and GNU as keeps faith with it. This turns either party's name into the other's.
    pub fn exchanged_x87_mnemonic(&self) -> Mnemonic {
        use Mnemonic::*;
        let goes_below_top =
            matches!(self.operands, [Operand::Register(Register { number: 1.., .. }), Operand::Register(_), ..]);
        match self.mnemonic {
            Fsubp => Fsubrp,
            Fsubrp => Fsubp,
            Fdivp => Fdivrp,
            Fdivrp => Fdivp,
            Fsub if goes_below_top => Fsubr,
            Fsubr if goes_below_top => Fsub,
            Fdiv if goes_below_top => Fdivr,
            Fdivr if goes_below_top => Fdiv,
            other => other,
        }
    }
}

impl Mnemonic {
    /// Whether AT&T syntax has the operands in Intel's order.
    pub fn keeps_operand_order(self) -> bool {
        use Mnemonic::*;
        matches!(self, Enter | Bound | Invlpga | Monitor | Monitorx | Mwait | Mwaitx | Tpause | Umwait)
    }

    /// Whether an operand says where to go.
    pub fn is_branch(self) -> bool {
        use Mnemonic::*;
        matches!(self, Call | Lcall | Ljmp | Loop | Loope | Loopne | Xbegin | Jmp | Jcxz | Jecxz | Jrcxz)
            || matches!(self, Ja | Jae | Jb | Jbe | Je | Jg | Jge | Jl | Jle | Jne | Jno | Jnp | Jns | Jo | Jp | Js)
    }
}

impl Rounding {
    pub const NAMES: [(&str, Rounding); 5] = [
        ("rn-sae", Rounding::Nearest),
        ("rd-sae", Rounding::Down),
        ("ru-sae", Rounding::Up),
        ("rz-sae", Rounding::TowardZero),
        ("sae", Rounding::Quiet),
    ];
}

struct Printer<'a, F> {
    instruction: &'a Instruction,
    mode: Mode,
    text: &'a mut Vec<u8>,
    write_value: F,
}

impl<F: Fn(&mut Vec<u8>, Value)> Printer<'_, F> {
    fn put(&mut self, text: &str) {
        self.text.extend_from_slice(text.as_bytes());
    }

    fn format(&mut self, text: std::fmt::Arguments) {
        self.text.write_fmt(text).expect("a vector takes all that it is given");
    }

    fn prefixes(&mut self) {
        let Instruction { prefixes, memory, operands, extras, .. } = self.instruction;
        self.put(match extras.preference {
            None => "",
            Some(Preference::Vex) => "{vex} ",
            Some(Preference::LongVex) => "{vex3} ",
            Some(Preference::Evex) => "{evex} ",
            Some(Preference::Load) => "{load} ",
            Some(Preference::Store) => "{store} ",
        });
        if extras.displacement_size != 0 {
            self.format(format_args!("{{disp{}}} ", 8 * extras.displacement_size));
        }
        if let Some(segment) = memory.segment.filter(|_| !operands.contains(&Operand::Memory)) {
            segment.write_name(self.text);
            self.put(" ");
        }
        let names = [
            (Prefixes::LOCK, "lock "),
            (Prefixes::REP, "rep "),
            (Prefixes::REPNE, "repne "),
            (Prefixes::NOTRACK, "notrack "),
            (Prefixes::DATA_SIZE, if self.mode == Mode::Bits16 { "data32 " } else { "data16 " }),
            (Prefixes::ADDRESS_SIZE, if self.mode == Mode::Bits32 { "addr16 " } else { "addr32 " }),
        ];
        names.iter().filter(|(prefix, _)| prefixes.has(*prefix)).for_each(|(_, name)| self.put(name));
        if extras.rex != 0 {
            self.put(if extras.rex & 15 == 0 { "rex" } else { "rex." });
            self.text.extend((0..4).filter(|bit| extras.rex & 8 >> bit != 0).map(|bit| b"WRXB"[bit]));
            self.put(" ");
        }
    }

    fn mnemonic(&mut self, form: Option<&Form>) {
        use Mnemonic::*;
        let instruction = self.instruction;
        let mnemonic = instruction.exchanged_x87_mnemonic();
        let size = form.map_or(0, |form| form.size);
        let destination_size = instruction.operands[0].register().map_or(0, Register::size);
        let is_string = instruction.operands[0] == Operand::None;
        match mnemonic {
            Movzx | Movsx | Movsxd if size < destination_size => {
                self.put(&mnemonic.name()[..4]);
                self.suffix(Suffixes::Integer, size);
                return self.suffix(Suffixes::Integer, destination_size);
            }
            Movsd | Cmpsd | Stosd | Lodsd | Scasd | Insd | Outsd if is_string => {
                self.put(mnemonic.name().trim_end_matches('d'));
                return self.put("l");
            }
            Mov if form.is_some_and(|form| form.immediate == Immediate::Quadword) => self.put("movabs"),
            _ => self.put(att_name(mnemonic)),
        }
        let is_ambiguous = |form: &Form| {
            let is_told =
                instruction.extras.broadcast.is_some() || form.size == 64 && form.mnemonic.name().starts_with("vcvt");
            form.flags & flag::AMBIGUOUS != 0 && !is_told || form.flags & flag::SUFFIXED != 0
        };
        if form.is_some_and(|form| {
            is_ambiguous(form) || form.default_modes & self.mode as u8 == 0 && instruction.extras.broadcast.is_none()
        }) {
            self.suffix(Suffixes::of(mnemonic), size);
        }
    }

    fn suffix(&mut self, suffixes: Suffixes, size: u8) {
        self.put(suffixes.sizes().iter().find(|suffix| suffix.1 == size).map_or("", |suffix| suffix.0));
    }

    fn operands(&mut self, form: Option<&Form>) {
        let instruction = self.instruction;
        let count = instruction.operands.iter().take_while(|&&operand| operand != Operand::None).count();
        let mut separator = "\t";
        if form.is_some_and(|form| form.immediate == Immediate::Nibble) {
            self.format(format_args!("\t${}", instruction.immediate.addend));
            separator = ", ";
        }
        let mut rounding = instruction.extras.rounding;
        for step in 0..count {
            let position = if instruction.mnemonic.keeps_operand_order() { step } else { count - 1 - step };
            self.put(std::mem::replace(&mut separator, ", "));
            // The rounding mode stands before the first vector register.
            let is_vector = instruction.operands[position].register().is_some_and(|register| register.size() == 0);
            if let Some(rounding) = rounding.take_if(|_| is_vector) {
                self.format(format_args!("{{{}}}, ", Rounding::NAMES[rounding as usize].0));
            }
            self.operand(position);
            if position == 0 {
                self.mask();
            }
        }
    }

    fn operand(&mut self, position: usize) {
        let instruction = self.instruction;
        let operand = instruction.operands[position];
        if matches!(operand, Operand::Register(_) | Operand::Memory) && instruction.mnemonic.is_branch() {
            self.put("*");
        }
        match operand {
            Operand::None => {}
            Operand::Register(Register { class: RegisterClass::X87, number: 0 })
                if instruction.operands[1] == Operand::None =>
            {
                self.put("%st(0)")
            }
            Operand::Register(register) => self.register(register),
            Operand::Memory => self.memory(&instruction.memory),
            Operand::Target => (self.write_value)(self.text, instruction.immediate),
            Operand::Immediate => {
                let is_second = instruction.operands[..position].contains(&Operand::Immediate);
                let second = Value::number(instruction.extras.second_immediate.into());
                self.put("$");
                (self.write_value)(self.text, if is_second { second } else { instruction.immediate });
            }
        }
    }

    fn register(&mut self, register: Register) {
        self.put("%");
        register.write_name(self.text);
    }

    fn memory(&mut self, memory: &Memory) {
        if let Some(segment) = memory.segment {
            self.register(segment);
            self.put(":");
        }
        let has_registers = memory.base.is_some() || memory.index.is_some();
        if memory.displacement != Value::number(0) || memory.base.is_none() {
            (self.write_value)(self.text, memory.displacement);
        }
        if has_registers {
            self.put("(");
            memory.base.into_iter().for_each(|base| self.register(base));
            if let Some(index) = memory.index {
                self.put(",");
                self.register(index);
                self.text.extend([b',', b'0' + memory.scale].iter().filter(|_| memory.scale != 1));
            }
            self.put(")");
        }
        if let Some(count) = self.instruction.extras.broadcast {
            self.format(format_args!("{{1to{count}}}"));
        }
    }

    fn mask(&mut self) {
        let extras = &self.instruction.extras;
        if extras.mask != 0 {
            self.format(format_args!("{{%k{}}}{}", extras.mask, if extras.zeroing { "{z}" } else { "" }));
        }
    }
}

fn att_name(mnemonic: Mnemonic) -> &'static str {
    use Mnemonic::*;
    match mnemonic {
        Cbw => "cbtw",
        Cwde => "cwtl",
        Cdqe => "cltq",
        Cwd => "cwtd",
        Cdq => "cltd",
        Cqo => "cqto",
        Retf => "lret",
        Wait => "fwait",
        Iretd => "iretl",
        Pushfd => "pushfl",
        Popfd => "popfl",
        Pushad => "pushal",
        Popad => "popal",
        Pcmpestri64 => "pcmpestriq",
        Pcmpestrm64 => "pcmpestrmq",
        Vpcmpestri64 => "vpcmpestriq",
        Vpcmpestrm64 => "vpcmpestrmq",
        _ => mnemonic.name(),
    }
}
