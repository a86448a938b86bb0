//! The function as one list of instructions, first to last.
//!
//! Instruction `i` reads at point `2i` and writes at point `2i + 1`. Moves can be inserted at even
//! points. Each block begins with a marker, and ends with one unless its last instruction leaves it, so
//! that there is a place for moves on either side of its real instructions.

use super::Shared;
use super::liveness::{Live, Span};
use crate::code::{Action, Code, CodeBlock, Ending, Instruction, Role};
use crate::machine::Machine;
use crate::register::{Class, Register, Registers};
use base::{Id, IdVec};
use ir::{Frequencies, Function};
use smallvec::SmallVec;

pub struct Program<M: Machine> {
    pub instructions: Vec<Instruction<M::Operation>>,
    pub blocks: Vec<Block>,
    block_of: Vec<u32>,
    /// How many instructions before each one are calls.
    calls_before: Vec<u32>,
}

pub struct Block {
    pub span: Span,
    pub frequency: f32,
    pub predecessors: SmallVec<[u32; 2]>,
    /// Block boundaries that edges join form a junction, at which a value has just one place.
    pub junction_in: u32,
    pub junction_out: u32,
    pub has_frame: bool,
}

/// An instruction costs its space even if it never runs.
fn weight(function: &Function, frequency: f32) -> f32 {
    if function.traits.level == ir::Level::Size { 1.0 + frequency.sqrt() / 4.0 } else { frequency + 0.005 }
}

fn marker_count<Condition>(block: &CodeBlock<Condition>) -> usize {
    if matches!(block.ending, Ending::None) && !block.instructions.is_empty() { 1 } else { 2 }
}

/// They are the largest table of all, so the blocks are moved apart where they lie, starting from the far end.
fn take_with_markers<M: Machine>(code: &mut Code<M>) -> Vec<Instruction<M::Operation>> {
    let (mut instructions, markers) =
        (std::mem::take(&mut code.instructions), code.blocks.iter().map(marker_count).sum());
    let mut end = instructions.len() + markers;
    instructions.reserve_exact(markers);
    instructions.resize(end, Instruction::marker());
    for block in code.blocks.iter().rev() {
        let (length, start) = (block.instructions.len(), block.instructions.start as usize);
        instructions.copy_within(start..start + length, end - 1 - length);
        instructions[end - 1] = Instruction::marker();
        end -= length + marker_count(block);
        instructions[end..][..marker_count(block) - 1].fill(Instruction::marker());
    }
    instructions.reverse();
    instructions.truncate(instructions.len() - end);
    instructions
}

/// The registers that a call may change. Whatever changes them all counts as one.
pub fn clobbered<M: Machine>() -> Registers {
    (M::registers(Class::Integer) | M::registers(Class::Float)) & !M::PRESERVED
}

fn count_calls<M: Machine>(instructions: &[Instruction<M::Operation>], code: &Code<M>) -> Vec<u32> {
    let mut count = 0;
    let counts = instructions.iter().map(|instruction| {
        count += u32::from(code.implicit_of(instruction).writes & clobbered::<M>() == clobbered::<M>());
        count
    });
    [0].into_iter().chain(counts).collect()
}

impl<M: Machine> Program<M> {
    /// Takes the instructions out of the code.
    pub fn new(function: &Function, frequencies: &Frequencies, code: &mut Code<M>) -> Program<M> {
        let instructions = take_with_markers(code);
        let (blocks, block_of) = (Vec::with_capacity(code.blocks.len()), Vec::with_capacity(instructions.len()));
        let calls_before = count_calls(&instructions, code);
        let mut program = Program { instructions, blocks, block_of, calls_before };
        let mut numbers = IdVec::<ir::Block, u32>::filled(function.blocks.len(), 0);
        for (number, block) in (0..).zip(code.blocks.iter().rev()) {
            let start = program.block_of.len();
            program.block_of.resize(start + block.instructions.len() + marker_count(block), number);
            program.blocks.push(Block {
                span: Span { from: 2 * start as u32, to: 2 * program.block_of.len() as u32 },
                frequency: weight(function, frequencies.blocks[block.block]),
                predecessors: SmallVec::new(),
                junction_in: 2 * number,
                junction_out: 2 * number + 1,
                has_frame: block.has_frame,
            });
            numbers[block.block] = number;
        }
        for (number, block) in (0..).zip(code.blocks.iter().rev()) {
            function.blocks[block.block]
                .successors()
                .for_each(|next| program.blocks[numbers[next] as usize].predecessors.push(number));
        }
        program.find_junctions();
        program
    }

    /// With no critical edges, a junction is one block's exit or one block's entry.
    fn find_junctions(&mut self) {
        for index in 0..self.blocks.len() {
            match self.blocks[index].predecessors.clone()[..] {
                [only] => self.blocks[index].junction_in = self.blocks[only as usize].junction_out,
                ref several => {
                    several.iter().for_each(|&source| self.blocks[source as usize].junction_out = 2 * index as u32)
                }
            }
        }
    }

    #[inline]
    pub fn block_at(&self, instruction: u32) -> u32 {
        self.block_of[instruction as usize]
    }

    #[inline]
    pub fn frequency(&self, instruction: u32) -> f32 {
        self.blocks[self.block_at(instruction) as usize].frequency
    }

    /// Whether any of the instructions from `first` up to `last` is a call.
    pub fn has_call(&self, first: u32, last: u32) -> bool {
        self.calls_before[last as usize] > self.calls_before[first as usize]
    }

    pub fn is_last_in_block(&self, instruction: u32) -> bool {
        self.blocks[self.block_at(instruction) as usize].span.to == 2 * instruction + 2
    }

    pub fn shared_by(&self, live: &Live) -> Shared {
        let mut writes = live.uses.iter().filter(|mention| mention.role.writes());
        let constant =
            match (writes.next().map(|only| self.instructions[only.instruction as usize].action), writes.next()) {
                (Some(Action::Materialize { value, .. }), None) => Some(value),
                _ => None,
            };
        Shared { hull: live.hull(), constant, slot: None, latest: None }
    }

    /// Each virtual register that an instruction names, with its place among the operands.
    pub fn virtual_operands(&self) -> impl Iterator<Item = (u32, usize, Register, Role)> {
        let operands = (0..).zip(&self.instructions).flat_map(|(index, instruction)| {
            (0..4).map(move |operand| (index, operand, instruction.registers[operand], instruction.roles[operand]))
        });
        operands.filter(|(_, _, register, _)| register.index() >= Register::PHYSICAL)
    }
}
