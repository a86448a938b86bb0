//! The way through the code generator for an optimized function.

use crate::code::{Action, Code};
use crate::debug::locations::{self, Definitions, Names};
use crate::frame::{self, Frame};
use crate::machine::Machine;
use crate::register::{Class, Registers};
use crate::survey::Survey;
use crate::{Options, allocate, layout, select};
use base::Result;
use ir::{Flow, Frequencies, Function, Op, Predecessors};

pub fn compile<M: Machine>(function: &mut Function, options: &Options) -> Result<(Code<M>, Frame)> {
    split_critical_edges(function);
    let (flow, mut code) = (Flow::of(function), Code::default());
    let frequencies = Frequencies::of(function, &flow);
    let definitions = select(function, options, &mut code)?;
    let has_frame_pointer = frame::needs_frame_pointer(function, &code, options);
    if has_room_without_frame::<M>()
        && !frame::needs_canary(function, &code, options.stack_protector)
        && !code.needs.moves_stack
        && !options.probe_stack
    {
        narrow_frame(function, &flow, &mut code);
    }
    let usable = !if has_frame_pointer { Registers::of(&[M::FRAME_POINTER]) } else { Registers::EMPTY };
    allocate::allocate(function, &frequencies, &mut code, usable & !frame::reserved::<M>(function));
    if code.blocks.iter().any(|block| {
        !block.has_frame && code.of_block(block).iter().any(|instruction| needs_frame(function, &code, instruction))
    }) {
        code.blocks.iter_mut().for_each(|block| block.has_frame = true);
        code.frame_block = None;
    }
    M::settle(function, &mut code);
    M::improve(function, &mut code);
    layout::lay_out(function, &flow, &frequencies, &mut code);
    drop((flow, frequencies));
    let frame = Frame::lay_out(function, &code, options);
    definitions.iter().for_each(|definitions| locations::locate(function, &mut code, &frame, definitions));
    Ok((code, frame))
}

/// Selects instructions and, if there are variables to follow, notes which of them computes each value.
fn select<M: Machine>(function: &mut Function, options: &Options, code: &mut Code<M>) -> Result<Option<Definitions>> {
    let (mut selection, names) = (Survey::default(), Names::give(function));
    select::select(function, options, &mut selection, code)?;
    Ok(names.map(|names| Definitions::find(names, &selection, code)))
}

/// Gives each edge a place for moves: the end of its source, the start of its target, or a block between.
pub fn split_critical_edges(function: &mut Function) {
    let predecessors = Predecessors::of(function);
    for index in 0..function.order.len() {
        let block = function.order[index];
        for edge in 0..function.blocks[block].edges.len() {
            let data = &function.blocks[block];
            if data.exit != ir::Exit::Jump
                && (predecessors.edges(data.edges[edge].target).len() > 1 || !data.edges[edge].arguments.is_empty())
            {
                function.split_edge(block, edge);
            }
        }
    }
    function.sort_blocks();
}

/// Before the prologue, code must do without the preserved registers.
fn has_room_without_frame<M: Machine>() -> bool {
    (M::registers(Class::Integer) & !M::PRESERVED).0.count_ones() >= 4
}

/// Shrink-wrapping: the prologue waits until the block that the optimizer has chosen for it.
fn narrow_frame<M: Machine>(function: &Function, flow: &Flow, code: &mut Code<M>) {
    let Some(start) =
        function.traits.frame_block.filter(|start| function.order.contains(start) && !flow.loops.is_header(*start))
    else {
        return;
    };
    let is_inside = |block| flow.dominators.dominates(start, block);
    if function.order.iter().all(|&block| !is_inside(block) || function.blocks[block].successors().all(is_inside)) {
        code.blocks.iter_mut().for_each(|block| block.has_frame = is_inside(block.block));
        code.frame_block = Some(start);
    }
}

fn needs_frame<M: Machine>(
    function: &Function,
    code: &Code<M>,
    instruction: &crate::code::Instruction<M::Operation>,
) -> bool {
    !(code.fixed_by(instruction).writes & M::PRESERVED).is_empty()
        || match &instruction.action {
            Action::Spill(..) | Action::Reload(..) => true,
            Action::Materialize { value, .. } => matches!(function.op(*value), Op::Slot(_)),
            Action::Machine(operation) => M::needs_frame(operation),
            Action::Copy(_) | Action::Marker => false,
        }
}
