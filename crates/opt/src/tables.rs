//! Takes the indirect jump out of a jump table that leads to only a few places, by testing the index
//! against a mask of bits for each.

use crate::module::Module;
use base::List;
use ir::{Binary, Block, Edge, Exit, Function, Hint, Op, Type, Value};
use smallvec::smallvec;

const MAX_TARGETS: usize = 3;

pub fn simplify_tables(function: &mut Function, module: &Module) -> bool {
    let (word, mut changed) = (module.options.word, false);
    for position in 0..function.order.len() {
        let block = function.order[position];
        if let Exit::Table { index, entries } = function.blocks[block].exit
            && function.blocks[block].edges.len() <= MAX_TARGETS
            && entries.len() <= word.bits() as usize
        {
            test_bits(function, block, index, entries, word);
            changed = true;
        }
    }
    function.sort_blocks();
    changed
}

fn test_bits(function: &mut Function, mut block: Block, index: Value, entries: List<u32>, word: Type) {
    let (mut edges, line) = (std::mem::take(&mut function.blocks[block].edges), function.blocks[block].exit_line);
    while let Some(edge) = edges.pop() {
        if edges.is_empty() {
            return function.set_jump(block, edge);
        }
        let mask = function.tables[entries]
            .iter()
            .rev()
            .fold(0, |mask, &entry| mask << 1 | i64::from(entry as usize == edges.len()));
        let (mask, one, rest) =
            (function.add_constant(word, mask), function.add_constant(word, 1), function.add_block());
        let shifted = function.add_instruction(word, Op::binary(Binary::UnsignedShiftRight, mask, index), line);
        let condition = function.add_instruction(word, Op::binary(Binary::And, shifted, one), line);
        let data = &mut function.blocks[block];
        data.instructions.extend([shifted, condition]);
        (data.exit, data.exit_line, data.edges) =
            (Exit::Branch { condition, hint: Hint::None }, line, smallvec![edge, Edge::from(rest)]);
        block = rest;
    }
}
