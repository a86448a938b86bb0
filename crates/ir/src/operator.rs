//! Types and operators, each with its name in the text form.

/// An enum whose variants have names in the text form.
pub trait Named: Copy + 'static {
    const ALL: &[Self];

    fn name(self) -> &'static str;

    fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|variant| variant.name() == name)
    }
}

macro_rules! named_enums {
    ($($(#[$doc:meta])* pub enum $name:ident { $($(#[$variant_doc:meta])* $variant:ident = $text:literal,)* })*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum $name { $($(#[$variant_doc])* $variant,)* }

        impl Named for $name {
            const ALL: &[Self] = &[$(Self::$variant,)*];

            fn name(self) -> &'static str {
                match self { $(Self::$variant => $text,)* }
            }
        }
    )*};
}

named_enums! {
    /// Integers have no sign: operators do. An address is an integer of the target's word size.
    pub enum Type {
        I8 = "i8",
        I16 = "i16",
        I32 = "i32",
        I64 = "i64",
        F32 = "f32",
        F64 = "f64",
        /// The x87's format.
        F80 = "f80",
        /// Sixteen bytes in a vector register.
        V128 = "v128",
        V256 = "v256",
        /// The type of an instruction that has no value.
        Void = "void",
    }

    pub enum Unary {
        Negate = "negate",
        Not = "not",
        ByteSwap = "byte_swap",
        /// Unspecified for zero, like the next.
        LeadingZeros = "leading_zeros",
        TrailingZeros = "trailing_zeros",
        FloatNegate = "float_negate",
        FloatAbsolute = "float_absolute",
        SquareRoot = "square_root",
        SignExtend = "sign_extend",
        ZeroExtend = "zero_extend",
        Truncate = "truncate",
        /// From a signed integer of 32 or 64 bits.
        IntegerToFloat = "integer_to_float",
        /// To a signed integer of 32 or 64 bits, rounding toward zero.
        FloatToInteger = "float_to_integer",
        /// With words of 32 bits, an `f64` also serves to carry the bits of a `long long`. These two convert
        /// from and to one.
        LongToFloat = "long_to_float",
        FloatToLong = "float_to_long",
        FloatToFloat = "float_to_float",
        /// Between an integer and a float of the same size.
        Reinterpret = "reinterpret",
        /// 1 if the optimizer finds the operand to be constant, and otherwise 0.
        IsConstant = "is_constant",
        /// The most bytes that can follow an address in its object, or -1 if the optimizer cannot tell.
        ObjectSize = "object_size",
        /// A fixed value, put in a register here rather than at each use.
        Keep = "keep",
    }

    /// Both operands have the result's type, except that a shift count may be any integer. Shifting
    /// by the width or more gives an unspecified value. Division and the high multiplies exist for 32
    /// and 64 bits only.
    pub enum Binary {
        Add = "add",
        Subtract = "subtract",
        Multiply = "multiply",
        SignedMultiplyHigh = "signed_multiply_high",
        UnsignedMultiplyHigh = "unsigned_multiply_high",
        SignedDivide = "signed_divide",
        UnsignedDivide = "unsigned_divide",
        SignedRemainder = "signed_remainder",
        UnsignedRemainder = "unsigned_remainder",
        And = "and",
        Or = "or",
        Xor = "xor",
        ShiftLeft = "shift_left",
        SignedShiftRight = "signed_shift_right",
        UnsignedShiftRight = "unsigned_shift_right",
        /// The count is taken modulo the width.
        RotateLeft = "rotate_left",
        FloatAdd = "float_add",
        FloatSubtract = "float_subtract",
        FloatMultiply = "float_multiply",
        FloatDivide = "float_divide",
    }

    /// Each is beside its opposite. `Less` and `Greater` are signed; `Below` and `Above` are not.
    pub enum Condition {
        Equal = "equal",
        NotEqual = "not_equal",
        Less = "less",
        GreaterOrEqual = "greater_or_equal",
        Greater = "greater",
        LessOrEqual = "less_or_equal",
        Below = "below",
        AboveOrEqual = "above_or_equal",
        Above = "above",
        BelowOrEqual = "below_or_equal",
        FloatEqual = "float_equal",
        FloatNotEqual = "float_not_equal",
        FloatLess = "float_less",
        FloatNotLess = "float_not_less",
        FloatAtMost = "float_at_most",
        FloatNotAtMost = "float_not_at_most",
        Unordered = "unordered",
        Ordered = "ordered",
    }

    /// C11's memory orders. Consume is taken as acquire.
    pub enum Order {
        Relaxed = "relaxed",
        Acquire = "acquire",
        Release = "release",
        AcquireRelease = "acquire_release",
        Sequential = "sequential",
    }

    /// The read-modify-write operations that need no loop.
    pub enum AtomicOperator {
        Exchange = "atomic_exchange",
        Add = "atomic_add",
    }

    /// Addresses that the machine keeps.
    pub enum Special {
        StackPointer = "stack_pointer",
        /// Where the caller's frame pointer is saved.
        FramePointer = "frame_pointer",
        ThreadPointer = "thread_pointer",
    }

    /// How code gets a symbol's address.
    pub enum Reach {
        /// It is in this module, at a distance that the linker knows.
        Direct = "direct",
        /// It may be in another module: through the GOT, or the PLT for a call.
        Indirect = "indirect",
    }

    /// Which way a branch is expected to go.
    pub enum Hint {
        None = "",
        Likely = "likely",
        Unlikely = "unlikely",
    }

    /// What a call may do to memory.
    pub enum Effect {
        None = "reads_nothing",
        Reads = "writes_nothing",
        Writes = "",
    }

    /// What else is known of the function that a call goes to.
    pub enum Callee {
        Unknown = "",
        /// It is seldom called.
        Cold = "cold",
        /// It is the C library's function of that name.
        Library = "library",
        /// It is the real definition, called from a body that stands in for it.
        Original = "original",
    }

    /// How a call comes back.
    pub enum Return {
        Ordinary = "",
        /// If an exception passes through the call, it returns all the same, with the exception in
        /// result number [`CallTraits::EXCEPTION`](crate::CallTraits::EXCEPTION), which is otherwise zero.
        Catching = "catching",
        /// It may loop for ever, so it has to be made even though it writes nothing.
        Doubtful = "doubtful",
        /// It need not: the block returns its results unchanged, and it needs nothing in this frame.
        Tail = "tail",
    }

    /// The types that C's aliasing rules tell apart (C17 6.5p7).
    pub enum AliasClass {
        /// May overlap anything.
        Any = "any",
        /// A member of character type. Unlike a bare `char`, it stays inside its struct.
        Byte = "byte",
        Short = "short",
        Int = "int",
        Long = "long",
        Pointer = "pointer",
        Float = "float",
        Double = "double",
    }
}

impl Type {
    /// The bytes that a load or store touches.
    #[inline]
    pub fn size(self) -> u32 {
        [1, 2, 4, 8, 4, 8, 10, 16, 32, 0][self as usize]
    }

    #[inline]
    pub fn bits(self) -> u32 {
        8 * self.size()
    }

    #[inline]
    pub fn is_integer(self) -> bool {
        self <= Type::I64
    }

    /// The narrowest integer type of at least `size` bytes, up to eight.
    #[inline]
    pub fn integer(size: u32) -> Type {
        match size {
            0 | 1 => Type::I8,
            2 => Type::I16,
            3 | 4 => Type::I32,
            _ => Type::I64,
        }
    }

    /// The type of `size` bytes in a vector register.
    pub fn vector(size: u32) -> Type {
        match size {
            ..=4 => Type::F32,
            5..=8 => Type::F64,
            9..=16 => Type::V128,
            _ => Type::V256,
        }
    }

    /// The low bits of `number`, extended by their sign: the form in which constants are kept.
    #[inline]
    pub fn wrap(self, number: i64) -> i64 {
        let spare = 64u32.saturating_sub(self.bits()) % 64;
        number << spare >> spare
    }

    /// The low bits of `number`, extended with zeros.
    #[inline]
    pub fn unsigned(self, number: i64) -> u64 {
        let spare = 64u32.saturating_sub(self.bits()) % 64;
        (number as u64) << spare >> spare
    }
}

impl Binary {
    pub fn is_commutative(self) -> bool {
        use Binary::*;
        matches!(
            self,
            Add | Multiply | SignedMultiplyHigh | UnsignedMultiplyHigh | And | Or | Xor | FloatAdd | FloatMultiply
        )
    }

    pub fn is_shift(self) -> bool {
        (Binary::ShiftLeft..=Binary::RotateLeft).contains(&self)
    }

    pub fn is_division(self) -> bool {
        (Binary::SignedDivide..=Binary::UnsignedRemainder).contains(&self)
    }

    pub fn is_float(self) -> bool {
        self >= Binary::FloatAdd
    }
}

impl Condition {
    /// The condition that holds exactly when this one does not.
    #[inline]
    pub fn negated(self) -> Condition {
        Condition::ALL[self as usize ^ 1]
    }

    /// The same integer test, with its operands exchanged.
    pub fn swapped(self) -> Condition {
        use Condition::*;
        match self {
            Less => Greater,
            Greater => Less,
            LessOrEqual => GreaterOrEqual,
            GreaterOrEqual => LessOrEqual,
            Below => Above,
            Above => Below,
            BelowOrEqual => AboveOrEqual,
            AboveOrEqual => BelowOrEqual,
            symmetric => symmetric,
        }
    }

    pub fn is_float(self) -> bool {
        self >= Condition::FloatEqual
    }
}

impl Hint {
    pub fn negated(self) -> Hint {
        match self {
            Hint::None => Hint::None,
            Hint::Likely => Hint::Unlikely,
            Hint::Unlikely => Hint::Likely,
        }
    }
}
