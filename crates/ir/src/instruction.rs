//! Instructions. Each defines one [`Value`], and is known by it.

use crate::Symbol;
use crate::operator::*;
use base::{List, define_id};
use target::TlsModel;

define_id! {
    pub struct Value;
    /// A piece of the stack frame.
    pub struct Slot;
    pub struct WideConstantId;
    pub struct AssemblyId;
    pub struct LineId;
}

/// Offsets and sizes inside instructions stay below this, so that a few can be added without overflow.
pub const MAX_OFFSET: u64 = 1 << 24;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Instruction {
    pub op: Op,
    pub ty: Type,
    /// Known only when debug information is wanted.
    pub line: Option<LineId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    // Fixed values. They belong to no block, and can be used anywhere.
    /// An integer, or the bits of a float, as [`Type::wrap`] leaves it.
    Constant(i64),
    WideConstant(WideConstantId),
    Undefined,
    /// The slot's address.
    Slot(Slot),
    Address {
        symbol: Symbol,
        reach: Reach,
        offset: i32,
    },

    /// A parameter of a block. Those of the entry block are the function's.
    Parameter,

    // Computations.
    Unary(Unary, Value),
    /// With `no_overflow`, the signed result is promised to fit.
    Binary {
        operator: Binary,
        left: Value,
        right: Value,
        no_overflow: bool,
    },
    /// 1 or 0, as an `i32`.
    Compare(Condition, Value, Value),
    /// Of two integers.
    Select {
        condition: Value,
        then: Value,
        otherwise: Value,
    },
    /// The address of this thread's copy of a variable.
    ThreadLocal {
        symbol: Symbol,
        model: TlsModel,
    },

    /// One of the target's own instructions. Unless it is pure, it may read and write any memory.
    Intrinsic {
        opcode: intrinsics::Opcode,
        operands: [Option<Value>; 3],
        is_pure: bool,
    },

    // Memory. An integer's address need not be aligned, nor a float's if its access says so.
    Load {
        address: Value,
        offset: i32,
        access: Access,
    },
    Store {
        address: Value,
        offset: i32,
        value: Value,
        access: Access,
    },
    /// The two ranges are the same or do not overlap.
    Copy {
        to: Value,
        from: Value,
        size: u32,
        is_volatile: bool,
    },
    Clear {
        address: Value,
        size: u32,
        is_volatile: bool,
    },
    Prefetch {
        address: Value,
        for_writing: bool,
        locality: u8,
    },

    AtomicLoad {
        address: Value,
        order: Order,
    },
    AtomicStore {
        address: Value,
        value: Value,
        order: Order,
    },
    /// Gives the old contents, like the next.
    AtomicUpdate {
        operator: AtomicOperator,
        address: Value,
        value: Value,
        order: Order,
    },
    CompareExchange {
        address: Value,
        expected: Value,
        desired: Value,
        order: Order,
    },
    /// A relaxed fence holds back only the compiler.
    Fence(Order),

    Call {
        callee: Value,
        arguments: List<Argument>,
        traits: CallTraits,
    },
    /// There is an argument for each operand of the statement.
    Assembly {
        id: AssemblyId,
        arguments: List<Argument>,
    },
    /// What the call just before left in the register with this DWARF number, or what the `asm` just
    /// before left in this operand. Only other results may come between the two.
    Result(u8),

    Special(Special),
    /// Grows the stack by this many bytes, a multiple of its alignment, and gives their address.
    Allocate(Value),
    /// Frees what was allocated since the stack pointer had this value.
    RestoreStack(Value),
    Trap,
}

/// What is known of a load or a store.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Access {
    /// The alias class, below two flags. Bytes keep an instruction at 24.
    class: u8,
    member: [u8; 2],
}

impl Access {
    const VOLATILE_BIT: u8 = 0x80;
    const UNALIGNED_BIT: u8 = 0x40;

    pub const ANY: Access = Access { class: 0, member: [0; 2] };
    pub const VOLATILE: Access = Access { class: Access::VOLATILE_BIT, member: [0; 2] };

    /// Two accesses that name different struct members never overlap. `member` is 0 if not known.
    #[inline]
    pub fn typed(class: AliasClass, member: u16) -> Access {
        Access { class: class as u8, member: member.to_le_bytes() }
    }

    #[inline]
    pub fn is_volatile(self) -> bool {
        self.class & Access::VOLATILE_BIT != 0
    }

    /// The same, at an address that may not suit its type. Most instructions on most machines do not mind.
    #[inline]
    pub fn unaligned_if(self, may_be: bool) -> Access {
        Access { class: self.class | if may_be { Access::UNALIGNED_BIT } else { 0 }, ..self }
    }

    pub fn is_unaligned(self) -> bool {
        self.class & Access::UNALIGNED_BIT != 0
    }

    pub fn class(self) -> AliasClass {
        AliasClass::ALL[usize::from(self.class & !(Access::VOLATILE_BIT | Access::UNALIGNED_BIT))]
    }

    pub fn member(self) -> u16 {
        u16::from_le_bytes(self.member)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct CallTraits {
    pub effect: Effect,
    pub callee: Callee,
    pub returns: Return,
}

impl CallTraits {
    pub const ORDINARY: CallTraits =
        CallTraits { effect: Effect::Writes, callee: Callee::Unknown, returns: Return::Ordinary };
    /// The number of the [`Op::Result`] that holds what a [catching](Return::Catching) call has caught.
    pub const EXCEPTION: u8 = u8::MAX;

    /// Whether the call is needed even if its results are not.
    pub fn must_run(self) -> bool {
        self.effect == Effect::Writes || self.returns == Return::Doubtful
    }

    pub fn catches(self) -> bool {
        self.returns == Return::Catching
    }

    pub fn is_tail(self) -> bool {
        self.returns == Return::Tail
    }
}

/// A value on its way into or out of a function.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Argument {
    pub value: Value,
    pub place: Place,
}

/// Where the calling convention puts something. Offsets are from the stack pointer at the call.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Place {
    /// By its DWARF number.
    Register(u8),
    Stack(u32),
    /// These bytes of the stack hold an object. The caller's value is the address to copy it from,
    /// and the callee's is the address of the copy.
    Object {
        offset: u32,
        size: u32,
    },
}

/// An `asm` statement.
#[derive(Clone, Debug, PartialEq)]
pub struct Assembly {
    pub template: Vec<u8>,
    /// `%` is an ordinary character in the template.
    pub is_basic: bool,
    pub operands: Vec<AssemblyOperand>,
    pub clobbers: Vec<String>,
    /// How many labels it may jump to. If any, one more result follows those of the operands: 0 if
    /// control fell through, or else the label's number from 1.
    pub labels: u8,
    /// The file and line to blame for errors.
    pub origin: (Vec<u8>, u32),
}

#[derive(Clone, Debug, PartialEq)]
pub struct AssemblyOperand {
    /// The constraint without `=`, `+` and `&`; or a register's name in braces.
    pub letters: String,
    /// The argument is the operand's address. Otherwise it is its value, unless it is only written.
    pub in_memory: bool,
    pub is_read: bool,
    pub is_written: bool,
    /// It is written before all inputs have been read.
    pub is_early: bool,
    pub ty: Type,
}

/// Calls `$visit` on each operand that is held in the op itself, by reference or mutably as `$op` is.
macro_rules! each_operand {
    ($op:expr, $visit:expr) => {
        match $op {
            Op::Unary(_, only)
            | Op::Load { address: only, .. }
            | Op::Clear { address: only, .. }
            | Op::Prefetch { address: only, .. }
            | Op::AtomicLoad { address: only, .. }
            | Op::Call { callee: only, .. }
            | Op::Allocate(only)
            | Op::RestoreStack(only) => $visit(only),
            Op::Binary { left: first, right: second, .. }
            | Op::Compare(_, first, second)
            | Op::Store { address: first, value: second, .. }
            | Op::Copy { to: first, from: second, .. }
            | Op::AtomicStore { address: first, value: second, .. }
            | Op::AtomicUpdate { address: first, value: second, .. } => {
                $visit(first);
                $visit(second);
            }
            Op::Select { condition: first, then: second, otherwise: third }
            | Op::CompareExchange { address: first, expected: second, desired: third, .. } => {
                $visit(first);
                $visit(second);
                $visit(third);
            }
            Op::Intrinsic { operands, .. } => IntoIterator::into_iter(operands).flatten().for_each(&mut $visit),
            _ => {}
        }
    };
}

impl Op {
    /// With no promise about overflow.
    #[inline]
    pub fn binary(operator: Binary, left: Value, right: Value) -> Op {
        Op::Binary { operator, left, right, no_overflow: false }
    }

    /// A copy of an integer, for an instruction whose users must go on naming it. Simplifying removes it.
    pub fn same_as(value: Value) -> Op {
        Op::binary(Binary::Or, value, value)
    }

    #[inline]
    pub fn is_volatile(&self) -> bool {
        match *self {
            Op::Load { access, .. } | Op::Store { access, .. } => access.is_volatile(),
            Op::Copy { is_volatile, .. } | Op::Clear { is_volatile, .. } => is_volatile,
            _ => false,
        }
    }

    /// Visits the operands, apart from [`arguments`](Op::arguments).
    #[inline]
    pub fn each_operand(&self, mut visit: impl FnMut(Value)) {
        each_operand!(*self, visit);
    }

    #[inline]
    pub fn any_operand(&self, mut test: impl FnMut(Value) -> bool) -> bool {
        let mut found = false;
        self.each_operand(|operand| found = found || test(operand));
        found
    }

    #[inline]
    pub fn each_operand_mut(&mut self, mut visit: impl FnMut(&mut Value)) {
        each_operand!(self, visit);
    }

    #[inline]
    pub fn arguments(&self) -> List<Argument> {
        match *self {
            Op::Call { arguments, .. } | Op::Assembly { arguments, .. } => arguments,
            _ => List::EMPTY,
        }
    }

    /// Whether the value belongs to no block.
    #[inline]
    pub fn is_fixed(&self) -> bool {
        matches!(self, Op::Constant(_) | Op::WideConstant(_) | Op::Undefined | Op::Slot(_) | Op::Address { .. })
    }

    /// Whether the value depends on the operands alone.
    #[inline]
    pub fn is_computation(&self) -> bool {
        matches!(
            self,
            Op::Unary(..)
                | Op::Binary { .. }
                | Op::Compare(..)
                | Op::Select { .. }
                | Op::ThreadLocal { .. }
                | Op::Intrinsic { is_pure: true, .. }
        )
    }

    /// Whether the instruction must run even if nothing uses its value.
    #[inline]
    pub fn has_effect(&self) -> bool {
        match self {
            Op::Load { access, .. } => access.is_volatile(),
            Op::Parameter | Op::Result(_) | Op::Special(_) => false,
            other => !other.is_computation() && !other.is_fixed(),
        }
    }
}

const _: () = assert!(size_of::<Instruction>() == 24);
