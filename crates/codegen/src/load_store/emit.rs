//! From allocated instructions to the assembler's.

use super::LoadStore;
use super::branch::Branch;
use super::extension::{extended_number, is_signed_by_nature};
use super::operation::{Access, Address, Anchor, Callee, Mode, Operation, Part, Plain};
use crate::code::{Action, Instruction};
use crate::emit::{CallSite, Emitter};
use crate::register::Register;
use asm::stream::Directive;
use base::Result;
use ir::{AtomicOperator, Binary, CallTraits, Condition, Op, Order, Reach, Type};
use isa::risc::{self, Brackets, Lane, Operands};
use isa::{Symbol, Value};
use target::CodeModel;

const NONE: Register = Register::NONE;

impl<M: LoadStore> Emitter<'_, '_, M> {
    #[inline]
    pub fn write(&mut self, mnemonic: M::Mnemonic, operands: impl Operands) {
        self.unit.risc(&risc::Instruction::new(mnemonic, operands));
    }

    #[inline]
    pub(super) fn instruction(&mut self, instruction: &Instruction<Operation<M>>) -> Result<()> {
        let [first, second, ..] = instruction.registers;
        // An integer is saved as a whole register, whatever its type.
        let whole = |ty: Type| if ty.is_integer() { M::WORD } else { ty };
        match instruction.action {
            Action::Machine(Operation::Assembly(index)) => return self.assembly(index),
            Action::Machine(ref operation) => self.operation(operation, instruction.registers),
            Action::Copy(ty) => M::copy(self, first, second, whole(ty)),
            Action::Materialize { value, .. } => self.materialize(first, value),
            Action::Spill(slot, ty) => self.store(second, Address::at(Anchor::Slot(slot), 0), whole(ty)),
            Action::Reload(slot, ty) => self.load(first, Address::at(Anchor::Slot(slot), 0), whole(ty)),
            Action::Marker => {}
        }
        Ok(())
    }

    #[inline]
    fn operation(&mut self, operation: &Operation<M>, registers: [Register; 4]) {
        let [first, second, third, fourth] = registers;
        match *operation {
            Operation::Plain(ref plain) => self.plain(plain, registers),
            Operation::Access(access) => self.access(access, registers),
            Operation::AddressOf(anchor, offset) => {
                self.take_address(first, Address { base: third, ..Address::at(anchor, offset) })
            }
            Operation::Number(number) => M::number(self, first, number),
            Operation::CopyUnless(test) => self.unless(Branch { test, registers: [third, fourth] }, |emitter| {
                M::copy(emitter, first, second, M::WORD)
            }),
            Operation::Call(callee, traits) => self.call(callee, first, traits),
            Operation::Jump => M::jump_through(self, first),
            Operation::Own(own) => M::own(self, own, registers),
            Operation::TableEntry(block) => {
                let table = self.jump_table(block);
                M::table_entry(self, first, table, second);
            }
            Operation::ThreadLocal(symbol, model) => {
                let symbol = self.unit.symbol(symbol);
                M::thread_local(self, if first == NONE { M::RESULT } else { first }, symbol, model);
            }
            Operation::ThreadPointer => M::thread_pointer(self, first),
            Operation::Linked(operator, ty, order) => self.linked(operator, ty, order, registers),
            Operation::GrowStack => self.grow_stack_by(first),
            Operation::Cross(ty) => M::cross(self, first, second, ty),
            Operation::Trap => M::trap(self),
            Operation::Test | Operation::Assembly(_) => unreachable!("both have been dealt with"),
        }
    }

    fn plain(&mut self, plain: &Plain, registers: [Register; 4]) {
        M::precede(self, plain);
        let (mut output, mut registers) = (risc::Instruction::new(plain.mnemonic, ()), registers.into_iter());
        let mut next = |ty| M::named(registers.next().unwrap_or(NONE), ty);
        for part in plain.parts {
            output = match part {
                Part::None => continue,
                Part::Register(ty) => output.with(next(ty)),
                Part::Arranged(kind) => output.with(risc::Register { kind, ..next(M::WIDEST) }),
                Part::Listed(kind) => output.with(risc::Run(risc::Register { kind, ..next(M::WIDEST) }, 1)),
                Part::Pointed => output.with(Brackets(next(M::WORD))),
                Part::Number => output.with(plain.number),
                Part::Small(number) => output.with(i64::from(number)),
                Part::Word(word) => output.with(word),
                Part::Condition(condition) => output.with(condition),
                Part::Lane(lane) => output.with(Lane(lane)),
                Part::When(condition) => output.when(condition),
            };
        }
        self.unit.risc(&output);
    }

    pub fn load(&mut self, register: Register, address: Address, ty: Type) {
        self.access(Access::load(ty, is_signed_by_nature::<M>(ty), address), [register, NONE, address.base, NONE]);
    }

    pub fn store(&mut self, register: Register, address: Address, ty: Type) {
        self.access(Access::store(ty, address), [register, NONE, address.base, NONE]);
    }

    /// What the instruction cannot hold of its offset is added to the base beforehand.
    fn access(&mut self, mut access: Access<M>, [data, second, base, index]: [Register; 4]) {
        if let Some((symbol, align)) = self.symbol_of(access.anchor) {
            let align = align.min(1 << access.offset.trailing_zeros().min(31));
            return M::access_symbol(self, &access, data, Value::symbol(symbol).plus(access.offset.into()), align);
        }
        let (mut base, offset) =
            self.in_frame(access.anchor).map_or((base, access.offset), |(base, start)| (base, start + access.offset));
        access.offset =
            if access.mode == Mode::Offset { M::near_part(self.function, access.ty, offset) } else { offset };
        if access.offset != offset {
            M::add(self, M::SCRATCH, std::mem::replace(&mut base, M::SCRATCH), (offset - access.offset).into());
        }
        M::access(self, &access, [data, second, base, index]);
    }

    /// The label that an anchor stands for, and its alignment.
    fn symbol_of(&mut self, anchor: Anchor) -> Option<(Symbol, u32)> {
        match anchor {
            Anchor::Symbol(symbol) => Some((self.unit.symbol(symbol), self.unit.known_align(symbol, self.function))),
            Anchor::Constant(value) => {
                let size = self.function.ty(value).size();
                Some((self.unit.constant([self.function.bits(value)[0], 0], size), size))
            }
            _ => None,
        }
    }

    fn take_address(&mut self, result: Register, address: Address) {
        if let Some((symbol, _)) = self.symbol_of(address.anchor) {
            return M::symbol_address(self, result, Value::symbol(symbol).plus(address.offset.into()), Reach::Direct);
        }
        let (base, start) = self.in_frame(address.anchor).unwrap_or((address.base, 0));
        M::add(self, result, base, i64::from(start) + i64::from(address.offset));
    }

    fn materialize(&mut self, register: Register, value: ir::Value) {
        let ty = self.function.ty(value);
        match self.function.op(value) {
            Op::Undefined => {}
            Op::Constant(number) if ty.is_integer() => {
                M::number(self, register, extended_number(ty, number, is_signed_by_nature::<M>(ty)))
            }
            Op::Slot(slot) => self.take_address(register, Address::at(Anchor::Slot(slot), 0)),
            Op::Address { symbol, reach: Reach::Direct, offset } => {
                self.take_address(register, Address::at(Anchor::Symbol(symbol), offset))
            }
            Op::Address { symbol, reach, offset } => {
                let symbol = Value::symbol(self.unit.symbol(symbol));
                M::symbol_address(self, register, symbol, reach);
                M::add(self, register, register, offset.into());
            }
            _ if M::float(self, register, ty, self.function.bits(value)[0]) => {}
            _ => self.load(register, Address::at(Anchor::Constant(value), 0), ty),
        }
    }

    /// The spare register holds what was loaded. An addition is made in it, and undone afterwards.
    fn linked(&mut self, operator: Option<AtomicOperator>, ty: Type, order: Order, registers: [Register; 4]) {
        let [old, address, operand, expected] = registers;
        M::start_linked(self, order);
        let (again, done) = (self.unit.label_here(), self.unit.stream.temporary());
        let adds = operator == Some(AtomicOperator::Add);
        M::load_linked(self, M::SPARE, address, ty, order);
        if operator.is_none() {
            M::branch_if(self, Condition::NotEqual, [M::SPARE, expected], done);
        } else if adds {
            M::combine(self, Binary::Add, [M::SPARE, M::SPARE, operand]);
        }
        M::store_conditional(self, if adds { M::SPARE } else { operand }, address, ty, order);
        M::branch_if(self, Condition::NotEqual, [M::SCRATCH, NONE], again);
        self.unit.directive(Directive::Label(done));
        M::finish_linked(self, order);
        if adds {
            M::combine(self, Binary::Subtract, [old, M::SPARE, operand])
        } else {
            M::copy(self, old, M::SPARE, M::WORD)
        }
    }

    /// How code reaches a function that the program has not declared.
    pub fn support_function(&mut self, name: &str) -> Callee<Symbol> {
        let reach = if self.unit.options.code_model == CodeModel::Fixed { Reach::Direct } else { Reach::Indirect };
        Callee::Symbol(self.unit.stream.symbol(name.as_bytes()), reach)
    }

    fn call(&mut self, callee: Callee<ir::Symbol>, mut register: Register, traits: CallTraits) {
        let mut callee = match callee {
            Callee::InRegister => Callee::InRegister,
            Callee::Symbol(symbol, reach) => Callee::Symbol(self.unit.symbol(symbol), reach),
            Callee::Named(name) => self.support_function(name),
        };
        if let (Callee::Symbol(symbol, reach @ Reach::Indirect), true) = (callee, self.unit.options.no_plt) {
            (callee, register) = (Callee::InRegister, M::TEMPORARY);
            M::symbol_address(self, register, Value::symbol(symbol), reach);
        }
        if traits.is_tail() {
            return self.leave(|emitter| M::transfer(emitter, callee, register, true));
        }
        let start = traits.catches().then(|| self.unit.label_here());
        M::transfer(self, callee, register, false);
        start.into_iter().for_each(|start| self.catch(start));
    }

    /// The unwinder restores the preserved registers before it lands, so an exception looks just like a return,
    /// except for what it leaves as the result.
    fn catch(&mut self, start: Symbol) {
        let (end, joined) = (self.unit.label_here(), self.unit.stream.temporary());
        M::number(self, M::TEMPORARY, 0);
        M::jump(self, joined);
        let landing = self.unit.label_here();
        M::copy(self, M::TEMPORARY, M::RESULT, M::WORD);
        self.unit.directive(Directive::Label(joined));
        self.call_sites.push(CallSite { start, end, landing });
    }
}
