//! Mnemonics. iced's are objdump's, but for a few.

use super::{Syntax, has_memory_operand};
use base::HashMap;
use binary::Text;
use iced_x86::{Code, FormatMnemonicOptions, Formatter, Instruction, Mnemonic, OpKind};

pub struct Mnemonics {
    formatter: Box<dyn Formatter>,
    syntax: Syntax,
    /// Asking iced is slow, so each answer is kept, with the number of operands to print.
    known: HashMap<Form, (String, u32)>,
}

/// All that a mnemonic depends on.
#[derive(PartialEq, Eq, Hash)]
struct Form {
    code: Code,
    has_memory: bool,
    is_broadcast: bool,
    /// In a comparison such as `cmpltsd`, the last operand is spelt in the mnemonic.
    condition: u8,
}

impl Mnemonics {
    pub fn new(mut formatter: Box<dyn Formatter>, syntax: Syntax) -> Mnemonics {
        formatter.options_mut().set_show_branch_size(false);
        Mnemonics { formatter, syntax, known: HashMap::default() }
    }

    /// Prints the mnemonic, and returns how many operands follow it.
    pub fn print(&mut self, instruction: &Instruction, text: &mut Text) -> u32 {
        let count = instruction.op_count();
        let has_condition = count >= 3 && instruction.op_kind(count - 1) == OpKind::Immediate8;
        let form = Form {
            code: instruction.code(),
            has_memory: has_memory_operand(instruction),
            is_broadcast: instruction.is_broadcast(),
            condition: if has_condition { instruction.immediate8() } else { 0 },
        };
        let (name, count) = self.known.entry(form).or_insert_with(|| {
            let mut name = respelt(instruction, self.syntax).unwrap_or_default().to_owned();
            if name.is_empty() {
                self.formatter.format_mnemonic_options(instruction, &mut name, FormatMnemonicOptions::NO_PREFIXES);
            }
            if instruction.mnemonic() == Mnemonic::Sal {
                name.replace_range(..3, "shl");
            }
            let mut spelt = 0..self.formatter.operand_count(instruction);
            let is_last = |index| {
                self.formatter.get_instruction_operand(instruction, index).is_ok_and(|it| it == Some(count - 1))
            };
            (name, count - u32::from(has_condition && !spelt.any(is_last)))
        });
        text.put(name);
        *count
    }
}

/// What an x87 instruction is called when `fwait` comes before it.
pub fn waiting_form(code: Code) -> Code {
    match code {
        Code::Fnstsw_AX => Code::Fstsw_AX,
        Code::Fnstsw_m2byte => Code::Fstsw_m2byte,
        Code::Fnstcw_m2byte => Code::Fstcw_m2byte,
        Code::Fnstenv_m28byte => Code::Fstenv_m28byte,
        Code::Fnsave_m108byte => Code::Fsave_m108byte,
        Code::Fnclex => Code::Fclex,
        Code::Fninit => Code::Finit,
        other => other,
    }
}

fn respelt(instruction: &Instruction, syntax: Syntax) -> Option<&'static str> {
    use Code::*;
    let is_intel = syntax == Syntax::Intel;
    Some(match instruction.code() {
        Mov_r64_imm64 => "movabs",
        Push_rm32 | Push_rm64 | Pushq_imm8 | Pushq_imm32 | Pushd_imm8 | Pushd_imm32 => "push",
        Pop_rm32 | Pop_rm64 => "pop",
        Call_rm32 | Call_rm64 => "call",
        Jmp_rm32 | Jmp_rm64 => "jmp",
        Retfd | Retfd_imm16 => {
            if is_intel {
                "retf"
            } else {
                "lret"
            }
        }
        Iretd => "iret",
        Xlat_m8 => "xlat",
        Wait => "fwait",
        Nopw if is_intel => "xchg   ax,ax",
        Nopw => "xchg   %ax,%ax",
        Call_m1632 if !is_intel => "lcall",
        Jmp_m1632 if !is_intel => "ljmp",
        Stosb_m8_AL | Stosw_m16_AX | Stosd_m32_EAX | Stosq_m64_RAX => "stos",
        Lodsb_AL_m8 | Lodsw_AX_m16 | Lodsd_EAX_m32 | Lodsq_RAX_m64 => "lods",
        Scasb_AL_m8 | Scasw_AX_m16 | Scasd_EAX_m32 | Scasq_RAX_m64 => "scas",
        Movsb_m8_m8 | Movsw_m16_m16 | Movsd_m32_m32 | Movsq_m64_m64 if is_intel => "movs",
        Cmpsb_m8_m8 | Cmpsw_m16_m16 | Cmpsd_m32_m32 | Cmpsq_m64_m64 if is_intel => "cmps",
        _ => return None,
    })
}
