//! Changes to a function that many passes make.

use crate::{Block, Edge, Exit, Function, Instruction, LineId, Op, Type, Value};
use smallvec::smallvec;

impl Function {
    pub fn add_constant(&mut self, ty: Type, number: i64) -> Value {
        self.add_value(ty, Op::Constant(ty.wrap(number)))
    }

    /// Makes an instruction, for the caller to put in a block.
    pub fn add_instruction(&mut self, ty: Type, op: Op, line: Option<LineId>) -> Value {
        self.values.push(Instruction { op, ty, line })
    }

    #[inline]
    pub fn map_operands(&mut self, value: Value, mut map: impl FnMut(Value) -> Value) {
        let op = &mut self.values[value].op;
        op.each_operand_mut(|operand| *operand = map(*operand));
        self.arguments[op.arguments()].iter_mut().for_each(|argument| argument.value = map(argument.value));
    }

    pub fn map_exit_operands(&mut self, block: Block, mut map: impl FnMut(Value) -> Value) {
        let data = &mut self.blocks[block];
        let results = self.arguments[data.exit.results()].iter_mut().map(|result| &mut result.value);
        let arguments = data.edges.iter_mut().flat_map(|edge| &mut edge.arguments);
        data.exit
            .operand_mut()
            .into_iter()
            .chain(results)
            .chain(arguments)
            .for_each(|operand| *operand = map(*operand));
    }

    /// Replaces operands throughout the function.
    pub fn map_all_operands(&mut self, mut map: impl FnMut(Value) -> Value) {
        (0..self.order.len()).for_each(|index| self.map_block_operands(self.order[index], &mut map));
    }

    pub fn map_block_operands(&mut self, block: Block, mut map: impl FnMut(Value) -> Value) {
        for position in 0..self.blocks[block].instructions.len() {
            self.map_operands(self.blocks[block].instructions[position], &mut map);
        }
        self.map_exit_operands(block, &mut map);
    }

    /// Makes the function what it would have been had nobody asked for lines.
    pub fn forget_lines(&mut self) {
        self.values.iter_mut().for_each(|value| value.line = None);
        self.blocks.iter_mut().for_each(|data| data.exit_line = None);
        (self.lines, self.debug) = Default::default();
    }

    /// Every instruction, block by block.
    pub fn instructions(&self) -> impl Iterator<Item = Value> {
        self.order.iter().flat_map(|&block| &self.blocks[block].instructions).copied()
    }

    pub fn set_jump(&mut self, block: Block, edge: Edge) {
        (self.blocks[block].exit, self.blocks[block].edges) = (Exit::Jump, smallvec![edge]);
    }

    /// Makes the block leave by just one of its edges.
    pub fn keep_edge(&mut self, block: Block, edge: usize) {
        let kept = self.blocks[block].edges.swap_remove(edge);
        self.set_jump(block, kept);
    }

    /// Puts an empty block on an edge. It is not in the order yet.
    pub fn split_edge(&mut self, block: Block, edge: usize) -> Block {
        let middle = self.add_block();
        let onward = std::mem::replace(&mut self.blocks[block].edges[edge], middle.into());
        self.blocks[middle].exit_line = self.blocks[block].exit_line;
        self.set_jump(middle, onward);
        middle
    }

    /// Puts the reachable blocks in reverse postorder, and drops the rest.
    pub fn sort_blocks(&mut self) {
        self.order = self.reverse_postorder();
    }
}
