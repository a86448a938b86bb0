//! Functions, and the statements, locals and labels inside them.

use super::{AttributeList, ExpressionId, Initializer, StringId, SymbolId, Type};
use base::name::Name;
use base::source::Position;
use base::{List, define_id};
use std::ops::Range;

define_id! {
    pub struct FunctionId;
    pub struct StatementId;
    pub struct LocalId;
    pub struct LabelId;
    pub struct AssemblyId;
}

pub struct Function {
    pub symbol: SymbolId,
    pub position: Position,
    /// The closing brace.
    pub end: Position,
    pub parameters: Vec<Parameter>,
    /// A block. It starts by evaluating the lengths in the parameters' variably modified types.
    pub body: StatementId,
    /// Every local and label of the function has an id in these ranges.
    pub locals: Range<LocalId>,
    pub labels: Range<LabelId>,
    /// It has functions inside it, whose locals and labels lie among its own.
    pub has_nested: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Parameter {
    pub local: LocalId,
    /// The type that callers pass. In an old-style definition it is the promoted one.
    pub passed_as: Type,
}

/// An automatic variable: declared, a parameter, or a hidden temporary with no name.
#[derive(Clone, Copy, Debug)]
pub struct Local {
    pub name: Option<Name>,
    pub position: Position,
    pub ty: Type,
    pub align: u32,
    /// The call that `__attribute__((cleanup))` asks for.
    pub cleanup: Option<ExpressionId>,
    /// If this is a [guard](Label::guard), the innermost other one in whose scope it is declared.
    pub outer_guard: Option<LocalId>,
    /// The register in `register int x asm("r10")`.
    pub register: Option<StringId>,
    /// Declared `register`.
    pub is_register: bool,
    /// `__attribute__((unused))`
    pub may_be_unused: bool,
    /// How often the program names it, even where that is not evaluated or was folded away.
    pub mentions: u32,
    /// The initializer of a `const` scalar, which GNU C lets static initializers read.
    pub constant: Option<ExpressionId>,
    /// A parameter that was written as an array.
    pub is_array_parameter: bool,
    /// A nested function may use it.
    pub is_captured: bool,
    pub(crate) attributes: AttributeList,
}

impl Local {
    #[inline]
    pub(crate) fn new(name: Option<Name>, position: Position, ty: Type, align: u32) -> Local {
        Local {
            name,
            position,
            ty,
            align,
            cleanup: None,
            outer_guard: None,
            register: None,
            is_register: false,
            may_be_unused: false,
            mentions: 0,
            constant: None,
            is_array_parameter: false,
            is_captured: false,
            attributes: None,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Label {
    /// `None` for a `case` or a `default`.
    pub name: Option<Name>,
    pub position: Position,
    /// The innermost local in scope here that needs work on leaving its scope: one with a cleanup, or
    /// a variable-length array. A jump here ends those declared after it.
    pub guard: Option<LocalId>,
    pub function: Option<SymbolId>,
    /// A nested function jumps to it.
    pub is_captured: bool,
    pub address_taken: bool,
    /// Whether a `goto` or an `asm goto` names it.
    pub is_jumped_to: bool,
    pub may_be_unused: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Statement {
    pub kind: StatementKind,
    pub position: Position,
    pub spelling: Spelling,
}

/// How a statement was written, for warnings.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Spelling {
    Plain,
    /// Not written at all: the evaluation of an array's length, or a block with no braces.
    Implicit,
    /// An empty statement with the `fallthrough` attribute.
    Fallthrough,
}

#[derive(Clone, Copy, Debug)]
pub enum StatementKind {
    Empty,
    Expression(ExpressionId),
    /// A scope. The declarations of a `for` are in a block around it.
    Block(List<StatementId>),
    Declare {
        local: LocalId,
        initializers: Option<List<Initializer>>,
    },
    DeclareStatic(SymbolId),
    If {
        condition: ExpressionId,
        then: StatementId,
        otherwise: Option<StatementId>,
    },
    /// `for` and `while`.
    Loop {
        condition: Option<ExpressionId>,
        step: Option<ExpressionId>,
        body: StatementId,
    },
    DoWhile {
        body: StatementId,
        condition: ExpressionId,
    },
    /// `value` is promoted. The cases are sorted by value and do not overlap.
    Switch {
        value: ExpressionId,
        body: StatementId,
        cases: List<Case>,
        default: Option<LabelId>,
    },
    /// A label, `case` or `default` is a statement of its own, in a block with what it labels.
    Label(LabelId),
    Goto(LabelId),
    ComputedGoto(ExpressionId),
    Break,
    Continue,
    /// The value has the function's result type, even if that is `void`.
    Return(Option<ExpressionId>),
    Assembly(AssemblyId),
}

/// `case low ... high`. The bounds are extended to 128 bits as the switch's type's sign says.
#[derive(Clone, Copy, Debug)]
pub struct Case {
    pub low: i128,
    pub high: i128,
    pub label: LabelId,
}

/// An `asm` statement.
pub struct Assembly {
    /// References such as `%[name]` have been rewritten as numbers, in constraints too.
    pub template: Vec<u8>,
    /// It has no colon, so that `%` in the template is an ordinary character.
    pub is_basic: bool,
    pub is_volatile: bool,
    pub outputs: Vec<AssemblyOperand>,
    /// An input that may be in memory is left an lvalue if it is one. A constant one is folded.
    pub inputs: Vec<AssemblyOperand>,
    pub clobbers: Vec<String>,
    pub labels: Vec<LabelId>,
}

pub struct AssemblyOperand {
    pub constraint: String,
    pub value: ExpressionId,
}
