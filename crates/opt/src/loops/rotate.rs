//! Turns `while (test) body` into `if (test) do body while (test)`, by giving the way in a copy of the
//! header. A round then takes one jump, and the body is sure to run once the loop is entered.

use super::{Shape, shapes, with_preheaders};
use crate::module::Module;
use crate::{clone, uses};
use base::{HashSet, Id};
use ir::{Block, Exit, Function, Level};

pub fn rotate(function: &mut Function, module: &Module) -> bool {
    let Some(flow) = with_preheaders(function) else { return false };
    let chosen: Vec<Shape> = shapes(&flow).filter(|shape| should_rotate(function, shape)).collect();
    let headers: HashSet<Block> = chosen.iter().map(|shape| shape.data.header).collect();
    if !chosen.is_empty() {
        clone::isolate(function, module.options.word, |block| headers.contains(&block).then_some(block.index() as u32));
        chosen.iter().for_each(|shape| _ = clone::copy_for_edge(function, shape.preheader, 0));
        function.sort_blocks();
    }
    !chosen.is_empty()
}

fn should_rotate(function: &Function, shape: &Shape) -> bool {
    let (header, most) = (shape.data.header, if function.traits.level == Level::Size { 2 } else { 16 });
    matches!(function.blocks[header].exit, Exit::Branch { .. })
        && shape.can_leave_from(function, header)
        && !shape.back_edges().any(|(latch, _)| shape.can_leave_from(function, latch))
        && uses::cost_of_blocks(function, &[header]) <= most
        && clone::can_copy(function, header)
}
