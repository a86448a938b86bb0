//! The instructions behind each of the shared operations.

use super::{Aarch64, Test};
use crate::emit::Emitter;
use crate::load_store::arm_family::{acquires, by_size, flag_condition, releases};
use crate::load_store::branch::Branch;
use crate::load_store::operation::{Access, Callee, Mode, Part, Plain};
use crate::load_store::{Emission, LoadStore};
use crate::register::Register;
use crate::unit::Unit;
use asm::stream::{Directive, MachineDirective};
use ir::{Binary, Condition, Function, Order, Reach, Type};
use isa::aarch64::Mnemonic::*;
use isa::aarch64::{is_float_immediate, is_move_immediate};
use isa::risc::{self, Brackets, Kind, Word, WriteBack};
use isa::{Modifier, Symbol, Value};
use target::{Cpu, TlsModel};

const SCRATCH: Register = Aarch64::SCRATCH;
/// How many bytes away the target of `tbz` may be.
const BIT_TEST_REACH: u32 = 1 << 15;

pub(super) fn x(register: Register) -> risc::Register {
    Aarch64::named(register, Type::I64)
}

fn w(register: Register) -> risc::Register {
    Aarch64::named(register, Type::I32)
}

fn arranged(register: Register, kind: Kind) -> risc::Register {
    risc::Register { kind, ..x(register) }
}

fn modified(value: Value, modifier: Modifier) -> Value {
    Value { modifier, ..value }
}

impl Emitter<'_, '_, Aarch64> {
    fn branch_on(&mut self, condition: Condition, target: Symbol) {
        self.unit.stream.risc(&risc::Instruction::new(B, target).when(flag_condition(condition)));
    }

    /// A word of the GOT takes the address of its page, and then a load.
    fn load_from_table(&mut self, register: Register, symbol: Value, [page, low]: [Modifier; 2]) {
        self.write(Adrp, (x(register), modified(symbol, page)));
        self.write(Ldr, (x(register), Brackets((x(register), modified(symbol, low)))));
    }

    /// A vector whose bytes are all alike, or are each all zeros or all ones; or whose lanes each hold a small number.
    fn simple_vector(&mut self, register: Register, bits: u128) -> bool {
        let repeats = |width: u32| bits.rotate_left(width) == bits;
        match bits as u64 {
            low if repeats(64) && low.to_le_bytes().iter().all(|byte| matches!(byte, 0 | 0xff)) => {
                self.write(Movi, (arranged(register, Kind::V2d), low as i64))
            }
            low if repeats(8) => self.write(Movi, (arranged(register, Kind::V16b), low as i64 & 0xff)),
            low if repeats(16) && low & 0xff00 == 0 => {
                self.write(Movi, (arranged(register, Kind::V8h), low as i64 & 0xff))
            }
            low if repeats(32) && low as u32 <= 0xff => {
                self.write(Movi, (arranged(register, Kind::V4s), low as i64 & 0xff))
            }
            _ => return false,
        }
        true
    }
}

impl Emission<Self> for Aarch64 {
    const FUNCTION_ALIGN: [u32; 2] = [4, 16];
    const BRANCH_REACH: u32 = 1 << 20;

    fn begin_unit(unit: &mut Unit) {
        if let Some(name) = &unit.options.processor {
            let directive = if name.starts_with("armv") { ".arch" } else { ".cpu" };
            unit.inline_assembly(format!("{directive} {name}").as_bytes(), &Default::default());
        }
    }

    fn begin_function(emitter: &mut Emitter<Self>, cpu: Cpu) {
        for name in cpu.features(&target::AARCH64).map(|feature| feature.name).filter(|&name| name != "simd") {
            emitter.unit.inline_assembly(format!(".arch_extension {name}").as_bytes(), &Default::default());
        }
    }

    /// Early Cortex-A53s can get a 64-bit multiply-add wrong if it directly follows a load or a store (erratum 835769).
    #[inline]
    fn precede(emitter: &mut Emitter<Self>, plain: &Plain) {
        let accumulates =
            || [Madd, Msub, Smaddl, Smsubl, Umaddl, Umsubl].iter().any(|&known| plain.mnemonic == known.into());
        if emitter.unit.follows_access && plain.parts[0] == Part::Register(Type::I64) && accumulates() {
            emitter.write(Nop, ());
        }
    }

    fn copy(emitter: &mut Emitter<Self>, to: Register, from: Register, ty: Type) {
        match ty {
            Type::I64 => emitter.write(Mov, (x(to), x(from))),
            _ => emitter.write(Mov, (arranged(to, Kind::V16b), arranged(from, Kind::V16b))),
        }
    }

    fn cross(emitter: &mut Emitter<Self>, to: Register, from: Register, ty: Type) {
        let source = if ty.is_integer() { Type::vector(ty.size()) } else { Type::integer(ty.size()) };
        emitter.write(Fmov, (Self::named(to, ty), Self::named(from, source)));
    }

    /// Starts with all zeros or all ones, whichever leaves fewer of the four 16-bit parts to fill in.
    fn number(emitter: &mut Emitter<Self>, register: Register, number: i64) {
        if u32::try_from(number).is_ok() && is_move_immediate(number, 32) {
            return emitter.write(Mov, (w(register), number));
        } else if is_move_immediate(number, 64) {
            return emitter.write(Mov, (x(register), number));
        }
        let parts = [0, 16, 32, 48].map(|shift| (number >> shift & 0xffff, shift));
        let count = |filler| parts.iter().filter(|(part, _)| *part == filler).count();
        let filler = if count(0xffff) > count(0) { 0xffff } else { 0 };
        let mut first = Some(if filler == 0 { Movz } else { Movn });
        for (part, shift) in parts.into_iter().filter(|&(part, _)| part != filler) {
            let (mnemonic, part) = first.take().map_or((Movk, part), |mnemonic| (mnemonic, part ^ filler));
            emitter.write(mnemonic, (x(register), part, Word::Lsl, shift));
        }
    }

    fn float(emitter: &mut Emitter<Self>, register: Register, ty: Type, bits: u128) -> bool {
        let number = if ty == Type::F32 { f32::from_bits(bits as u32).into() } else { f64::from_bits(bits as u64) };
        if ty == Type::V128 || bits == 0 {
            return emitter.simple_vector(register, bits);
        } else if is_float_immediate(number) {
            emitter.write(Fmov, (Self::named(register, ty), number));
        } else if is_move_immediate(bits as i64, 64) {
            Self::number(emitter, SCRATCH, bits as i64);
            Self::cross(emitter, register, SCRATCH, ty);
        } else {
            return false;
        }
        true
    }

    fn add(emitter: &mut Emitter<Self>, to: Register, mut from: Register, number: i64) {
        let (mnemonic, magnitude) = (if number < 0 { Sub } else { Add }, number.abs());
        if magnitude >= 1 << 24 {
            Self::number(emitter, SCRATCH, magnitude);
            return emitter.write(mnemonic, (x(to), x(from), x(SCRATCH)));
        } else if number == 0 && to != from {
            return emitter.write(Mov, (x(to), x(from)));
        }
        let first = Self::first_part(emitter.function, magnitude);
        for part in [first, magnitude - first].into_iter().filter(|&part| part != 0) {
            emitter.write(mnemonic, (x(to), x(std::mem::replace(&mut from, to)), part));
        }
    }

    /// An immediate has twelve bits, which may be shifted by twelve more.
    fn first_part(_: &Function, magnitude: i64) -> i64 {
        if (1 << 12..1 << 24).contains(&magnitude) { magnitude & !0xfff } else { magnitude }
    }

    fn combine(emitter: &mut Emitter<Self>, operator: Binary, [to, left, right]: [Register; 3]) {
        emitter.write(if operator == Binary::Add { Add } else { Sub }, (x(to), x(left), x(right)));
    }

    fn symbol_address(emitter: &mut Emitter<Self>, register: Register, symbol: Value, reach: Reach) {
        if reach == Reach::Indirect {
            return emitter.load_from_table(register, symbol, [Modifier::Got, Modifier::GotLow]);
        }
        emitter.write(Adrp, (x(register), symbol));
        emitter.write(Add, (x(register), x(register), modified(symbol, Modifier::Low)));
    }

    fn access(emitter: &mut Emitter<Self>, access: &Access<Self>, [first, second, base, index]: [Register; 4]) {
        let &Access { mnemonic, ty, named_as, offset, .. } = access;
        let data = Self::named(first, named_as);
        match access.mode {
            Mode::Offset => emitter.write(mnemonic, (data, Brackets((x(base), (offset != 0).then_some(offset))))),
            Mode::Indexed(index_type, word, shift) => {
                let scaling =
                    (word != Word::Lsl || shift > 0).then_some((word, (shift > 0).then_some(i32::from(shift))));
                emitter.write(mnemonic, (data, Brackets((x(base), Self::named(index, index_type), scaling))));
            }
            Mode::Before => emitter.write(mnemonic, (data, Brackets((x(base), offset)), WriteBack)),
            Mode::After => emitter.write(mnemonic, (data, Brackets(x(base)), offset)),
            Mode::Pair if super::is_in_reach_of_pair(ty, offset) => {
                emitter.write(mnemonic, (data, Self::named(second, named_as), Brackets((x(base), offset))))
            }
            Mode::Pair => {
                Self::add(emitter, SCRATCH, base, offset.into());
                Self::access(emitter, &Access { offset: 0, ..*access }, [first, second, SCRATCH, index]);
            }
        }
    }

    /// A load or store scales its offset, so it can hold the low bits only of an aligned address.
    fn access_symbol(emitter: &mut Emitter<Self>, access: &Access<Self>, data: Register, symbol: Value, align: u32) {
        let low = (align >= access.ty.size()).then_some(modified(symbol, Modifier::Low));
        match low {
            Some(_) => emitter.write(Adrp, (x(SCRATCH), symbol)),
            None => Self::symbol_address(emitter, SCRATCH, symbol, Reach::Direct),
        }
        emitter.write(access.mnemonic, (Self::named(data, access.named_as), Brackets((x(SCRATCH), low))));
    }

    /// The linker recognizes the call through a descriptor by its exact form, and may replace it with something quicker.
    fn thread_local(emitter: &mut Emitter<Self>, register: Register, symbol: Symbol, model: TlsModel) {
        let (result, value) = (x(register), Value::symbol(symbol));
        match model {
            TlsModel::LocalExec => {
                Self::thread_pointer(emitter, register);
                emitter.write(Add, (result, result, modified(value, Modifier::TpOffHigh), Word::Lsl, 12));
                return emitter.write(Add, (result, result, modified(value, Modifier::TpOffLow)));
            }
            TlsModel::InitialExec => {
                emitter.load_from_table(register, value, [Modifier::GotTpOff, Modifier::GotTpOffLow])
            }
            TlsModel::GlobalDynamic | TlsModel::LocalDynamic => {
                let low = modified(value, Modifier::TlsDescLow);
                emitter.write(Adrp, (result, modified(value, Modifier::TlsDesc)));
                emitter.write(Ldr, (x(SCRATCH), Brackets((result, low))));
                emitter.write(Add, (result, result, low));
                emitter.unit.directive(Directive::Machine(MachineDirective::DescriptorCall(symbol)));
                emitter.write(Blr, x(SCRATCH));
            }
        }
        Self::thread_pointer(emitter, SCRATCH);
        emitter.write(Add, (result, result, x(SCRATCH)));
    }

    fn thread_pointer(emitter: &mut Emitter<Self>, register: Register) {
        emitter.write(Mrs, (x(register), Word::TpidrEl0));
    }

    fn load_linked(emitter: &mut Emitter<Self>, to: Register, address: Register, ty: Type, order: Order) {
        let mnemonics = if acquires(order) { [Ldaxrb, Ldaxrh, Ldaxr] } else { [Ldxrb, Ldxrh, Ldxr] };
        emitter.write(by_size(ty, mnemonics), (Self::named(to, ty), Brackets(x(address))));
    }

    fn store_conditional(emitter: &mut Emitter<Self>, value: Register, address: Register, ty: Type, order: Order) {
        let mnemonics = if releases(order) { [Stlxrb, Stlxrh, Stlxr] } else { [Stxrb, Stxrh, Stxr] };
        emitter.write(by_size(ty, mnemonics), (w(SCRATCH), Self::named(value, ty), Brackets(x(address))));
    }

    /// The `__sync` builtins are full barriers, and a later access could otherwise get in before the store.
    fn finish_linked(emitter: &mut Emitter<Self>, order: Order) {
        if order == Order::Sequential {
            emitter.write(Dmb, Word::Ish);
        }
    }

    fn transfer(emitter: &mut Emitter<Self>, callee: Callee<Symbol>, register: Register, is_tail: bool) {
        match callee {
            Callee::Symbol(symbol, _) => emitter.write(if is_tail { B } else { Bl }, symbol),
            _ => emitter.write(if is_tail { Br } else { Blr }, x(register)),
        }
    }

    fn table_entry(emitter: &mut Emitter<Self>, target: Register, table: Symbol, index: Register) {
        Self::symbol_address(emitter, SCRATCH, Value::symbol(table), Reach::Direct);
        emitter.write(Ldrsw, (x(target), Brackets((x(SCRATCH), x(index), Word::Lsl, 2))));
        emitter.write(Add, (x(target), x(target), x(SCRATCH)));
    }

    fn jump(emitter: &mut Emitter<Self>, target: Symbol) {
        emitter.write(B, target);
    }

    fn branch(emitter: &mut Emitter<Self>, Branch { test, registers: [tested, _] }: Branch<Test>, target: Symbol) {
        match test {
            Test::Flags(condition) => emitter.branch_on(condition, target),
            Test::Zero { ty, is_zero } => {
                emitter.write(if is_zero { Cbz } else { Cbnz }, (Self::named(tested, ty), target))
            }
            Test::Bit { bit, is_zero } if emitter.code.extra.most_bytes < BIT_TEST_REACH => {
                let tested = if bit < 32 { w(tested) } else { x(tested) };
                emitter.write(if is_zero { Tbz } else { Tbnz }, (tested, i32::from(bit), target));
            }
            Test::Bit { bit, is_zero } => {
                emitter.write(Tst, (x(tested), 1i64 << bit));
                emitter.branch_on(if is_zero { Condition::Equal } else { Condition::NotEqual }, target);
            }
        }
    }

    fn branch_if(emitter: &mut Emitter<Self>, condition: Condition, [left, right]: [Register; 2], target: Symbol) {
        if (condition, right) == (Condition::NotEqual, Register::NONE) {
            return emitter.write(Cbnz, (x(left), target));
        }
        emitter.write(Cmp, (x(left), x(right)));
        emitter.branch_on(condition, target);
    }

    fn return_to_caller(emitter: &mut Emitter<Self>) {
        emitter.write(Ret, ());
    }

    fn trap(emitter: &mut Emitter<Self>) {
        emitter.write(Brk, 1000);
    }
}
