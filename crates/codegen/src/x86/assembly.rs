//! Filling in the template of an `asm` statement, once its operands have been given places.

use super::X86;
use super::operation::{Address, Anchor};
use super::registers::{self, XMM0};
use crate::assembly::{self, Template};
use crate::emit::Emitter;
use crate::register::Register;
use base::{Id, Result};
use ir::{AssemblyId, Type, Value};
use isa::x86::RegisterClass;

pub struct Statement {
    pub id: AssemblyId,
    pub operands: Vec<Bound>,
    /// Gets the number of the label that was jumped to, if there are labels.
    pub outcome: Option<Register>,
}

/// Where an operand is.
#[derive(Clone, Copy)]
pub enum Bound {
    Register(Register, Type),
    /// Two words, the low one first.
    Pair([Register; 2]),
    Memory(Address),
    Fixed(Value),
    /// One of the x87's registers.
    Stacked(u8),
    /// A flag that the statement leaves, which is copied to the register afterwards.
    Flag(Register),
}

const STEMS: [&str; 8] = ["ax", "cx", "dx", "bx", "sp", "bp", "si", "di"];

fn register_name(register: Register, class: RegisterClass) -> String {
    let number = register.0 & 15;
    let stem = STEMS.get(number as usize);
    match (class, stem) {
        (RegisterClass::Xmm, _) => format!("xmm{number}"),
        (RegisterClass::Ymm, _) => format!("ymm{number}"),
        (RegisterClass::Byte, Some(stem)) => format!("{}l", stem.trim_end_matches('x')),
        (RegisterClass::HighByte, Some(stem)) => format!("{}h", stem.trim_end_matches('x')),
        (RegisterClass::Word, Some(stem)) => stem.to_string(),
        (RegisterClass::Doubleword, Some(stem)) => format!("e{stem}"),
        (_, Some(stem)) => format!("r{stem}"),
        (RegisterClass::Byte, None) => format!("r{number}b"),
        (RegisterClass::Word, None) => format!("r{number}w"),
        (RegisterClass::Doubleword, None) => format!("r{number}d"),
        (_, None) => format!("r{number}"),
    }
}

/// The register that a clobber or a register variable names, by the name of any part of it.
pub fn register_named(name: &str) -> Option<Register> {
    use RegisterClass::{Byte, Doubleword, HighByte, Quadword, Word, Xmm, Ymm};
    let name = name.trim_start_matches('%').replacen("zmm", "xmm", 1);
    let parts = |register: Register| {
        if register < XMM0 { &[Quadword, Doubleword, Word, Byte, HighByte][..] } else { &[Xmm, Ymm] }
    };
    (0..32).map(Register).find(|&register| parts(register).iter().any(|&part| register_name(register, part) == name))
}

impl<const BITS: u32> Emitter<'_, '_, X86<BITS>> {
    const FROM_HERE: &'static str = if BITS == 64 { "(%rip)" } else { "" };

    pub(super) fn assembly(&mut self, statement: &Statement) -> Result<()> {
        let assembly = &self.function.assemblies[statement.id];
        let template = Template { assembly, unique: self.unit.stream.temporary().index(), has_choices: true };
        let text = template.fill(|index, modifier| self.operand(statement.operands[index], modifier));
        let mut text = text.map_err(|problem| assembly::error(assembly, problem))?;
        for (operand, bound) in assembly.operands.iter().zip(&statement.operands) {
            if let &Bound::Flag(register) = bound {
                let [byte, whole] =
                    [RegisterClass::Byte, RegisterClass::Doubleword].map(|part| register_name(register, part));
                text.extend(
                    format!("\n\tset{} %{byte}\n\tmovzbl %{byte}, %{whole}", &operand.letters["@cc".len()..]).bytes(),
                );
            }
        }
        if let Some(outcome) = statement.outcome.map(|register| register_name(register, RegisterClass::Doubleword)) {
            text.extend(template.landings(|number, end| format!("movl ${number}, %{outcome}\n\tjmp {end}")).bytes());
        }
        self.unit.inline_assembly(&text, &assembly.origin);
        Ok(())
    }

    fn operand(&mut self, bound: Bound, modifier: Option<u8>) -> Option<Vec<u8>> {
        let name = |register, ty| register_name(register, registers::part_for(ty));
        Some(match (bound, modifier) {
            (Bound::Pair([low, _]), _) => return self.operand(Bound::Register(low, Self::WORD), modifier),
            (Bound::Register(_, ty), Some(b'z')) => vec![*b"bwlq".get(ty as usize)?],
            (Bound::Register(register, _), Some(b'a')) => format!("(%{})", name(register, Self::WORD)).into(),
            (Bound::Register(register, _), Some(b'A')) => format!("*%{}", name(register, Self::WORD)).into(),
            (Bound::Register(register, ty), Some(b'V')) => name(register, ty).into(),
            (Bound::Register(register, ty), _) => {
                let part = match modifier {
                    Some(b't') => RegisterClass::Ymm,
                    None if register >= XMM0 && ty == Type::V256 => RegisterClass::Ymm,
                    _ if register >= XMM0 => RegisterClass::Xmm,
                    None | Some(b'P' | b'p' | b'X') => registers::part_for(Type::integer(ty.size()).min(Self::WORD)),
                    Some(b'h') => RegisterClass::HighByte,
                    Some(size) => registers::part_for(
                        [Type::I8, Type::I16, Type::I32, Type::I64][b"bwkq".iter().position(|&known| known == size)?]
                            .min(Self::WORD),
                    ),
                };
                format!("%{}", register_name(register, part)).into()
            }
            (Bound::Memory(address), _) => self.memory_text(address.plus(if modifier == Some(b'H') { 8 } else { 0 })),
            (Bound::Fixed(value), _) => self.fixed_text(value, modifier),
            (Bound::Stacked(number), _) => format!("%st({number})").into(),
            (Bound::Flag(_), _) => return None,
        })
    }

    fn memory_text(&mut self, address: Address) -> Vec<u8> {
        if let Anchor::Symbol(symbol, _) = address.anchor {
            return [self.unit.spelling(symbol), format!("{:+}{}", address.displacement, Self::FROM_HERE).into()]
                .concat();
        }
        let memory = self.memory(address);
        let base = Register(memory.base.map_or(0, |base| base.number.into()));
        format!("{}(%{})", memory.displacement.addend, register_name(base, registers::part_for(Self::WORD))).into()
    }

    fn fixed_text(&mut self, value: Value, modifier: Option<u8>) -> Vec<u8> {
        let text = assembly::fixed_text(self.function, value, modifier, self.unit);
        match modifier {
            Some(b'a') if self.function.constant(value).is_none() => [&text[..], Self::FROM_HERE.as_bytes()].concat(),
            Some(b'c' | b'n' | b'a' | b'P' | b'p' | b'l') => text,
            _ => [b"$", &text[..]].concat(),
        }
    }
}
