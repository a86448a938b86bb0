//! Copying blocks, for jump threading, rotation and unrolling.
//!
//! A copied value has two definitions, which SSA form does not allow. Rather than mend that itself,
//! a pass first sends the values that leave the blocks through stack slots. It can then copy and
//! reconnect freely, and promotion puts the slots back into SSA form afterwards.

use crate::debug;
use crate::uses::{self, Homes};
use base::{HashMap, IdVec};
use ir::{Access, Block, Exit, Function, LineId, Op, SlotData, Type, Value};

/// Sends through a slot each value that is defined in a region and used outside it. A region goes by
/// the number that `region` gives its blocks.
pub fn isolate(function: &mut Function, word: Type, region: impl Fn(Block) -> Option<u32>) {
    let homes = Homes::of(function);
    let leaves = |value, block| homes.get(value).and_then(&region).is_some_and(|own| Some(own) != region(block));
    let mut leaving = Vec::new();
    uses::each_use(function, |value, block| leaving.extend(leaves(value, block).then_some((block, value))));
    let mut slots: IdVec<Value, Option<Value>> = IdVec::default();
    for group in leaving.chunk_by(|first, second| first.0 == second.0) {
        let (block, mut loads) = (group[0].0, HashMap::<Value, Value>::default());
        let mut instructions = Vec::new();
        for &(_, value) in group {
            let slot = *slots.entry(value).get_or_insert_with(|| slot_for(function, value, word, &homes));
            loads.entry(value).or_insert_with(|| {
                let load =
                    function.add_value(function.ty(value), Op::Load { address: slot, offset: 0, access: Access::ANY });
                *instructions.push_mut(load)
            });
        }
        let own = std::mem::take(&mut function.blocks[block].instructions);
        own.iter().for_each(|&user| function.map_operands(user, |value| loads.get(&value).copied().unwrap_or(value)));
        function.map_exit_operands(block, |value| loads.get(&value).copied().unwrap_or(value));
        instructions.extend(own);
        function.blocks[block].instructions = instructions;
    }
    debug::isolate_bindings(function, &homes, &slots, leaves);
}

/// A new slot, which the value's block stores it in as it ends.
fn slot_for(function: &mut Function, value: Value, word: Type, homes: &Homes) -> Value {
    let address = new_slot(function, function.ty(value), word);
    let store = function.add_value(Type::Void, Op::Store { address, offset: 0, value, access: Access::ANY });
    let home = homes.get(value).expect("only values in blocks leave a region");
    function.blocks[home].instructions.push(store);
    address
}

pub fn new_slot(function: &mut Function, ty: Type, word: Type) -> Value {
    let size = ty.size().next_power_of_two();
    let slot = function.slots.push(SlotData { size: size.into(), align: size, is_buffer: false });
    function.add_value(word, Op::Slot(slot))
}

/// Whether a block may exist twice. Assembly may define labels, and named blocks have one address.
pub fn can_copy(function: &Function, block: Block) -> bool {
    let data = &function.blocks[block];
    !matches!(data.exit, Exit::Indirect { .. })
        && !data.instructions.iter().any(|&value| matches!(function.op(value), Op::Assembly { .. }))
}

/// What became of the originals in a copy.
#[derive(Default)]
pub struct Copies {
    pub blocks: HashMap<Block, Block>,
    pub values: HashMap<Value, Value>,
}

impl Copies {
    pub fn value(&self, original: Value) -> Value {
        self.values.get(&original).copied().unwrap_or(original)
    }
}

/// Copies blocks that are listed with definitions before uses. The copies' edges still lead to the
/// originals, and the copies are not in the order yet.
pub fn copy_blocks(function: &mut Function, blocks: &[Block]) -> Copies {
    let mut copies = Copies::default();
    for &block in blocks {
        let mut data = function.blocks[block].clone();
        for value in data.parameters.iter_mut().chain(&mut data.instructions) {
            let ir::Instruction { op, ty, line } = function.values[*value];
            let copy = copy_instruction(function, op, ty, line);
            function.map_operands(copy, |operand| copies.value(operand));
            copies.values.insert(std::mem::replace(value, copy), copy);
        }
        match &mut data.exit {
            Exit::Return(results) => *results = function.arguments.add(function.arguments[*results].to_vec()),
            Exit::Table { entries, .. } => *entries = function.tables.add(function.tables[*entries].to_vec()),
            _ => {}
        }
        let copy = function.blocks.push(data);
        function.map_exit_operands(copy, |operand| copies.value(operand));
        copies.blocks.insert(block, copy);
    }
    debug::copy_lines(function, blocks, &copies);
    copies
}

fn copy_instruction(function: &mut Function, mut op: Op, ty: Type, line: Option<LineId>) -> Value {
    if let Op::Call { arguments, .. } | Op::Assembly { arguments, .. } = &mut op {
        *arguments = function.arguments.add(function.arguments[*arguments].to_vec());
    }
    function.add_instruction(ty, op, line)
}

/// Gives one edge a copy of its target all to itself, and returns the copy.
pub fn copy_for_edge(function: &mut Function, source: Block, edge: usize) -> Block {
    let target = function.blocks[source].edges[edge].target;
    let copy = copy_blocks(function, &[target]).blocks[&target];
    function.blocks[source].edges[edge].target = copy;
    copy
}
