//! The instructions behind each of the shared operations. Many are the assembler's pseudo-instructions.

use super::{Riscv64, THREAD_POINTER, is_small, named};
use crate::emit::Emitter;
use crate::load_store::branch::Branch;
use crate::load_store::operation::{Access, Callee};
use crate::load_store::{Emission, LoadStore};
use crate::register::Register;
use crate::unit::Unit;
use asm::stream::{Directive, MachineDirective, Setting};
use ir::{Binary, Condition, Order, Reach, Type};
use isa::risc::Brackets;
use isa::riscv::Mnemonic::*;
use isa::{Modifier, Symbol, Value};
use target::{CodeModel, Cpu, TlsModel};

const SCRATCH: Register = Riscv64::SCRATCH;
/// How many bytes away the target of `j` may be. The assembler turns a far conditional branch into one around a `j`.
const JUMP_REACH: u32 = 1 << 20;

fn modified(symbol: Symbol, modifier: Modifier) -> Value {
    Value { modifier, ..Value::symbol(symbol) }
}

impl Emission<Self> for Riscv64 {
    const FUNCTION_ALIGN: [u32; 2] = [2, 2];
    const BRANCH_REACH: u32 = JUMP_REACH;

    fn begin_unit(unit: &mut Unit) {
        let setting = if unit.options.code_model == CodeModel::Fixed { Setting::NoPic } else { Setting::Pic };
        unit.directive(Directive::Machine(MachineDirective::Setting(setting)));
    }

    fn begin_function(emitter: &mut Emitter<Self>, cpu: Cpu) {
        for (_, name) in
            [(Cpu::ZBA, "zba"), (Cpu::ZBB, "zbb")].into_iter().filter(|&(feature, _)| cpu.includes(feature))
        {
            emitter.unit.inline_assembly(format!(".option arch, +{name}").as_bytes(), &Default::default());
        }
    }

    fn copy(emitter: &mut Emitter<Self>, to: Register, from: Register, ty: Type) {
        emitter.write(if ty.is_integer() { Mv } else { FmvD }, (named(to), named(from)));
    }

    fn cross(emitter: &mut Emitter<Self>, to: Register, from: Register, ty: Type) {
        let mnemonic = match ty {
            Type::F32 => FmvWX,
            Type::F64 => FmvDX,
            Type::I64 => FmvXD,
            _ => FmvXW,
        };
        emitter.write(mnemonic, (named(to), named(from)));
    }

    /// A number that would take many steps is loaded instead.
    fn number(emitter: &mut Emitter<Self>, register: Register, number: i64) {
        if i32::try_from(number).is_ok() || isa::riscv::constant_steps(number) <= 3 {
            return emitter.write(Li, (named(register), number));
        }
        let copy = emitter.unit.constant([(number as u64).into(), 0], 8);
        emitter.write(Ld, (named(register), copy));
    }

    fn float(emitter: &mut Emitter<Self>, register: Register, ty: Type, bits: u128) -> bool {
        if bits == 0 {
            Self::cross(emitter, register, Register::NONE, ty);
        }
        bits == 0
    }

    fn add(emitter: &mut Emitter<Self>, to: Register, from: Register, number: i64) {
        match number {
            0 if to == from => {}
            0 => emitter.write(Mv, (named(to), named(from))),
            _ if is_small(number) => emitter.write(Addi, (named(to), named(from), number)),
            _ => {
                Self::number(emitter, SCRATCH, number);
                Self::combine(emitter, Binary::Add, [to, from, SCRATCH]);
            }
        }
    }

    fn combine(emitter: &mut Emitter<Self>, operator: Binary, [to, left, right]: [Register; 3]) {
        emitter.write(if operator == Binary::Add { Add } else { Sub }, (named(to), named(left), named(right)));
    }

    /// The second instruction of a relative pair names the first, whose address the distance is from.
    fn symbol_address(emitter: &mut Emitter<Self>, register: Register, symbol: Value, reach: Reach) {
        let register = named(register);
        match (reach, emitter.unit.options.code_model) {
            (Reach::Direct, _) => emitter.write(Lla, (register, symbol)),
            (Reach::Indirect, CodeModel::Fixed) => {
                let first = emitter.unit.label_here();
                emitter.write(Auipc, (register, Value { modifier: Modifier::GotPcRel, ..symbol }));
                emitter.write(Ld, (register, modified(first, Modifier::PcRelLow), Brackets(register)));
            }
            (Reach::Indirect, _) => emitter.write(La, (register, symbol)),
        }
    }

    fn access(emitter: &mut Emitter<Self>, access: &Access<Self>, [data, _, base, _]: [Register; 4]) {
        emitter.write(access.mnemonic, (named(data), access.offset, Brackets(named(base))));
    }

    /// A load of an integer can form the address in its own register.
    fn access_symbol(emitter: &mut Emitter<Self>, access: &Access<Self>, data: Register, symbol: Value, _: u32) {
        let needs_scratch = !matches!(access.mnemonic, Lb | Lbu | Lh | Lhu | Lw | Lwu | Ld);
        emitter.write(access.mnemonic, (named(data), symbol, needs_scratch.then_some(named(SCRATCH))));
    }

    fn thread_local(emitter: &mut Emitter<Self>, register: Register, symbol: Symbol, model: TlsModel) {
        let (result, thread) = (named(register), named(THREAD_POINTER));
        match model {
            TlsModel::LocalExec => {
                emitter.write(Lui, (result, modified(symbol, Modifier::TpOffHigh)));
                emitter.write(Add, (result, result, thread, modified(symbol, Modifier::TpOffAdd)));
                emitter.write(Addi, (result, result, modified(symbol, Modifier::TpOffLow)));
            }
            TlsModel::InitialExec => {
                emitter.write(LaTlsIe, (result, symbol));
                emitter.write(Add, (result, result, thread));
            }
            TlsModel::GlobalDynamic | TlsModel::LocalDynamic => {
                emitter.write(LaTlsGd, (result, symbol));
                let callee = emitter.support_function("__tls_get_addr");
                Self::transfer(emitter, callee, Register::NONE, false);
            }
        }
    }

    fn thread_pointer(emitter: &mut Emitter<Self>, register: Register) {
        Self::copy(emitter, register, THREAD_POINTER, Type::I64);
    }

    fn load_linked(emitter: &mut Emitter<Self>, to: Register, address: Register, ty: Type, order: Order) {
        let mnemonics = if order == Order::Relaxed { [LrW, LrD] } else { [LrWAqrl, LrDAqrl] };
        emitter.write(mnemonics[usize::from(ty == Type::I64)], (named(to), Brackets(named(address))));
    }

    fn store_conditional(emitter: &mut Emitter<Self>, value: Register, address: Register, ty: Type, order: Order) {
        let mnemonics = if order == Order::Relaxed { [ScW, ScD] } else { [ScWAqrl, ScDAqrl] };
        emitter
            .write(mnemonics[usize::from(ty == Type::I64)], (named(SCRATCH), named(value), Brackets(named(address))));
    }

    fn transfer(emitter: &mut Emitter<Self>, callee: Callee<Symbol>, register: Register, is_tail: bool) {
        match callee {
            Callee::Symbol(symbol, reach) => {
                let modifier = if reach == Reach::Direct { Modifier::None } else { Modifier::Plt };
                emitter.write(if is_tail { Tail } else { Call }, modified(symbol, modifier));
            }
            _ => emitter.write(if is_tail { Jr } else { Jalr }, named(register)),
        }
    }

    fn table_entry(emitter: &mut Emitter<Self>, target: Register, table: Symbol, index: Register) {
        let (target, index, start) = (named(target), named(index), named(SCRATCH));
        emitter.write(Lla, (start, table));
        if emitter.function.traits.cpu.includes(Cpu::ZBA) {
            emitter.write(Sh2add, (target, index, start));
        } else {
            emitter.write(Slli, (target, index, 2));
            emitter.write(Add, (target, target, start));
        }
        emitter.write(Lw, (target, 0, Brackets(target)));
        emitter.write(Add, (target, target, start));
    }

    fn jump(emitter: &mut Emitter<Self>, target: Symbol) {
        match emitter.code.extra.most_bytes < JUMP_REACH {
            true => emitter.write(J, target),
            false => emitter.write(Jump, (target, named(SCRATCH))),
        }
    }

    fn branch(emitter: &mut Emitter<Self>, Branch { test, registers }: Branch<Condition>, target: Symbol) {
        Self::branch_if(emitter, test, registers, target);
    }

    fn branch_if(emitter: &mut Emitter<Self>, condition: Condition, [left, right]: [Register; 2], target: Symbol) {
        let mnemonic = match condition {
            Condition::Equal => Beq,
            Condition::NotEqual => Bne,
            Condition::Less => Blt,
            Condition::GreaterOrEqual => Bge,
            Condition::Greater => Bgt,
            Condition::LessOrEqual => Ble,
            Condition::Below => Bltu,
            Condition::AboveOrEqual => Bgeu,
            Condition::Above => Bgtu,
            Condition::BelowOrEqual => Bleu,
            _ => unreachable!("floats are compared beforehand"),
        };
        emitter.write(mnemonic, (named(left), named(right), target));
    }

    fn return_to_caller(emitter: &mut Emitter<Self>) {
        emitter.write(Ret, ());
    }

    fn trap(emitter: &mut Emitter<Self>) {
        emitter.write(Ebreak, ());
    }
}
