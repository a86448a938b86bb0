//! Atomic objects and the `__atomic` builtins. An object of 1, 2, 4 or 8 bytes is handled as an
//! integer of that size, or as an `f64` if that is two words; any other goes to libatomic, as it does with gcc.

use crate::body::Body;
use crate::expression::Typed;
use crate::lvalue::Lvalue;
use crate::operand::{Integer, Operand};
use ir::{Access, AtomicOperator, Binary, Condition, Hint, Op, Order, Type, Unary, Value};
use syntax::tree::{self, AtomicOperation, BinaryOperator, Builtin, Shape, UnaryOperator};

/// An object that is being accessed atomically.
#[derive(Clone, Copy)]
struct Atomic {
    address: Value,
    ty: tree::Type,
    order: Order,
    /// The integer that holds it, if the machine can do the work.
    bits: Option<Type>,
}

impl Body<'_> {
    fn atomic(&self, address: Value, ty: tree::Type, order: Order) -> Atomic {
        let size = self.types.size(ty);
        let holder = || if self.is_double_word(size as u8) { Type::F64 } else { Type::integer(size as u32) };
        Atomic { address, ty, order, bits: matches!(size, 1 | 2 | 4 | 8).then(holder) }
    }

    fn atomic_object(&mut self, lvalue: Lvalue, ty: tree::Type) -> Atomic {
        let address = self.address_of(lvalue);
        self.atomic(address, ty, Order::Sequential)
    }

    pub fn load_atomic_object(&mut self, lvalue: Lvalue, ty: tree::Type) -> Operand {
        let atomic = self.atomic_object(lvalue, ty);
        self.atomic_load(atomic)
    }

    pub fn store_atomic_object(&mut self, lvalue: Lvalue, ty: tree::Type, operand: Operand) {
        let atomic = self.atomic_object(lvalue, ty);
        self.atomic_store(atomic, operand);
    }

    /// Gives the old value and the new.
    pub fn update_atomic_object(
        &mut self,
        lvalue: Lvalue,
        ty: tree::Type,
        compute: impl FnOnce(&mut Self, Operand) -> Operand,
    ) -> (Operand, Operand) {
        let atomic = self.atomic_object(lvalue, ty);
        self.retry_until_stored(atomic, compute)
    }

    pub(super) fn atomic_builtin(&mut self, builtin: Builtin, operands: &[Typed], ty: tree::Type) -> Operand {
        // An order that is not known until run time gets the strongest.
        let order =
            match self.builder.function.constant(operands[operands.len() - 1].0.low()).map(|order| order & 0xffff) {
                Some(0) => Order::Relaxed,
                Some(1 | 2) => Order::Acquire,
                Some(3) => Order::Release,
                Some(4) => Order::AcquireRelease,
                _ => Order::Sequential,
            };
        if let Builtin::ThreadFence | Builtin::SignalFence = builtin {
            self.builder.effect(Op::Fence(if builtin == Builtin::ThreadFence { order } else { Order::Relaxed }));
            return Operand::Void;
        }
        let atomic = self.atomic(operands[0].0.scalar(), self.pointee_type(operands[0].1), order);
        match builtin {
            Builtin::AtomicLoad => self.atomic_load(atomic),
            Builtin::AtomicStore => {
                self.atomic_store(atomic, operands[1].0);
                Operand::Void
            }
            Builtin::AtomicUpdate { operation, returns_new } => {
                let (old, new) = self.atomic_update(atomic, operation, operands[1].0);
                if returns_new { new } else { old }
            }
            _ => {
                let stored = self.compare_exchange(atomic, operands[1].0.scalar(), operands[2].0);
                self.truth_as(stored, ty)
            }
        }
    }

    fn bits_of(&mut self, operand: Operand, ty: tree::Type, bits: Type) -> Value {
        match operand {
            Operand::Memory(lvalue) => self.builder.load(bits, lvalue.address, lvalue.offset, Access::ANY),
            _ if bits == Type::F64 => self.carried(operand),
            _ if matches!(self.types.shape(ty), Shape::Integer { .. }) => {
                self.builder.resize(operand.low(), bits, false)
            }
            _ => self.as_integer(operand.scalar()),
        }
    }

    fn with_bits(&mut self, bits: Value, ty: tree::Type) -> Operand {
        if matches!(self.types.shape(ty), Shape::Integer { .. }) && self.builder.ty(bits).is_integer() {
            return bits.into();
        }
        let temporary = self.temporary(ty);
        self.builder.store(temporary.address, 0, bits, Access::ANY);
        self.load(temporary, ty)
    }

    /// Calls one of libatomic's generic functions, which take the size, the object, and buffers.
    fn call_libatomic(&mut self, name: &str, atomic: Atomic, buffers: &[Value], orders: usize) -> Value {
        const SEQUENTIAL: i64 = 5;
        let (size, order) = (self.size_of(atomic.ty), self.word_constant(SEQUENTIAL));
        let arguments = [&[size, atomic.address], buffers, &vec![order; orders]].concat();
        self.call_with_words_for(name, &arguments, Integer::of(1, false).shape()).scalar()
    }

    fn atomic_load(&mut self, atomic @ Atomic { address, ty, order, bits }: Atomic) -> Operand {
        let Some(bits) = bits else {
            let buffer = self.temporary(ty);
            self.call_libatomic("__atomic_load", atomic, &[buffer.address], 1);
            return self.load(buffer, ty);
        };
        let loaded = self.builder.push(bits, Op::AtomicLoad { address, order });
        self.with_bits(loaded, ty)
    }

    fn atomic_store(&mut self, atomic @ Atomic { address, ty, order, bits }: Atomic, operand: Operand) {
        let Some(bits) = bits else {
            let buffer = self.copy_of(operand, ty);
            self.call_libatomic("__atomic_store", atomic, &[buffer.address], 1);
            return;
        };
        let value = self.bits_of(operand, ty, bits);
        self.builder.effect(Op::AtomicStore { address, value, order });
    }

    /// Whether it stored. If not, the object at `expected_at` gets what was found.
    fn compare_exchange(
        &mut self,
        atomic @ Atomic { address, ty, order, bits }: Atomic,
        expected_at: Value,
        desired: Operand,
    ) -> Value {
        let Some(bits) = bits else {
            let buffer = self.copy_of(desired, ty);
            return self.call_libatomic("__atomic_compare_exchange", atomic, &[expected_at, buffer.address], 2);
        };
        let (expected, desired) =
            (self.builder.load(bits, expected_at, 0, Access::ANY), self.bits_of(desired, ty, bits));
        let found = match self.is_too_narrow(bits) {
            true => self.exchange_within_word(atomic, expected, desired),
            false => self.builder.push(bits, Op::CompareExchange { address, expected, desired, order }),
        };
        let [first, second] =
            [found, expected].map(|value| if bits.is_integer() { value.into() } else { self.uncarried(value) });
        let stored = self.integer_compare(tree::Comparison::Equal, first, second, false);
        let report = |body: &mut Self| {
            body.builder.store(expected_at, 0, found, Access::ANY);
            Operand::Void
        };
        self.choose(stored, |_| Operand::Void, report);
        stored
    }

    fn is_too_narrow(&self, bits: Type) -> bool {
        bits < Type::I32 && !self.lowerer.target.updates_bytes_atomically()
    }

    /// A compare-and-exchange of part of an aligned 32 bits. It tries again whenever only the rest has changed.
    fn exchange_within_word(
        &mut self,
        Atomic { address, order, .. }: Atomic,
        expected: Value,
        desired: Value,
    ) -> Value {
        let (builder, ty) = (&mut self.builder, Type::I32);
        let (part, byte) = (builder.ty(expected), builder.binary_with(Binary::And, address, 3));
        let (address, shift) =
            (builder.binary_with(Binary::And, address, -4), builder.binary_with(Binary::ShiftLeft, byte, 3));
        let [mask, wanted, new] = [builder.constant(part, -1), expected, desired].map(|value| {
            let wide = builder.resize(value, ty, false);
            builder.binary(Binary::ShiftLeft, wide, shift)
        });
        let (outside, [again, done]) = (builder.unary(Unary::Not, ty, mask), [(); 2].map(|()| builder.new_block()));
        builder.start(again);
        let before = builder.push(ty, Op::AtomicLoad { address, order: Order::Relaxed });
        let rest = builder.binary(Binary::And, before, outside);
        let [expected, desired] = [wanted, new].map(|part| builder.binary(Binary::Or, rest, part));
        let found = builder.push(ty, Op::CompareExchange { address, expected, desired, order });
        let found_rest = builder.binary(Binary::And, found, outside);
        let is_settled = builder.compare(Condition::Equal, found_rest, rest);
        builder.branch(is_settled, done, again, Hint::Likely);
        builder.start(done);
        let lowered = builder.binary(Binary::UnsignedShiftRight, found, shift);
        builder.resize(lowered, part, false)
    }

    /// Gives the old value and the new.
    fn atomic_update(&mut self, atomic: Atomic, operation: AtomicOperation, operand: Operand) -> (Operand, Operand) {
        let Atomic { address, ty, order, bits } = atomic;
        let compute = |body: &mut Self, old| body.apply_atomic(operation, old, operand, ty);
        let (operator, bits) = match (operation, bits.filter(|&bits| bits.is_integer() && !self.is_too_narrow(bits))) {
            (AtomicOperation::Exchange, Some(bits)) => (AtomicOperator::Exchange, bits),
            (AtomicOperation::Add | AtomicOperation::Subtract, Some(bits)) => (AtomicOperator::Add, bits),
            _ => return self.retry_until_stored(atomic, compute),
        };
        let value = self.bits_of(operand, ty, bits);
        let value =
            if operation == AtomicOperation::Subtract { self.builder.unary(Unary::Negate, bits, value) } else { value };
        let old = self.builder.push(bits, Op::AtomicUpdate { operator, address, value, order });
        let old = self.with_bits(old, ty);
        (old, compute(self, old))
    }

    fn apply_atomic(&mut self, operation: AtomicOperation, old: Operand, operand: Operand, ty: tree::Type) -> Operand {
        let operator = match operation {
            AtomicOperation::Exchange => return operand,
            AtomicOperation::Add => BinaryOperator::Add,
            AtomicOperation::Subtract => BinaryOperator::Subtract,
            AtomicOperation::And | AtomicOperation::Nand => BinaryOperator::And,
            AtomicOperation::Or => BinaryOperator::Or,
            AtomicOperation::Xor => BinaryOperator::Xor,
        };
        let integer = Integer::of(self.integer(ty).size, false);
        let operand = self.resize_integer(operand, false, integer.size);
        let result = self.wrapping(operator, old, operand, integer);
        if operation == AtomicOperation::Nand {
            self.integer_unary(UnaryOperator::Complement, result, integer)
        } else {
            result
        }
    }

    /// Computes a new value from the old, and tries again if the object changed meanwhile.
    fn retry_until_stored(
        &mut self,
        atomic: Atomic,
        compute: impl FnOnce(&mut Self, Operand) -> Operand,
    ) -> (Operand, Operand) {
        let first = self.atomic_load(Atomic { order: Order::Relaxed, ..atomic });
        let (expected, again, done) =
            (self.copy_of(first, atomic.ty), self.builder.new_block(), self.builder.new_block());
        self.builder.start(again);
        let old = self.load(expected, atomic.ty);
        let new = compute(self, old);
        let stored = self.compare_exchange(atomic, expected.address, new);
        self.builder.branch(stored, done, again, Hint::Likely);
        self.builder.start(done);
        (old, new)
    }
}
