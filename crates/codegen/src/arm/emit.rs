//! The instructions behind each of the shared operations.

use super::draft::{self, Draft, Literal};
use super::{Arm, Own, is_addable, is_encodable, is_thumb};
use crate::emit::Emitter;
use crate::load_store::arm_family::{acquires, by_size, flag_condition, releases};
use crate::load_store::branch::Branch;
use crate::load_store::operation::{Access, Callee, Mode};
use crate::load_store::{Emission, LoadStore};
use crate::register::Register;
use crate::unit::{Contents, Unit};
use asm::stream::{Directive, MachineDirective};
use base::Result;
use ir::{Binary, Condition, Function, Order, Reach, Type};
use isa::arm::Mnemonic::*;
use isa::arm::{self, PC};
use isa::risc::{self, Brackets, Instruction, Word, WriteBack};
use isa::{Modifier, Symbol, Value};
use target::{CodeModel, Cpu, TlsModel};

const SCRATCH: Register = Arm::SCRATCH;

/// What the linker and the loader are told of the code: its floats are IEEE's and travel in VFP registers, its
/// stack is aligned to eight bytes, and it makes unaligned accesses.
const ATTRIBUTES: [(u32, u32); 7] = [(28, 1), (20, 1), (21, 1), (23, 3), (24, 1), (25, 1), (34, 1)];
const TAG_WCHAR_SIZE: u32 = 18;
/// 1 if enums are as small as their values allow, 2 if they have four bytes.
const TAG_ENUM_SIZE: u32 = 26;

pub(super) fn r(register: Register) -> risc::Register {
    Arm::named(register, Type::I32)
}

fn upper_half(register: Register) -> risc::Register {
    arm::s(Arm::named(register, Type::F32).number as u8 + 1)
}

fn modified(symbol: Symbol, modifier: Modifier) -> Value {
    Value { modifier, ..Value::symbol(symbol) }
}

fn tell(unit: &mut Unit, directive: MachineDirective) {
    unit.directive(Directive::Machine(directive));
}

impl Emitter<'_, '_, Arm> {
    fn draft(&mut self) -> &mut Draft {
        self.unit.draft.as_mut().expect("a function has one from its start to its end")
    }

    fn write_when(&mut self, condition: risc::Condition, mnemonic: arm::Mnemonic, operands: impl risc::Operands) {
        self.unit.risc(&Instruction::new(mnemonic, operands).when(condition));
    }

    /// Sets the register to an address, from its distance. The pc reads two instructions ahead.
    fn locate(&mut self, register: Register, value: Value) {
        let (here, ahead) = (self.unit.stream.temporary(), if is_thumb(self.function) { 4 } else { 8 });
        self.draft().load(r(register), Literal::Word(value.plus(-ahead), Some(here)));
        self.unit.directive(Directive::Label(here));
        self.write(Add, (r(register), (!is_thumb(self.function)).then_some(r(register)), PC));
    }

    fn load_from_table(&mut self, register: Register, entry: Value) {
        self.locate(register, entry);
        self.write(Ldr, (r(register), Brackets(r(register))));
    }

    fn barrier(&mut self, is_needed: bool) {
        if is_needed {
            self.write(Dmb, Word::Ish);
        }
    }

    /// A32 takes only an even register and the next.
    fn pair(&mut self, access: &Access<Arm>, [first, second]: [Register; 2], mut base: Register) {
        let (mut offset, single) = (access.offset, if access.mnemonic == Ldrd { Ldr } else { Str });
        if !(-252..4092).contains(&offset) {
            Arm::add(self, SCRATCH, std::mem::replace(&mut base, SCRATCH), std::mem::take(&mut offset).into());
        }
        let are_neighbours = first.0.is_multiple_of(2) && second.0 == first.0 + 1;
        if if is_thumb(self.function) { offset < 1024 } else { offset < 256 && are_neighbours } {
            return self.write(access.mnemonic, (r(first), r(second), Brackets((r(base), offset))));
        }
        let mut words = [(first, offset), (second, offset + 4)];
        words.sort_by_key(|&(data, _)| data == base);
        words.into_iter().for_each(|(data, offset)| self.write(single, (r(data), Brackets((r(base), offset)))));
    }

    fn exchange_pair(&mut self, address: Register, compares: bool, order: Order) {
        let ([r0, r1, r2, r3, r4, r5], done) = ([0, 1, 2, 3, 4, 5].map(arm::r), self.unit.stream.temporary());
        Arm::start_linked(self, order);
        let again = self.unit.label_here();
        self.write(Ldrexd, (r0, r1, Brackets(r(address))));
        if compares {
            self.write(Cmp, (r0, r4));
            self.write_when(risc::Condition::Eq, Cmp, (r1, r5));
            self.write_when(risc::Condition::Ne, B, done);
        }
        self.write(Strexd, (r(SCRATCH), r2, r3, Brackets(r(address))));
        Arm::branch_if(self, Condition::NotEqual, [SCRATCH, Register::NONE], again);
        self.unit.directive(Directive::Label(done));
        Arm::finish_linked(self, order);
    }
}

impl Emission<Self> for Arm {
    const FUNCTION_ALIGN: [u32; 2] = [4, 4];
    /// Thumb's reach, less room for the literals and tables among the code.
    const BRANCH_REACH: u32 = 3 << 18;
    const HAS_EH_FRAME: bool = false;

    fn begin_unit(unit: &mut Unit) {
        tell(unit, MachineDirective::Architecture(&unit.options.architecture));
        tell(unit, MachineDirective::FloatUnit(&unit.options.float_unit));
        let enums = (TAG_ENUM_SIZE, if unit.options.short_enums { 1 } else { 2 });
        let wchar = (TAG_WCHAR_SIZE, if unit.options.short_wchar { 2 } else { 4 });
        for (tag, value) in ATTRIBUTES.into_iter().chain([enums, wchar]) {
            tell(unit, MachineDirective::Attribute { tag, value });
        }
        if unit.options.debug.is_some() {
            tell(unit, MachineDirective::DebugFramesOnly);
        }
    }

    fn announce(unit: &mut Unit, function: &Function) -> Result<()> {
        unit.enter_for(&function.definition, Contents::Code)?;
        if function.traits.cpu.includes(Cpu::DIVIDE) && unit.options.architecture.starts_with("armv7-a") {
            tell(unit, MachineDirective::Architecture("armv7ve"));
        }
        tell(unit, if is_thumb(function) { MachineDirective::Thumb } else { MachineDirective::Arm });
        is_thumb(function).then(|| tell(unit, MachineDirective::ThumbFunction));
        Ok(())
    }

    fn begin_function(emitter: &mut Emitter<Self>, _: Cpu) {
        emitter.begin_unwind_entry();
        emitter.unit.draft = Some(Box::default());
    }

    fn end_function(emitter: &mut Emitter<Self>) {
        if let Some(draft) = emitter.unit.draft.take() {
            draft::finish(*draft, emitter.function, emitter.unit);
        }
        emitter.end_unwind_entry();
    }

    fn own(emitter: &mut Emitter<Self>, own: Own, [first, second, ..]: [Register; 4]) {
        match own {
            Own::Switch(block) => {
                let targets = emitter.table_targets(block);
                emitter.draft().switch(r(first), targets);
            }
            Own::FromUpper => emitter.write(VmovF32, (Self::named(first, Type::F32), upper_half(second))),
            Own::ToUpper => emitter.write(VmovF32, (upper_half(first), Self::named(second, Type::F32))),
            Own::ExchangePair { compares, order } => emitter.exchange_pair(first, compares, order),
        }
    }

    fn copy(emitter: &mut Emitter<Self>, to: Register, from: Register, ty: Type) {
        emitter.write(
            if ty.is_integer() { Mov } else { VmovF64 },
            (Self::named(to, Type::F64), Self::named(from, Type::F64)),
        );
    }

    fn cross(emitter: &mut Emitter<Self>, to: Register, from: Register, _: Type) {
        emitter.write(Vmov, (Self::named(to, Type::F32), Self::named(from, Type::F32)));
    }

    fn number(emitter: &mut Emitter<Self>, register: Register, number: i64) {
        let bits = number as u32;
        if is_encodable(emitter.function, number) {
            return emitter.write(Mov, (r(register), bits));
        } else if is_encodable(emitter.function, !number) {
            return emitter.write(Mvn, (r(register), !bits));
        }
        emitter.write(Movw, (r(register), bits & 0xffff));
        if bits > 0xffff {
            emitter.write(Movt, (r(register), bits >> 16));
        }
    }

    fn float(emitter: &mut Emitter<Self>, register: Register, ty: Type, bits: u128) -> bool {
        let (mnemonic, number, literal) = match ty {
            Type::F32 => (VmovF32, f32::from_bits(bits as u32).into(), Literal::Word(Value::number(bits as i64), None)),
            _ => (VmovF64, f64::from_bits(bits as u64), Literal::Double(bits as u64)),
        };
        match arm::is_float_immediate(number) {
            true => emitter.write(mnemonic, (Self::named(register, ty), number)),
            false => emitter.draft().load(Self::named(register, ty), literal),
        }
        true
    }

    /// Thumb can set the stack pointer from another register only by a plain move.
    fn add(emitter: &mut Emitter<Self>, to: Register, mut from: Register, number: i64) {
        if to == Self::STACK_POINTER && from != to && number != 0 {
            Self::add(emitter, SCRATCH, from, number);
            return emitter.write(Mov, (r(to), r(SCRATCH)));
        } else if number == 0 && to != from {
            return emitter.write(Mov, (r(to), r(from)));
        }
        let (mnemonic, mut rest) = (if number < 0 { Sub } else { Add }, number.abs());
        while rest != 0 {
            let part = Self::first_part(emitter.function, rest);
            emitter.write(mnemonic, (r(to), r(std::mem::replace(&mut from, to)), part));
            rest -= part;
        }
    }

    /// A large number is added eight bits at a time.
    fn first_part(function: &Function, magnitude: i64) -> i64 {
        let is_whole = magnitude == 0 || is_addable(function, magnitude) && magnitude < 1 << 24;
        if is_whole { magnitude } else { magnitude & 0xff << (magnitude.trailing_zeros() & !1) }
    }

    fn combine(emitter: &mut Emitter<Self>, operator: Binary, [to, left, right]: [Register; 3]) {
        emitter.write(if operator == Binary::Add { Add } else { Sub }, (r(to), r(left), r(right)));
    }

    /// `movw` and `movt` hold their relocations' addends, and so only small ones.
    fn symbol_address(emitter: &mut Emitter<Self>, register: Register, symbol: Value, reach: Reach) {
        match (emitter.unit.options.code_model, reach) {
            (CodeModel::Fixed, _) if i16::try_from(symbol.addend).is_err() => {
                emitter.draft().load(r(register), Literal::Word(symbol, None))
            }
            (CodeModel::Fixed, _) => {
                emitter.write(Movw, (r(register), Value { modifier: Modifier::Low, ..symbol }));
                emitter.write(Movt, (r(register), Value { modifier: Modifier::High, ..symbol }));
            }
            (_, Reach::Direct) => emitter.locate(register, symbol),
            (_, Reach::Indirect) => emitter.load_from_table(register, Value { modifier: Modifier::GotPcRel, ..symbol }),
        }
    }

    fn access(emitter: &mut Emitter<Self>, access: &Access<Self>, [first, second, base, index]: [Register; 4]) {
        let (&Access { mnemonic, ty, offset, .. }, data) = (access, Self::named(first, access.ty));
        match access.mode {
            // A32's signed load has a shorter reach than other loads of a byte.
            Mode::Offset if mnemonic == Ldrsb && offset.abs() > 255 && !is_thumb(emitter.function) => {
                Self::access(emitter, &Access { mnemonic: Ldrb, ty, ..*access }, [first, second, base, index]);
                emitter.write(Sxtb, (data, data));
            }
            Mode::Offset => emitter.write(mnemonic, (data, Brackets((r(base), (offset != 0).then_some(offset))))),
            Mode::Indexed(_, word, shift) => emitter.write(
                mnemonic,
                (data, Brackets((r(base), r(index), (shift > 0).then_some((word, i32::from(shift)))))),
            ),
            Mode::Before => emitter.write(mnemonic, (data, Brackets((r(base), offset)), WriteBack)),
            Mode::After => emitter.write(mnemonic, (data, Brackets(r(base)), offset)),
            Mode::Pair => emitter.pair(access, [first, second], base),
        }
    }

    fn thread_local(emitter: &mut Emitter<Self>, register: Register, symbol: Symbol, model: TlsModel) {
        match model {
            TlsModel::LocalExec => {
                emitter.draft().load(r(register), Literal::Word(modified(symbol, Modifier::TpOff), None))
            }
            TlsModel::InitialExec => emitter.load_from_table(register, modified(symbol, Modifier::GotTpOff)),
            TlsModel::GlobalDynamic | TlsModel::LocalDynamic => {
                emitter.locate(register, modified(symbol, Modifier::TlsGd));
                let routine = emitter.support_function("__tls_get_addr");
                return Self::transfer(emitter, routine, Register::NONE, false);
            }
        }
        Self::thread_pointer(emitter, SCRATCH);
        emitter.write(Add, (r(register), r(register), r(SCRATCH)));
    }

    fn thread_pointer(emitter: &mut Emitter<Self>, register: Register) {
        emitter.write(Mrc, (arm::p(15), 0, r(register), arm::c(13), arm::c(0), 3));
    }

    fn start_linked(emitter: &mut Emitter<Self>, order: Order) {
        emitter.barrier(releases(order));
    }

    fn load_linked(emitter: &mut Emitter<Self>, to: Register, address: Register, ty: Type, _: Order) {
        emitter.write(by_size(ty, [Ldrexb, Ldrexh, Ldrex]), (r(to), Brackets(r(address))));
    }

    fn store_conditional(emitter: &mut Emitter<Self>, value: Register, address: Register, ty: Type, _: Order) {
        emitter.write(by_size(ty, [Strexb, Strexh, Strex]), (r(SCRATCH), r(value), Brackets(r(address))));
    }

    fn finish_linked(emitter: &mut Emitter<Self>, order: Order) {
        emitter.barrier(acquires(order));
    }

    /// The linker makes a call change instruction sets, if its target is in the other.
    fn transfer(emitter: &mut Emitter<Self>, callee: Callee<Symbol>, register: Register, is_tail: bool) {
        match callee {
            Callee::Symbol(symbol, _) => emitter.write(if is_tail { B } else { Bl }, symbol),
            _ => emitter.write(if is_tail { Bx } else { Blx }, r(register)),
        }
    }

    /// Unlike a function's address, a label's does not say which instruction set it is in.
    fn jump_through(emitter: &mut Emitter<Self>, register: Register) {
        emitter.write(Mov, (PC, r(register)));
    }

    fn table_entry(emitter: &mut Emitter<Self>, target: Register, table: Symbol, index: Register) {
        Self::symbol_address(emitter, SCRATCH, Value::symbol(table), Reach::Direct);
        emitter.write(Ldr, (r(target), Brackets((r(SCRATCH), r(index), Word::Lsl, 2))));
        emitter.write(Add, (r(target), r(target), r(SCRATCH)));
    }

    fn jump(emitter: &mut Emitter<Self>, target: Symbol) {
        emitter.write(B, target);
    }

    fn branch(emitter: &mut Emitter<Self>, branch: Branch<risc::Condition>, target: Symbol) {
        emitter.write_when(branch.test, B, target);
    }

    fn branch_if(emitter: &mut Emitter<Self>, condition: Condition, [left, right]: [Register; 2], target: Symbol) {
        if right == Register::NONE {
            emitter.write(Cmp, (r(left), 0))
        } else {
            emitter.write(Cmp, (r(left), r(right)))
        }
        emitter.write_when(flag_condition(condition), B, target);
    }

    fn return_to_caller(emitter: &mut Emitter<Self>) {
        emitter.write(Bx, arm::LR);
    }

    fn trap(emitter: &mut Emitter<Self>) {
        emitter.write(Udf, 255);
    }
}
