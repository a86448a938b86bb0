//! Functions: blocks of instructions, and the edges between them.

use crate::{
    Argument, Assembly, AssemblyId, Binary, Definition, Hint, Instruction, LineId, Op, Place, Slot, Symbol, Type,
    Value, WideConstantId, debug,
};
pub use base::language::Level;
use base::{IdVec, List, ListPool, define_id};
use smallvec::{SmallVec, smallvec};

define_id! {
    pub struct Block;
}

#[derive(Clone, Debug)]
pub struct Function {
    pub definition: Definition,
    pub traits: Traits,
    /// Where each parameter of the entry block arrives.
    pub parameters: Vec<Place>,
    pub values: IdVec<Value, Instruction>,
    pub blocks: IdVec<Block, BlockData>,
    /// The blocks in use, the entry first. A value's block comes before any other that uses it.
    pub order: Vec<Block>,
    pub slots: IdVec<Slot, SlotData>,
    /// For each slot that has taken over a [`Room`](crate::Room), the first slot that was in it.
    pub rooms: IdVec<Slot, Option<Slot>>,
    pub arguments: ListPool<Argument>,
    pub tables: ListPool<u32>,
    /// The low half of each, then the high half, which only a `v256` has.
    pub wide_constants: IdVec<WideConstantId, [u128; 2]>,
    pub assemblies: IdVec<AssemblyId, Assembly>,
    /// Symbols that name blocks, for GNU's `&&label`. Each is defined even if its block has gone.
    pub labels: Vec<(Symbol, Block)>,
    /// The first, if there are any, is the line that the function starts on.
    pub lines: IdVec<LineId, Line>,
    pub debug: Option<Box<debug::Body>>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Traits {
    pub level: Level,
    pub inlining: Inlining,
    /// The features that its code may use.
    pub cpu: target::Cpu,
    /// The body is here only to be inlined: another unit defines the symbol.
    pub is_inline_only: bool,
    /// Floating arithmetic depends on the rounding mode, and NaNs may signal.
    pub has_strict_floats: bool,
    /// A bit for each of the first parameters that is a `restrict` pointer.
    pub restricted: u32,
    /// A bit for the DWARF number of each register that holds a global variable.
    pub reserved_registers: u32,
    /// The longest chain of calls that has been inlined into it.
    pub inlined_depth: u8,
    /// Inlining is over, so passes may do what would hide its meaning from a caller's.
    pub is_final: bool,
    /// The frame is needed only in the blocks that this one dominates.
    pub frame_block: Option<Block>,
    /// Counted for the sake of finding a faulty one.
    pub passes_run: u16,
    /// Bytes at the top of its frame, where it stores arguments from registers next to those on the stack.
    pub argument_room: u8,
    /// No slot takes the room of one that has died.
    pub keeps_slots_apart: bool,
    /// It has no prologue or epilogue.
    pub is_naked: bool,
    /// It gets no stack protector.
    pub is_unprotected: bool,
    /// It calls `setjmp` or the like.
    pub calls_returns_twice: bool,
}

/// What the program says about inlining a function.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Inlining {
    Never,
    #[default]
    Allowed,
    Suggested,
    Always,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SlotData {
    pub size: u64,
    /// At most the stack's own alignment.
    pub align: u32,
    /// It holds an array, which could overflow.
    pub is_buffer: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Line {
    /// The number given by an [`Item::File`](crate::Item::File).
    pub file: u32,
    pub line: u32,
    pub column: u32,
    pub scope: debug::ScopeId,
    /// The variables that are not to be read from memory here.
    pub bindings: List<debug::Binding>,
}

/// A list that is nearly always short enough to be held in place.
pub type Values = SmallVec<[Value; 4]>;

#[derive(Clone, Debug, Default)]
pub struct BlockData {
    pub parameters: Values,
    pub instructions: Vec<Value>,
    pub exit: Exit,
    pub exit_line: Option<LineId>,
    pub edges: SmallVec<[Edge; 2]>,
}

/// A way out of a block, with a value for each parameter of its target.
#[derive(Clone, Debug, PartialEq)]
pub struct Edge {
    pub target: Block,
    pub arguments: Values,
}

/// How a block chooses among its edges.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Exit {
    Jump,
    /// The first edge if the integer is not zero, and otherwise the second.
    Branch {
        condition: Value,
        hint: Hint,
    },
    /// The edge whose number is at this index in the table. The index is a word, and is in range.
    Table {
        index: Value,
        entries: List<u32>,
    },
    /// To one of the function's [`labels`](Function::labels). Those blocks have no other way in.
    Indirect {
        address: Value,
    },
    Return(List<Argument>),
    #[default]
    Unreachable,
}

impl Edge {
    pub fn passing(target: Block, argument: Value) -> Edge {
        Edge { target, arguments: smallvec![argument] }
    }
}

impl From<Block> for Edge {
    #[inline]
    fn from(target: Block) -> Edge {
        Edge { target, arguments: Values::new() }
    }
}

impl Exit {
    /// The value that chooses the edge.
    #[inline]
    pub fn operand_mut(&mut self) -> Option<&mut Value> {
        match self {
            Exit::Branch { condition: value, .. }
            | Exit::Table { index: value, .. }
            | Exit::Indirect { address: value } => Some(value),
            Exit::Jump | Exit::Return(_) | Exit::Unreachable => None,
        }
    }

    #[inline]
    pub fn operand(mut self) -> Option<Value> {
        self.operand_mut().copied()
    }

    #[inline]
    pub fn results(self) -> List<Argument> {
        if let Exit::Return(results) = self { results } else { List::EMPTY }
    }
}

impl BlockData {
    #[inline]
    pub fn parameter_index(&self, value: Value) -> Option<usize> {
        self.parameters.iter().position(|&parameter| parameter == value)
    }

    pub fn successors(&self) -> impl DoubleEndedIterator<Item = Block> + ExactSizeIterator {
        self.edges.iter().map(|edge| edge.target)
    }
}

impl Function {
    pub fn new(definition: Definition) -> Function {
        Function {
            definition,
            traits: Traits::default(),
            parameters: Vec::new(),
            values: IdVec::default(),
            blocks: IdVec::default(),
            order: Vec::new(),
            slots: IdVec::default(),
            rooms: IdVec::default(),
            arguments: ListPool::default(),
            tables: ListPool::default(),
            wide_constants: IdVec::default(),
            assemblies: IdVec::default(),
            labels: Vec::new(),
            lines: IdVec::default(),
            debug: None,
        }
    }

    pub fn entry(&self) -> Block {
        self.order[0]
    }

    #[inline]
    pub fn op(&self, value: Value) -> Op {
        self.values[value].op
    }

    #[inline]
    pub fn ty(&self, value: Value) -> Type {
        self.values[value].ty
    }

    /// The number that `value` is, if it is a constant.
    #[inline]
    pub fn constant(&self, value: Value) -> Option<i64> {
        if let Op::Constant(number) = self.values[value].op { Some(number) } else { None }
    }

    /// The operands of `value`, if it is this operation.
    #[inline]
    pub fn operands(&self, value: Value, wanted: Binary) -> Option<(Value, Value)> {
        match self.op(value) {
            Op::Binary { operator, left, right, .. } if operator == wanted => Some((left, right)),
            _ => None,
        }
    }

    /// The bits of a constant of any width, with the low half first. Any other value gives zeros.
    #[inline]
    pub fn bits(&self, value: Value) -> [u128; 2] {
        match self.op(value) {
            Op::Constant(number) => [self.ty(value).unsigned(number).into(), 0],
            Op::WideConstant(id) => self.wide_constants[id],
            _ => [0; 2],
        }
    }

    /// What an edge, given as its source and its index there, passes to one parameter of its target.
    #[inline]
    pub fn argument(&self, (source, edge): (Block, usize), parameter: usize) -> Value {
        self.blocks[source].edges[edge].arguments[parameter]
    }

    /// Each parameter of an edge's target, with what the edge passes to it.
    #[inline]
    pub fn passed_by(&self, edge: &Edge) -> impl Iterator<Item = (Value, Value)> {
        self.blocks[edge.target].parameters.iter().copied().zip(edge.arguments.iter().copied())
    }

    /// What a value is known as before an edge is taken: its argument, if it is a parameter of the target.
    #[inline]
    pub fn before_edge(&self, edge: &Edge, value: Value) -> Value {
        self.blocks[edge.target].parameter_index(value).map_or(value, |index| edge.arguments[index])
    }

    /// Where a value lies among the caller's arguments, if it is a parameter that arrives on the stack.
    pub fn stack_offset_of(&self, value: Value) -> Option<u32> {
        let index = self.blocks[self.entry()].parameter_index(value)?;
        if let Place::Stack(offset) = self.parameters[index] { Some(offset) } else { None }
    }

    /// Makes a value that is in no block yet, or that needs none.
    #[inline]
    pub fn add_value(&mut self, ty: Type, op: Op) -> Value {
        self.values.push(Instruction { op, ty, line: None })
    }

    #[inline]
    pub fn add_block(&mut self) -> Block {
        self.blocks.push(BlockData::default())
    }

    pub fn add_parameter(&mut self, block: Block, ty: Type) -> Value {
        let parameter = self.add_value(ty, Op::Parameter);
        self.blocks[block].parameters.push(parameter);
        parameter
    }

    #[inline]
    pub fn each_operand(&self, value: Value, mut visit: impl FnMut(Value)) {
        let op = &self.values[value].op;
        op.each_operand(&mut visit);
        if !op.arguments().is_empty() {
            self.arguments[op.arguments()].iter().for_each(|argument| visit(argument.value));
        }
    }

    #[inline]
    pub fn any_operand(&self, value: Value, mut test: impl FnMut(Value) -> bool) -> bool {
        let op = &self.values[value].op;
        op.any_operand(&mut test) || self.arguments[op.arguments()].iter().any(|argument| test(argument.value))
    }

    /// Visits what the block's exit uses, the arguments on its edges included.
    #[inline]
    pub fn each_exit_operand(&self, block: Block, mut visit: impl FnMut(Value)) {
        let BlockData { exit, edges, .. } = &self.blocks[block];
        exit.operand().into_iter().for_each(&mut visit);
        self.arguments[exit.results()].iter().for_each(|result| visit(result.value));
        edges.iter().flat_map(|edge| &edge.arguments).for_each(|&argument| visit(argument));
    }
}
