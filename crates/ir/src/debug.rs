//! What a debugger needs to know, in records that owe nothing to the tree and nothing to DWARF.
//!
//! None of it is an instruction or an operand, so no pass can be swayed by it. It all hangs from the
//! [`Line`] that each instruction carries: the scope that the instruction is in and, once
//! variables have left memory, the values that they have there. An instruction that is moved takes its
//! view of the variables with it, and one that is deleted leaves nothing to mend.

use crate::{Binary, Function, Line, Op, Slot, Symbol, Unary, Value};
use base::{IdVec, List, ListPool, define_id};
use std::sync::Arc;

define_id! {
    pub struct TypeId;
    pub struct ScopeId;
    pub struct LocalId;
}

/// The most [`Binding`]s that a line has. Beyond this, the outermost variables read as optimized out.
pub const MAX_BINDINGS: usize = 96;

pub type Name = Box<[u8]>;

/// A file's number and a line in it. The number is 0 for what the compiler declares itself.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Origin {
    pub file: u32,
    pub line: u32,
}

/// All that is outside functions. It comes last, when every type is as complete as it will be.
#[derive(Debug, Default)]
pub struct Unit {
    pub types: IdVec<TypeId, Type>,
    pub globals: Vec<Global>,
    pub macros: Vec<MacroEvent>,
    pub spellings: ListPool<u8>,
    pub members: ListPool<Member>,
    pub parameters: ListPool<Option<TypeId>>,
    pub enumerators: ListPool<(Spelling, i128)>,
}

/// A name in [`Unit::spellings`]. What has no name has an empty one.
pub type Spelling = List<u8>;

/// Where a type is optional, `None` is `void`.
#[derive(Debug)]
pub enum Type {
    Basic { name: Spelling, size: u64, encoding: Encoding },
    Pointer(Option<TypeId>),
    Qualified(Qualifier, Option<TypeId>),
    Typedef { name: Spelling, origin: Origin, meaning: Option<TypeId> },
    Array { element: Option<TypeId>, length: Option<u64>, is_vector: bool },
    Function { signature: Signature, parameters: List<Option<TypeId>> },
    Record { tag: Spelling, origin: Origin, is_union: bool, is_complete: bool, size: u64, members: List<Member> },
    Enum { tag: Spelling, origin: Origin, size: u8, underlying: Option<TypeId>, values: List<(Spelling, i128)> },
}

#[derive(Clone, Copy, Debug)]
pub enum Encoding {
    Boolean,
    Integer { signed: bool },
    Character { signed: bool },
    Float,
    ComplexFloat,
    ComplexInteger,
}

#[derive(Clone, Copy, Debug)]
pub enum Qualifier {
    Const,
    Volatile,
    Restrict,
    Atomic,
}

#[derive(Clone, Copy, Debug)]
pub struct Signature {
    pub result: Option<TypeId>,
    pub is_variadic: bool,
    pub has_prototype: bool,
}

#[derive(Debug)]
pub struct Member {
    pub name: Spelling,
    pub origin: Origin,
    pub ty: Option<TypeId>,
    pub offset: u64,
    /// A bit-field's place in the byte at `offset`, and its width.
    pub bits: Option<(u8, u8)>,
}

/// A variable at file scope.
#[derive(Debug)]
pub struct Global {
    pub name: Spelling,
    pub origin: Origin,
    pub ty: Option<TypeId>,
    pub is_external: bool,
    /// `None` if another unit defines it.
    pub home: Option<Home>,
}

#[derive(Debug)]
pub enum MacroEvent {
    /// `line` is that of the `#include`.
    Enter {
        line: u32,
        file: u32,
    },
    Leave,
    /// `text` is what follows `#define`.
    Define {
        line: u32,
        text: Name,
    },
    Undefine {
        line: u32,
        name: Name,
    },
}

/// A function as it was declared, which all its inlined copies share.
#[derive(Debug)]
pub struct Subprogram {
    pub name: Name,
    pub origin: Origin,
    pub signature: Signature,
    pub is_external: bool,
    /// It is a wrapper, such as an intrinsic, that is best shown as part of the line that calls it.
    pub is_artificial: bool,
}

/// The scopes and variables of a function, with those of the functions inlined in it.
#[derive(Clone, Debug)]
pub struct Body {
    pub subprogram: Arc<Subprogram>,
    /// Each comes after the one around it.
    pub scopes: IdVec<ScopeId, Scope>,
    pub locals: IdVec<LocalId, Local>,
    pub bindings: ListPool<Binding>,
    /// What has taken the place of each value that a pass has replaced.
    successors: IdVec<Value, Option<Value>>,
    owners: Owners,
}

/// An index of the locals by their homes, which is brought up to date when it is asked.
#[derive(Clone, Debug, Default)]
struct Owners {
    of_slots: IdVec<Slot, Option<LocalId>>,
    /// Those whose homes may yet turn out to be slots.
    unsettled: Vec<LocalId>,
    seen: usize,
}

#[derive(Clone, Debug)]
pub struct Scope {
    pub parent: Option<ScopeId>,
    /// The function that this is an inlined copy of, and where it was called.
    pub inlined: Option<(Arc<Subprogram>, Origin)>,
}

impl ScopeId {
    /// The scope of the parameters and of the outermost block.
    pub const FUNCTION: ScopeId = ScopeId::at(0);
}

#[derive(Clone, Debug)]
pub struct Local {
    /// One with no name holds the length of an array in the type of the next that has a name.
    pub name: Option<Name>,
    pub origin: Origin,
    pub scope: ScopeId,
    pub is_parameter: bool,
    pub ty: Option<TypeId>,
    /// What makes a variably modified type out of `ty`, from the inside out.
    pub derivations: Vec<Derivation>,
    pub size: u64,
    pub home: Option<Home>,
    pub reach: Reach,
}

#[derive(Clone, Copy, Debug)]
pub enum Derivation {
    Pointer,
    Array(Option<u64>),
    VariableArray,
}

/// The memory that a variable was given.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Home {
    Slot(Slot),
    /// The address that this value holds, which is how a large argument arrives.
    At(Value),
    Static(Symbol),
    ThreadLocal(Symbol),
}

/// How to get from a variable's home to the variable.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Reach {
    Direct,
    /// It is at the next multiple of this.
    Aligned(u32),
    /// The home holds its address.
    Indirect,
}

/// Says that, at some line, these bytes of a variable's home are not to be read from memory.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Binding {
    pub local: LocalId,
    pub offset: u16,
    pub size: u8,
    pub source: Source,
    /// What has to be added to the source.
    pub addend: i32,
}

impl Binding {
    pub fn new(local: LocalId, offset: u16, size: u8, source: Source) -> Binding {
        Binding { local, offset, size, source, addend: 0 }
    }
}

/// A binding does not keep a value alive. If the value is not computed, the variable is optimized out.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Source {
    Unknown,
    Value(Value),
    Constant(i64),
    SlotAddress(Slot),
    SymbolAddress(Symbol, i32),
    /// Whatever the slot holds. The next promotion will say what that is.
    Contents(Slot),
}

impl Line {
    pub fn origin(&self) -> Origin {
        Origin { file: self.file, line: self.line }
    }
}

impl Body {
    pub fn new(subprogram: Arc<Subprogram>) -> Body {
        let (locals, bindings, successors, owners) = Default::default();
        let scopes = [Scope { parent: None, inlined: None }].into_iter().collect();
        Body { subprogram, scopes, locals, bindings, successors, owners }
    }

    /// The scope and those around it, from the inside out.
    pub fn enclosing(&self, scope: ScopeId) -> impl Iterator<Item = ScopeId> {
        std::iter::successors(Some(scope), |&inner| self.scopes[inner].parent)
    }

    pub fn note_replacements(&mut self, replacements: &IdVec<Value, Option<Value>>) {
        for (old, new) in replacements.enumerate().filter_map(|(old, new)| Some((old, (*new)?))) {
            let new = self.latest(new);
            *self.successors.entry(old) = (new != old).then_some(new);
        }
    }

    /// Takes bindings that are up to date, so that no replacement need be remembered.
    pub(crate) fn start_afresh(&mut self, bindings: ListPool<Binding>) {
        (self.bindings, self.successors) = (bindings, IdVec::default());
    }

    fn latest(&self, mut value: Value) -> Value {
        while let Some(&Some(successor)) = self.successors.get(value) {
            value = successor;
        }
        value
    }

    /// Brings a source up to date with what the passes have done since it was noted.
    fn current_source(&self, function: &Function, source: Source) -> Source {
        let Source::Value(value) = source else { return source };
        let value = self.latest(value);
        match function.op(value) {
            Op::Constant(bits) => Source::Constant(bits),
            Op::Slot(slot) => Source::SlotAddress(slot),
            Op::Address { symbol, offset, .. } => Source::SymbolAddress(symbol, offset),
            Op::Undefined | Op::WideConstant(_) => Source::Unknown,
            _ => Source::Value(value),
        }
    }

    /// The binding in terms of a value that `is_at_hand`, if it can be. A value that was folded into its users
    /// often follows from its operand.
    pub fn trace(&self, function: &Function, mut binding: Binding, is_at_hand: impl Fn(Value) -> bool) -> Binding {
        const MAX_STEPS: usize = 4;
        for _ in 0..MAX_STEPS {
            binding.source = self.current_source(function, binding.source);
            let Source::Value(value) = binding.source else { return binding };
            if is_at_hand(value) {
                return binding;
            }
            let Some((operand, addend)) = as_sum(function, value, binding.addend) else { break };
            (binding.source, binding.addend) = (Source::Value(operand), addend);
        }
        Binding { source: Source::Unknown, ..binding }
    }

    /// The local whose home the slot is.
    pub fn local_in(&mut self, function: &Function, slot: Slot) -> Option<LocalId> {
        let newcomers =
            (std::mem::replace(&mut self.owners.seen, self.locals.len())..self.locals.len()).map(LocalId::at);
        for local in std::mem::take(&mut self.owners.unsettled).into_iter().chain(newcomers) {
            match self.current_home(function, local) {
                Some(Home::Slot(home)) => _ = self.owners.of_slots.entry(home).get_or_insert(local),
                Some(Home::At(_)) => self.owners.unsettled.push(local),
                _ => {}
            }
        }
        *self.owners.of_slots.get(slot)?
    }

    /// Inlining gives an argument that arrived in memory a slot.
    pub fn current_home(&self, function: &Function, local: LocalId) -> Option<Home> {
        let Some(Home::At(address)) = self.locals[local].home else { return self.locals[local].home };
        match self.current_source(function, Source::Value(address)) {
            Source::Value(address) => Some(Home::At(address)),
            Source::SlotAddress(slot) => Some(Home::Slot(slot)),
            _ => None,
        }
    }
}

/// `value + addend` as an operand and another addend. Only the low bytes matter, so truncation is nothing.
fn as_sum(function: &Function, value: Value, addend: i32) -> Option<(Value, i32)> {
    match function.op(value) {
        Op::Unary(Unary::Truncate | Unary::Keep, operand) => Some((operand, addend)),
        Op::Binary { operator: Binary::Add, left, right, .. } => {
            Some((left, addend.checked_add(function.constant(right)?.try_into().ok()?)?))
        }
        _ => None,
    }
}
