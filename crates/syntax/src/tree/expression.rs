//! Expressions. Each has its type, and operands have been converted to the types that their
//! operator works in.
//!
//! Two conversions are left implicit, because they are everywhere: an lvalue that stands where a value
//! is wanted is read, atomically if its type says so, and a pointer that is assigned, passed, returned or
//! compared keeps its own pointer type. Operators on constants have been folded.

use super::{Builtin, FieldId, LabelId, LocalId, StatementId, SymbolId, Type};
use base::source::Position;
use base::{List, define_id};

define_id! {
    pub struct ExpressionId;
    pub struct StringId;
    pub struct WideConstantId;
}

#[derive(Clone, Copy, Debug)]
pub struct Expression {
    pub kind: ExpressionKind,
    pub ty: Type,
    pub position: Position,
    pub flags: Flags,
    /// For warnings about a constant: the operand of its `sizeof`, or what it was converted from.
    pub origin: Option<ExpressionId>,
}

/// How an expression was written. Type checking and warnings care; the meaning does not depend on it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Flags(u16);

impl Flags {
    pub const NONE: Flags = Flags(0);
    /// The program may take its address. `1 ? a : b` is folded to `a` without this.
    pub const LVALUE: Flags = Flags(1);
    pub const PARENTHESIZED: Flags = Flags(2);
    /// The result of a cast.
    pub const CAST: Flags = Flags(4);
    /// A constant that C17 6.6 does not promise to be one, such as `0 && x`.
    pub const LOOSE: Flags = Flags(8);
    /// A `constexpr` object, or a member of one.
    pub const CONSTEXPR: Flags = Flags(16);
    /// The result of `sizeof`.
    pub const SIZE: Flags = Flags(32);
    /// Made by the parser to spell out a builtin or an extension.
    pub const SYNTHETIC: Flags = Flags(64);
    /// Written with `[]`.
    pub const SUBSCRIPT: Flags = Flags(128);
    /// A loose constant that is not one even for a static initializer, as it overflowed or the like.
    pub const IMPROPER: Flags = Flags(256);
    /// All that a constant passes on to those that are computed from it.
    pub const INHERITED: Flags = Flags::LOOSE.and(Flags::IMPROPER);

    #[inline]
    pub fn has(self, other: Flags) -> bool {
        self.0 & other.0 != 0
    }

    #[inline]
    pub const fn and(self, other: Flags) -> Flags {
        Flags(self.0 | other.0)
    }

    #[inline]
    pub fn only(self, other: Flags) -> Flags {
        Flags(self.0 & other.0)
    }

    #[inline]
    pub fn without(self, other: Flags) -> Flags {
        Flags(self.0 & !other.0)
    }
}

#[derive(Clone, Copy, Debug)]
pub enum ExpressionKind {
    /// An integer or a pointer of up to 64 bits, extended to 64 as its type's sign says.
    Integer(u64),
    /// A wider integer, or a floating constant's bits in the target's format.
    WideConstant(WideConstantId),

    // Lvalues.
    /// An array of static characters. As an initializer, its type says how many bytes to copy.
    String(StringId),
    Local(LocalId),
    /// A function, or a variable of static or thread storage duration.
    Symbol(SymbolId),
    /// A global register variable, whose assembly name is the register's. It has no address.
    Register(SymbolId),
    Dereference(ExpressionId),
    /// Reaching into an anonymous member takes one step for each level. `record` need not be an
    /// lvalue. A bit-field has its declared type here; its promotion is a `Convert`.
    Member {
        record: ExpressionId,
        field: FieldId,
    },
    /// Initializes the unnamed local afresh, and is then that local. Also a cast to a union.
    CompoundLiteral {
        local: LocalId,
        initializers: List<Initializer>,
    },
    /// `__real__` or `__imag__` of a complex value; an lvalue if that is one.
    ComplexPart {
        operand: ExpressionId,
        imaginary: bool,
    },

    /// `&`, or an array or function decaying. An operand that is no lvalue is put in a temporary.
    AddressOf(ExpressionId),
    LabelAddress(LabelId),
    /// To this node's type: between any two scalar or complex types, or from anything to `void`.
    Convert(ExpressionId),
    /// The same bytes as another type: casts to and from vectors.
    Reinterpret(ExpressionId),
    /// A vector with this value, already of the element type, in every lane.
    Splat(ExpressionId),
    Unary(UnaryOperator, ExpressionId),
    /// Both operands have this node's type, except that a scalar shift count is only promoted, and
    /// that a real operand beside a complex one stays real, in the element type (C17 6.3.1.8).
    Binary(BinaryOperator, ExpressionId, ExpressionId),
    /// Both operands have the same type. The result is an `int`, or for vectors a vector of 0 and -1.
    Compare(Comparison, ExpressionId, ExpressionId),
    /// Here and in every condition, an operand may have any scalar or complex type.
    And(ExpressionId, ExpressionId),
    Or(ExpressionId, ExpressionId),
    Conditional {
        condition: ExpressionId,
        then: ExpressionId,
        otherwise: ExpressionId,
    },
    /// `index` is a `ptrdiff_t` and counts elements.
    PointerOffset {
        pointer: ExpressionId,
        index: ExpressionId,
        subtract: bool,
    },
    /// In elements.
    PointerDifference(ExpressionId, ExpressionId),
    /// `value` has the target's type.
    Assign {
        target: ExpressionId,
        value: ExpressionId,
    },
    /// The target's value is converted to `computation`, combined with `value` as in `Binary` or, for a
    /// pointer, as in `PointerOffset`, and converted back. `++` and `--` are this with a 1.
    Update {
        operator: BinaryOperator,
        target: ExpressionId,
        value: ExpressionId,
        computation: Type,
        postfix: bool,
    },
    Comma(ExpressionId, ExpressionId),
    /// `callee` is a pointer to a function. Arguments have been converted or promoted.
    Call {
        callee: ExpressionId,
        arguments: List<ExpressionId>,
    },
    Builtin {
        builtin: Builtin,
        arguments: List<ExpressionId>,
    },
    /// GNU's `({ ... })`. `result` is evaluated last, inside the statements' scope.
    Block {
        statements: List<StatementId>,
        result: Option<ExpressionId>,
    },
    /// Something already reported as wrong.
    Error,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnaryOperator {
    Negate,
    /// `~`, which on a complex value is the conjugate.
    Complement,
    /// `!`. Its operand is a condition.
    Not,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BinaryOperator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    And,
    Or,
    Xor,
    ShiftLeft,
    ShiftRight,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Comparison {
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
}

/// One value in the initializer of an automatic object. They are stored in order, so a later one may
/// overwrite part of an earlier one, and whatever none of them covers is zero.
#[derive(Clone, Copy, Debug)]
pub struct Initializer {
    /// In bytes from the start of the object; for a bit-field, to the byte that holds its lowest bit.
    pub offset: u64,
    pub bit_field: Option<FieldId>,
    /// See [`Field::is_reversed`](super::Field::is_reversed).
    pub is_reversed: bool,
    /// Converted to the type of the part that it fills.
    pub value: ExpressionId,
}

impl Initializer {
    #[inline]
    pub(crate) fn at(offset: u64, value: ExpressionId) -> Initializer {
        Initializer { offset, bit_field: None, is_reversed: false, value }
    }
}

impl super::Bodies {
    /// Calls `visit` with each operand in order. The inside of a statement expression is not an operand.
    #[inline]
    pub fn for_each_operand(&self, node: &Expression, mut visit: impl FnMut(ExpressionId)) {
        use ExpressionKind::*;
        match node.kind {
            Integer(_)
            | WideConstant(_)
            | String(_)
            | Local(_)
            | Symbol(_)
            | Register(_)
            | LabelAddress(_)
            | Block { .. }
            | Error => {}
            Dereference(operand)
            | Member { record: operand, .. }
            | ComplexPart { operand, .. }
            | AddressOf(operand)
            | Convert(operand)
            | Reinterpret(operand)
            | Splat(operand)
            | Unary(_, operand) => visit(operand),
            Binary(_, left, right)
            | Compare(_, left, right)
            | And(left, right)
            | Or(left, right)
            | PointerOffset { pointer: left, index: right, .. }
            | PointerDifference(left, right)
            | Assign { target: left, value: right }
            | Update { target: left, value: right, .. }
            | Comma(left, right) => [left, right].into_iter().for_each(visit),
            Conditional { condition, then, otherwise } => [condition, then, otherwise].into_iter().for_each(visit),
            Call { callee, arguments } => {
                visit(callee);
                self.expression_lists[arguments].iter().copied().for_each(visit);
            }
            Builtin { arguments, .. } => self.expression_lists[arguments].iter().copied().for_each(visit),
            CompoundLiteral { initializers, .. } => {
                self.initializers[initializers].iter().for_each(|initializer| visit(initializer.value))
            }
        }
    }
}
