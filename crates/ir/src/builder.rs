//! Writing a function from top to bottom.

use crate::*;
use base::IdVec;
use smallvec::{SmallVec, smallvec};
use target::Target;

/// Appends instructions to one block at a time. What follows an exit, up to the next block, lands in
/// a block that nothing leads to, and [`finish`](Builder::finish) drops it.
pub struct Builder {
    pub function: Function,
    pub target: &'static Target,
    /// The line that new instructions get.
    pub line: Option<LineId>,
    current: Option<Block>,
    pending: Vec<Value>,
    /// Whether some edge leads to each block.
    is_entered: IdVec<Block, bool>,
    may_have_dead_blocks: bool,
}

impl Builder {
    /// Starts in the entry block, with room for about `values` values.
    pub fn new(definition: Definition, target: &'static Target, values: usize) -> Builder {
        let mut function = Function::new(definition);
        function.values = IdVec::with_capacity(values);
        function.blocks = IdVec::with_capacity(values / 8 + 2);
        let entry = function.add_block();
        function.order.push(entry);
        let (pending, is_entered) = (Vec::with_capacity(64), IdVec::default());
        Builder { function, target, line: None, current: Some(entry), pending, is_entered, may_have_dead_blocks: false }
    }

    /// Gives the instructions that `write` makes for a finished function. They are in no block yet.
    pub fn aside<R>(
        function: &mut Function,
        target: &'static Target,
        line: Option<LineId>,
        write: impl FnOnce(&mut Builder) -> R,
    ) -> (Vec<Value>, R) {
        let (current, empty) =
            (Some(function.entry()), Function::new(Definition::local(function.definition.symbol, 1)));
        let (lent, (pending, is_entered)) = (std::mem::replace(function, empty), Default::default());
        let mut builder =
            Builder { function: lent, target, line, current, pending, is_entered, may_have_dead_blocks: false };
        let result = write(&mut builder);
        *function = builder.function;
        (builder.pending, result)
    }

    pub fn finish(mut self) -> Function {
        self.exit(Exit::Unreachable, SmallVec::new());
        if self.may_have_dead_blocks {
            self.function.remove_unreachable_blocks();
        }
        self.function
    }

    #[inline]
    pub fn new_block(&mut self) -> Block {
        self.function.add_block()
    }

    /// The block being written.
    #[inline]
    pub fn block(&mut self) -> Block {
        self.current.unwrap_or_else(|| {
            let dead = self.new_block();
            self.start(dead);
            dead
        })
    }

    /// Whether control can fall off the end of what has been written.
    pub fn is_open(&self) -> bool {
        self.current.is_some()
    }

    /// Whether any edge so far leads to `block`.
    pub fn is_entered(&self, block: Block) -> bool {
        self.is_entered.get(block) == Some(&true)
    }

    /// Goes on in `block`, into which the previous one falls if it is still open.
    #[inline]
    pub fn start(&mut self, block: Block) {
        self.jump(block);
        self.may_have_dead_blocks |= !self.is_entered(block);
        self.function.order.push(block);
        self.current = Some(block);
    }

    /// Ends the current block, if there is one.
    #[inline]
    pub fn exit(&mut self, exit: Exit, edges: SmallVec<[Edge; 2]>) {
        let Some(block) = self.current.take() else { return };
        edges.iter().for_each(|edge| *self.is_entered.entry(edge.target) = true);
        let data = &mut self.function.blocks[block];
        (data.instructions, data.exit, data.exit_line, data.edges) = (self.pending.clone(), exit, self.line, edges);
        self.pending.clear();
    }

    #[inline]
    pub fn jump(&mut self, edge: impl Into<Edge>) {
        if self.is_open() {
            self.exit(Exit::Jump, smallvec![edge.into()]);
        }
    }

    #[inline]
    pub fn branch(&mut self, condition: Value, then: Block, otherwise: Block, hint: Hint) {
        match self.function.constant(condition) {
            Some(0) => self.jump(otherwise),
            Some(_) => self.jump(then),
            None => self.exit(Exit::Branch { condition, hint }, SmallVec::from_buf([then.into(), otherwise.into()])),
        }
    }

    #[inline]
    pub fn push(&mut self, ty: Type, op: Op) -> Value {
        self.block();
        let value = self.function.values.push(Instruction { op, ty, line: self.line });
        self.pending.push(value);
        value
    }

    /// Appends an instruction that has no value.
    #[inline]
    pub fn effect(&mut self, op: Op) {
        self.push(Type::Void, op);
    }

    #[inline]
    pub fn ty(&self, value: Value) -> Type {
        self.function.ty(value)
    }

    #[inline]
    pub fn constant(&mut self, ty: Type, number: i64) -> Value {
        self.function.add_value(ty, Op::Constant(ty.wrap(number)))
    }

    /// A constant of any type, from its bits.
    pub fn constant_bits(&mut self, ty: Type, bits: u128) -> Value {
        self.vector_constant(ty, [bits, 0])
    }

    /// A constant of any type, from the low and the high half of its bits.
    pub fn vector_constant(&mut self, ty: Type, [low, high]: [u128; 2]) -> Value {
        if ty.size() <= 8 {
            return self.constant(ty, low as i64);
        }
        // Equal constants are seen to be equal only if they share an id, and they tend to come close together.
        let (bits, constants) = ([low, if ty == Type::V256 { high } else { 0 }], &mut self.function.wide_constants);
        let recent = constants.ids().rev().take(16).find(|&id| constants[id] == bits);
        let id = recent.unwrap_or_else(|| constants.push(bits));
        self.function.add_value(ty, Op::WideConstant(id))
    }

    #[inline]
    pub fn unary(&mut self, operator: Unary, ty: Type, operand: Value) -> Value {
        self.push(ty, Op::Unary(operator, operand))
    }

    #[inline]
    pub fn binary(&mut self, operator: Binary, left: Value, right: Value) -> Value {
        self.push(self.ty(left), Op::Binary { operator, left, right, no_overflow: false })
    }

    #[inline]
    pub fn binary_with(&mut self, operator: Binary, left: Value, number: i64) -> Value {
        if number == 0 && (operator == Binary::Add || operator.is_shift()) {
            return left;
        }
        let right = self.constant(self.ty(left), number);
        self.binary(operator, left, right)
    }

    #[inline]
    pub fn compare(&mut self, condition: Condition, left: Value, right: Value) -> Value {
        self.push(Type::I32, Op::Compare(condition, left, right))
    }

    #[inline]
    pub fn compare_with(&mut self, condition: Condition, left: Value, number: i64) -> Value {
        let right = self.constant(self.ty(left), number);
        self.compare(condition, left, right)
    }

    pub fn select(&mut self, condition: Value, then: Value, otherwise: Value) -> Value {
        self.push(self.ty(then), Op::Select { condition, then, otherwise })
    }

    /// Truncates or extends an integer to `ty`.
    #[inline]
    pub fn resize(&mut self, value: Value, ty: Type, signed: bool) -> Value {
        let from = self.ty(value);
        match self.function.constant(value) {
            _ if from == ty => value,
            Some(number) => self.constant(ty, if signed { number } else { from.unsigned(number) as i64 }),
            None if ty < from => self.unary(Unary::Truncate, ty, value),
            None => self.unary(if signed { Unary::SignExtend } else { Unary::ZeroExtend }, ty, value),
        }
    }

    #[inline]
    pub fn load(&mut self, ty: Type, address: Value, offset: i32, access: Access) -> Value {
        self.push(ty, Op::Load { address, offset, access })
    }

    #[inline]
    pub fn store(&mut self, address: Value, offset: i32, value: Value, access: Access) {
        self.effect(Op::Store { address, offset, value, access });
    }
}
