//! The text of what only AArch64, RISC-V and ARM have.

use super::{Print, Quoted, SymbolNames, TextPrinter, put};
use crate::stream::{MachineDirective, Setting, Unwind};
use isa::arm::Mnemonic::{Add, Addw, Sub, Subw};
use isa::arm::{d, is_thumb_immediate, r};
use isa::risc::{Family, Instruction, Kind, Operand, Operands, RegisterSet, Run};
use isa::{Modifier, Symbol, Value};

impl SymbolNames {
    fn write_operand(&self, text: &mut Vec<u8>, family: Family, value: Value, minus: Option<Symbol>) {
        let name = family.modifier_name(value.modifier).filter(|_| value.modifier != Modifier::None);
        // A call goes through the PLT, if need be, without being told to.
        let (before, after) = match (family, name.filter(|_| value.modifier != Modifier::Plt)) {
            (_, None) => (String::new(), ""),
            (Family::Aarch64, Some(name)) => (format!(":{name}:"), ""),
            (Family::Riscv, Some(name)) => (format!("%{name}("), ")"),
            (Family::Arm, Some(name)) if value.modifier.is_address() => (format!("#:{name}:("), ")"),
            (Family::Arm, Some(name)) => {
                self.write_value(text, Value { modifier: Modifier::None, ..value });
                return text.extend(format!("({name})").bytes());
            }
        };
        text.extend(before.bytes());
        self.write_value(text, Value { modifier: Modifier::None, ..value });
        if let Some(minus) = minus {
            text.push(b'-');
            self.write_symbol(text, minus);
        }
        text.extend(after.bytes());
    }
}

/// In an IT block, GNU as does not think of `addw` and `subw` by itself. No such number suits A32 either.
fn with_wide_immediate(instruction: &Instruction) -> Option<Instruction> {
    let last = instruction.operands().last().filter(|last| last.kind == Kind::Immediate && last.symbol.is_none())?;
    let size = last.number.unsigned_abs();
    let (_, wide) = [(Add, Addw), (Sub, Subw)].into_iter().find(|&(plain, _)| instruction.is(plain))?;
    let mut renamed = *instruction;
    renamed.mnemonic = wide.into();
    (instruction.condition.is_some() && size < 4096 && !is_thumb_immediate(size as u32)).then_some(renamed)
}

impl TextPrinter {
    pub(super) fn risc_instruction(&mut self, family: Family, instruction: &Instruction) {
        let renamed = (family == Family::Arm).then(|| with_wide_immediate(instruction)).flatten();
        let instruction = renamed.as_ref().unwrap_or(instruction);
        let (symbols, operands) = (&self.symbols, instruction.operands());
        self.text.push(b'\t');
        family.print(instruction, &mut self.text, |position, text| match operands[position] {
            operand @ Operand { symbol: Some(_), .. } => {
                symbols.write_operand(text, family, operand.value(), instruction.minus)
            }
            operand if position > 0 && operands[position - 1].kind == Kind::Equals => {
                symbols.write_value(text, operand.value())
            }
            operand => family.print_operand(operand, text),
        });
        self.text.push(b'\n');
    }

    /// On ARM, the modifiers that go with a difference subtract the word's own address themselves.
    pub(super) fn modified_integer(&mut self, family: Family, size: u8, value: Value, minus: Option<Symbol>) {
        let plain = Value { modifier: Modifier::None, ..value };
        match (family, value.symbol.zip(family.modifier_name(value.modifier))) {
            (Family::Riscv, _) if value.modifier == Modifier::DtpOff => {
                put!(self, if size == 8 { "\t.dtpreldword\t" } else { "\t.dtprelword\t" }, (plain, minus))
            }
            (Family::Arm, Some((symbol, name))) => {
                put!(self, "\t.word\t", symbol, "(", name, ")+(", if minus.is_some() { ".+" } else { "" });
                put!(self, (Value::number(value.addend), minus), ")");
            }
            _ => put!(self, self.integer_directive(size), (value, minus)),
        }
    }

    pub(super) fn machine_directive(&mut self, directive: MachineDirective) {
        let is_riscv = self.family == Some(Family::Riscv);
        match directive {
            MachineDirective::Architecture(name) if is_riscv => {
                put!(self, "\t.attribute arch, ", Quoted(name.as_bytes()))
            }
            MachineDirective::Architecture(name) => put!(self, "\t.arch ", name),
            MachineDirective::FloatUnit(name) => put!(self, "\t.fpu ", name),
            MachineDirective::Attribute { tag, value } => {
                put!(self, if is_riscv { "\t.attribute " } else { "\t.eabi_attribute " }, tag, ", ", value)
            }
            MachineDirective::Thumb => put!(self, "\t.syntax unified\n\t.thumb"),
            MachineDirective::Arm => put!(self, "\t.syntax unified\n\t.arm"),
            MachineDirective::ThumbFunction => put!(self, "\t.thumb_func"),
            MachineDirective::LiteralPool => put!(self, "\t.ltorg"),
            MachineDirective::Unwind(unwind) => self.unwind(unwind),
            MachineDirective::Setting(setting) => put!(self, "\t.option ", Setting::NAMES[setting as usize].1),
            MachineDirective::DescriptorCall(symbol) => put!(self, "\t.tlsdesccall\t", symbol),
            MachineDirective::DebugFramesOnly => put!(self, "\t.cfi_sections\t.debug_frame"),
            MachineDirective::TableEntry { size, target, base, shift: 0 } => {
                put!(self, self.integer_directive(size), target, "-", base)
            }
            MachineDirective::TableEntry { size, target, base, shift } => {
                put!(self, self.integer_directive(size), "(", target, "-", base, ")/", 1u32 << shift)
            }
        }
    }

    fn unwind(&mut self, unwind: Unwind) {
        match unwind {
            Unwind::Start => put!(self, "\t.fnstart"),
            Unwind::End => put!(self, "\t.fnend"),
            Unwind::Impossible => put!(self, "\t.cantunwind"),
            Unwind::Save(mask) => self.arm_directive("\t.save", RegisterSet(mask)),
            Unwind::SaveDoubles { first, count } => self.arm_directive("\t.vsave", Run(d(first), count)),
            Unwind::Pad(bytes) => self.arm_directive("\t.pad", bytes),
            Unwind::FramePointer { register, base, offset } => {
                self.arm_directive("\t.setfp", (r(register), r(base), offset))
            }
            Unwind::Personality(symbol) => put!(self, "\t.personality ", symbol),
            Unwind::HandlerData => put!(self, "\t.handlerdata"),
        }
    }

    fn arm_directive(&mut self, name: &str, operands: impl Operands) {
        let holder = Instruction::new(isa::arm::Mnemonic::Nop, operands);
        put!(self, name);
        let operands = holder.operands();
        Family::Arm.print_operands(operands, &mut self.text, |position, text| {
            Family::Arm.print_operand(operands[position], text)
        });
    }
}
