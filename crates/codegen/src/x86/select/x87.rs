//! The x87, which computes `long double`, and without SSE2 the other floats too. Its registers form a
//! stack that calls must find empty, so values are kept in slots, and pass through that stack only to be
//! worked on.
//!
//! A result with one user stays on the stack for it, and so keeps the x87's whole precision from one
//! arithmetic operation to the next. Anything else is given the value rounded to its type.

use crate::machine::Machine;
use crate::register::Register;
use crate::select::Selector;
use crate::x86::X86;
use crate::x86::operation::Operand::{self, Immediate, Memory, Read, Stacked, Update, Write};
use crate::x86::operation::{Address, Anchor};
use ir::{Binary, Op, Type, Unary, Value};
use isa::x86::Mnemonic::{self, *};
use smallvec::SmallVec;

/// How deep into an expression to look for a running sum.
const MAX_SUMMANDS: u8 = 4;

/// What may be done on the stack on the way to a value.
#[derive(Clone, Copy)]
struct Chain {
    /// Each operation takes one, and each result that waits for another takes [`Chain::WAITING`].
    budget: u8,
    is_exact: bool,
}

impl Chain {
    const EXACT: Chain = Chain { budget: 16, is_exact: true };
    const WAITING: u8 = 4;
    /// How many more values fit on the stack under a chain.
    const ROOM_BELOW: usize = 2;

    fn less(self, cost: u8) -> Chain {
        Chain { budget: self.budget.saturating_sub(cost), ..self }
    }
}

impl<const BITS: u32> Selector<'_, X86<BITS>> {
    #[inline]
    pub(super) fn is_stacked(&self, ty: Type) -> bool {
        X86::<BITS>::stays_in_memory(self.function, ty)
    }

    fn home(&mut self, value: Value) -> Address {
        if let Some(parameter) = self.consumed_parameter(value, MAX_SUMMANDS) {
            self.share_slot(value, parameter);
        }
        Address::at(Anchor::Slot(self.slot(value)), 0)
    }

    /// A block's parameter that serves only to compute the value, which can then take its slot. So a running sum
    /// stays in one place.
    fn consumed_parameter(&self, value: Value, depth: u8) -> Option<Value> {
        let Op::Binary { left, right, .. } = self.op(value) else { return None };
        [left, right].into_iter().filter(|&operand| depth > 0 && self.is_consumed_by(operand, value)).find_map(
            |operand| {
                if self.op(operand) == Op::Parameter {
                    Some(operand)
                } else {
                    self.consumed_parameter(operand, depth - 1)
                }
            },
        )
    }

    pub(super) fn scratch(&mut self, ty: Type) -> Address {
        Address::at(Anchor::Slot(self.code.new_slot(ty)), 0)
    }

    /// Memory that holds the value. One that is in a register is stored first.
    pub(super) fn place_of(&mut self, value: Value) -> Address {
        let ty = self.ty(value);
        match self.op(value) {
            Op::Load { address, offset, .. } if self.is_current(value) && !self.is_wanted(value) => {
                self.accessed_address(address, offset)
            }
            Op::Parameter if let Some(offset) = self.function.stack_offset_of(value) => {
                Address::at(Anchor::Incoming, offset as i32)
            }
            op if op.is_fixed() && !ty.is_integer() => self.anchored(Anchor::Constant(value), 0),
            _ if self.is_stacked(ty) => self.home(value),
            _ => {
                let scratch = self.scratch(ty);
                self.store_to(scratch, value);
                scratch
            }
        }
    }

    /// Has `write` leave the value in memory, from where it goes to its register if it has one.
    fn define_in_memory(&mut self, value: Value, write: impl FnOnce(&mut Self, Address)) {
        let ty = self.ty(value);
        let place = if self.is_stacked(ty) { self.home(value) } else { self.scratch(ty) };
        write(self, place);
        if !self.is_stacked(ty) {
            self.fetch(value, place);
        }
    }

    /// A float's bits, in general registers of four bytes each.
    pub(super) fn words_of(&mut self, value: Value) -> SmallVec<[Register; 2]> {
        let place = self.place_of(value);
        let offsets = (0..self.ty(value).size()).step_by(Self::WORD.size() as usize);
        let load = |offset| {
            let word = self.temporary(Self::WORD);
            self.load_from(word, place.plus(offset), Self::WORD);
            word
        };
        offsets.map(load).collect()
    }

    pub(super) fn take_words(&mut self, value: Value, words: &[Register]) {
        self.define_in_memory(value, |selector, place| {
            for (&word, offset) in words.iter().zip((0..).step_by(Self::WORD.size() as usize)) {
                selector.emit(Mov, [Memory(place.plus(offset), Self::WORD), Read(word, Self::WORD)]);
            }
        });
    }

    /// Gives a value of any type what is in memory.
    pub(super) fn fetch(&mut self, value: Value, source: Address) {
        let ty = self.ty(value);
        if self.is_stacked(ty) {
            let home = self.home(value);
            return self.move_bits(home, source, ty);
        }
        let result = self.result(value);
        self.load_from(result, source, ty);
    }

    pub(super) fn compute_in_slot(&mut self, value: Value) {
        let (home, ty) = (self.home(value), self.ty(value));
        match self.op(value) {
            Op::Load { address, offset, .. } => {
                let source = self.accessed_address(address, offset);
                self.move_bits(home, source, ty);
            }
            Op::AtomicLoad { address, .. } => {
                let source = self.address(address, 0);
                self.move_bits(home, source, ty);
            }
            Op::Unary(Unary::Keep | Unary::Reinterpret, operand) => self.store_to(home, operand),
            Op::Unary(operator @ Unary::FloatToLong, operand) => self.convert_through_memory(value, operator, operand),
            _ => {
                self.compute(value, Chain::EXACT);
                self.emit(Fstp, [Memory(home, ty)]);
            }
        }
    }

    /// A conversion that the x87 does, of which one side may be in a register.
    pub(super) fn convert_through_memory(&mut self, value: Value, operator: Unary, operand: Value) {
        let ty = self.ty(value);
        match operator {
            Unary::Reinterpret => {
                let place = self.place_of(operand);
                self.fetch(value, place);
            }
            Unary::FloatToInteger | Unary::FloatToLong => {
                self.push_exactly(operand);
                self.define_in_memory(value, |selector, place| selector.truncate_into(place, Type::integer(ty.size())));
            }
            _ => {
                self.compute(value, Chain::EXACT);
                self.pop(value);
            }
        }
    }

    /// `fistp` rounds as the control word says, and C wants it to round toward zero.
    fn truncate_into(&mut self, destination: Address, ty: Type) {
        const TOWARD_ZERO: i32 = 0xc00;
        let (saved, word) = (self.scratch(Type::I32), self.temporary(Type::I32));
        self.emit(Fnstcw, [Memory(saved, Type::I16)]);
        self.emit(Movzx, [Write(word, Type::I32), Memory(saved, Type::I16)]);
        self.emit(Or, [Update(word, Type::I32), Immediate(TOWARD_ZERO)]);
        self.emit(Mov, [Memory(saved.plus(2), Type::I16), Read(word, Type::I16)]);
        self.emit(Fldcw, [Memory(saved.plus(2), Type::I16)]);
        self.emit(Fistp, [Memory(destination, ty)]);
        self.emit(Fldcw, [Memory(saved, Type::I16)]);
    }

    /// Takes the top of the stack as `value`.
    pub(super) fn pop(&mut self, value: Value) {
        let ty = self.ty(value);
        self.define_in_memory(value, |selector, place| selector.emit(Fstp, [Memory(place, ty)]));
    }

    /// Whether the value is a call's result that is only to be narrowed, as a `double` from a 32-bit function is.
    pub(super) fn is_narrowed_result(&self, value: Value) -> bool {
        let is_of_call = || self.earlier.iter().rev().map(|&earlier| self.op(earlier)).find(Op::has_effect);
        self.ty(value) == Type::F80
            && matches!(self.op(value), Op::Result(_))
            && self.is_private(value)
            && self.is_current(value)
            && self.code.extra.narrowed.is_none()
            && matches!(is_of_call(), Some(Op::Call { .. }))
    }

    pub(super) fn pop_result(&mut self, value: Value) {
        match self.code.extra.narrowed.take_if(|(result, _)| *result == value) {
            Some((_, narrowed)) => self.pop(narrowed),
            None if self.is_wanted(value) => self.pop(value),
            None => self.emit(Fstp, [Stacked(0)]),
        }
    }

    pub(super) fn push_exactly(&mut self, value: Value) {
        self.push_chain(value, Chain::EXACT);
    }

    /// As [`push_exactly`](Self::push_exactly), with no need of any more room on the stack.
    pub(super) fn push_alone(&mut self, value: Value) {
        self.push_chain(value, Chain { budget: 0, ..Chain::EXACT });
    }

    fn push_chain(&mut self, value: Value, chain: Chain) {
        let ty = self.ty(value);
        let one = if ty == Type::F32 { 1f32.to_bits().into() } else { 1f64.to_bits() as i64 };
        match self.function.constant(value) {
            _ if self.is_chained(value, chain) => self.compute(value, chain.less(1)),
            Some(0) => self.emit(Fldz, []),
            Some(bits) if bits == one => self.emit(Fld1, []),
            _ => {
                let place = self.place_of(value);
                self.emit(Fld, [Memory(place, ty)]);
            }
        }
    }

    /// Whether the instruction being selected may as well compute the value, on the stack.
    fn is_inline(&self, value: Value) -> bool {
        let is_computed = match self.op(value) {
            Op::Unary(Unary::FloatToFloat, operand) => !matches!(self.op(operand), Op::Result(_)),
            Op::Unary(operator, _) => !matches!(operator, Unary::Keep | Unary::Reinterpret | Unary::FloatToLong),
            op => matches!(op, Op::Binary { .. }),
        };
        is_computed && self.is_stacked(self.ty(value)) && self.is_private(value) && self.is_current(value)
    }

    /// Whether it may then use the value without rounding it.
    fn is_chained(&self, value: Value, chain: Chain) -> bool {
        let ty = self.ty(value);
        let needs_no_rounding = match self.op(value) {
            _ if ty == Type::F80 => true,
            Op::Unary(Unary::FloatNegate | Unary::FloatAbsolute, _) => true,
            Op::Unary(Unary::FloatToFloat | Unary::IntegerToFloat, operand) => self.ty(operand).size() < ty.size(),
            Op::Unary(Unary::LongToFloat, _) => false,
            _ => !chain.is_exact,
        };
        chain.budget > 0 && needs_no_rounding && self.is_inline(value)
    }

    fn compute(&mut self, value: Value, chain: Chain) {
        let for_arithmetic = Chain { is_exact: self.options.round_floats, ..chain };
        match self.op(value) {
            Op::Binary { operator, left, right, .. } => self.arithmetic(operator, left, right, for_arithmetic),
            Op::Unary(Unary::IntegerToFloat | Unary::LongToFloat, operand) => {
                let place = self.place_of(operand);
                self.emit(Fild, [Memory(place, Type::integer(self.ty(operand).size()))]);
            }
            Op::Unary(Unary::FloatToFloat, operand) => self.push_chain(operand, Chain { is_exact: true, ..chain }),
            Op::Unary(Unary::SquareRoot, operand) => {
                self.push_chain(operand, for_arithmetic);
                self.emit(Fsqrt, []);
            }
            Op::Unary(operator, operand) => {
                self.push_chain(operand, chain);
                self.emit(if operator == Unary::FloatNegate { Fchs } else { Fabs }, []);
            }
            _ => unreachable!("nothing else gives a float"),
        }
    }

    fn arithmetic(&mut self, operator: Binary, left: Value, right: Value, chain: Chain) {
        let [with_memory, reversed, popping] = match operator {
            Binary::FloatAdd => [Fadd, Fadd, Faddp],
            Binary::FloatSubtract => [Fsub, Fsubr, Fsubp],
            Binary::FloatMultiply => [Fmul, Fmul, Fmulp],
            _ => [Fdiv, Fdivr, Fdivp],
        };
        let is_in_memory = |value| self.ty(value) != Type::F80 && !self.is_chained(value, chain);
        let (mnemonic, first, second) = match () {
            () if is_in_memory(right) => (with_memory, left, right),
            () if is_in_memory(left) => (reversed, right, left),
            () => {
                self.push_chain(left, chain);
                self.push_chain(right, chain.less(Chain::WAITING));
                return self.emit(popping, [Stacked(1), Stacked(0)]);
            }
        };
        self.push_chain(first, chain);
        let place = self.place_of(second);
        self.emit(mnemonic, [Memory(place, self.ty(second))]);
    }

    pub(super) fn compare_stacked(&mut self, first: Value, second: Value, signals: bool) {
        self.push_exactly(second);
        self.push_exactly(first);
        self.emit(if signals { Fcomip } else { Fucomip }, [Stacked(0), Stacked(1)]);
        self.emit(Fstp, [Stacked(0)]);
    }

    /// Loading a `float` or a `double` would change a signalling NaN, which may really be a union's
    /// integer. Integers go through the x87 unharmed, and eight bytes go atomically.
    pub(super) fn move_bits(&mut self, to: Address, from: Address, ty: Type) {
        let ([push, pop], piece) = Self::carriers(ty);
        for offset in (0..ty.size()).step_by(piece.size() as usize) {
            self.emit(push, [Memory(from.plus(offset), piece)]);
            self.emit(pop, [Memory(to.plus(offset), piece)]);
        }
    }

    fn carriers(ty: Type) -> ([Mnemonic; 2], Type) {
        if ty == Type::F80 { ([Fld, Fstp], ty) } else { ([Fild, Fistp], Type::integer(ty.size())) }
    }

    /// Pushes a value, and gives the instruction that stores it at `to`.
    fn lift(&mut self, value: Value, to: Address) -> (Mnemonic, Operand) {
        let ty = self.ty(value);
        if self.is_inline(value) {
            self.compute(value, Chain::EXACT);
            return (Fstp, Memory(to, ty));
        }
        if self.function.constant(value) == Some(0) {
            self.emit(Fldz, []);
            return (Fstp, Memory(to, ty));
        }
        let (([push, pop], piece), place) = (Self::carriers(ty), self.place_of(value));
        self.emit(push, [Memory(place, piece)]);
        (pop, Memory(to, piece))
    }

    pub(super) fn store_stacked(&mut self, to: Address, value: Value) {
        let ty = self.ty(value);
        if let Some(bits) = self.function.constant(value) {
            for offset in (0..ty.size()).step_by(4) {
                self.emit(Mov, [Memory(to.plus(offset), Type::I32), Immediate((bits >> (8 * offset)) as i32)]);
            }
        } else if ty >= Type::V128 {
            let from = self.place_of(value);
            self.move_bits(to, from, ty);
        } else {
            let (pop, destination) = self.lift(value, to);
            self.emit(pop, [destination]);
        }
    }

    /// The parameters change all at once, so the arguments wait on the stack, or else in fresh slots.
    pub(crate) fn pass_stacked(&mut self, parameters_and_arguments: &[(Value, Value)]) {
        let (mut in_slots, mut lifted) = (Vec::new(), Vec::new());
        for &(parameter, argument) in parameters_and_arguments {
            let (home, ty) = (self.home(parameter), self.ty(parameter));
            if !self.is_inline(argument) && self.consumed_parameter(argument, MAX_SUMMANDS) == Some(parameter) {
                self.share_slot(argument, parameter);
            } else if lifted.len() < Chain::ROOM_BELOW && ty < Type::V128 {
                lifted.push(self.lift(argument, home));
            } else {
                let waiting = self.scratch(ty);
                self.store_stacked(waiting, argument);
                in_slots.push((home, waiting, ty));
            }
        }
        lifted.into_iter().rev().for_each(|(pop, home)| self.emit(pop, [home]));
        in_slots.into_iter().for_each(|(home, waiting, ty)| self.move_bits(home, waiting, ty));
    }
}
