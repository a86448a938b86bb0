//! The builtins that reach lowering. The parser folds the others, writes them in terms of these, or
//! turns them into calls: `__builtin_memcpy` is a call to `memcpy`.

use super::BinaryOperator;

/// Each comment lists the arguments. The result has the node's type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Builtin {
    /// `(list)`. Here and below, a list is the address of the `va_list` object.
    VaStart,
    /// `(list)`
    VaArg,
    /// `(to, from)`
    VaCopy,
    /// `()`: as a call's last argument, the variadic arguments of the function being inlined.
    VaArgPack,
    /// `()`
    VaArgPackLength,
    /// `(size)` or `(size, constant alignment in bytes)`
    Alloca,
    /// `()`: the stack pointer.
    StackSave,
    /// `(stack pointer)`
    StackRestore,
    /// `()`
    Unreachable,
    /// `()`
    Trap,
    /// `(value, expected)`
    Expect,
    /// `(address, constant for_writing, constant locality)`
    Prefetch,
    /// `(constant level)`
    FrameAddress,
    /// `(constant level)`
    ReturnAddress,
    /// `(operand)`, not evaluated: `__builtin_constant_p`, when optimizing. Where a constant is needed it is 0.
    IsConstant,
    /// `(pointer)`, not evaluated: the most bytes that can follow it. Where a constant is needed it is -1.
    ObjectSize,
    /// `(address)`
    ClearPadding,
    /// `()`: `__builtin_apply_args`.
    ApplyArguments,
    /// `(function, arguments, constant size of those on the stack)`
    Apply,
    /// `(results)`: `__builtin_return`.
    ReturnApplied,
    /// `(buffer)`: `__builtin_setjmp`.
    SetJump,
    /// `(buffer)`: `__builtin_longjmp`.
    LongJump,

    /// `(unsigned integer)`, like the six below.
    ByteSwap,
    CountLeadingZeros,
    CountTrailingZeros,
    CountOnes,
    Parity,
    FindFirstSet,
    CountRedundantSignBits,
    /// `(left, right, result address)`. The operands keep their own integer types, and the answer is
    /// whether the exact sum, difference or product differs from the one stored.
    Overflow(BinaryOperator),

    /// `(real)`
    SignBit,
    /// `(real)`
    AbsoluteValue,
    /// `(magnitude, sign)`, of one real type.
    CopySign,
    /// `(left, right)`, of one real type: whether either is a NaN.
    IsUnordered,
    /// `(left, right)`, of one real type: a comparison that raises no exception on a quiet NaN.
    QuietCompare(super::Comparison),
    /// `(real, imaginary)`
    Complex,

    /// `(first, second, mask)`: lane `i` is lane `mask[i]`, modulo their number, of the two vectors
    /// laid end to end. The mask is an integer vector with as many lanes as the result.
    Shuffle,
    /// `(vector)`, converted lane by lane.
    ConvertVector,

    /// Its arguments are those of the row.
    Intrinsic(intrinsics::Intrinsic),
    /// `()`
    Processor(ProcessorQuery),

    /// `(address, order)`. Atomic builtins work on the type that their address points to, which may be
    /// any type. Values have that type and orders are `int`s, not always constant.
    AtomicLoad,
    /// `(address, value, order)`
    AtomicStore,
    /// `(address, value, order)`, on integers unless it is an exchange. On a pointer, the value
    /// counts bytes.
    AtomicUpdate {
        operation: AtomicOperation,
        returns_new: bool,
    },
    /// `(address, address of expected, desired, order)`: whether it stored. If not, it updates the
    /// expected value. It never fails spuriously.
    AtomicCompareExchange,
    /// `(order)`
    ThreadFence,
    /// `(order)`
    SignalFence,
}

/// `__builtin_cpu_init`, `__builtin_cpu_is` and `__builtin_cpu_supports`, in the terms of libgcc's `__cpu_model`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ProcessorQuery {
    Initialize,
    Is { field: u8, value: u8 },
    Supports { bit: u8 },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AtomicOperation {
    Exchange,
    Add,
    Subtract,
    And,
    Or,
    Xor,
    Nand,
}
