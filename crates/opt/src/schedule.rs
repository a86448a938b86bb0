//! Instruction scheduling, by list, from the bottom of each block up.
//!
//! The program's order stands unless there is a reason to leave it. While registers are plentiful, a slow instruction
//! is moved away from its users, so that a processor that runs in order has something to do meanwhile. When they are
//! short, whatever frees most goes next.

use crate::memory::{Aliases, Location};
use crate::module::Module;
use crate::uses;
use base::{HashMap, IdVec};
use ir::{Binary, Function, Op, Type, Unary, Value};
use smallvec::SmallVec;
use std::cell::LazyCell;
use target::Pipeline;

/// A long block is taken this many instructions at a time.
const MAX_REGION: usize = 160;
const MIN_REGION: usize = 4;

/// Integers, then floats and vectors.
type Pressure = [i32; 2];

#[derive(Clone, Default)]
struct Node {
    /// The nodes whose values it uses.
    operands: SmallVec<[usize; 3]>,
    /// Those, and the ones that must come before it because they touch the same memory.
    before: SmallVec<[usize; 3]>,
    /// How many that must come after it have yet to be placed.
    waiting: u32,
    /// Something that is already placed, or is outside the region, uses it.
    is_live: bool,
    /// Counted from the bottom, the first place at which its users will not have to wait for it.
    earliest: usize,
    latency: usize,
    class: Option<usize>,
}

#[derive(Clone)]
struct Region {
    nodes: Vec<Node>,
    /// The registers that are left for the region's own values.
    room: Pressure,
}

pub fn schedule(function: &mut Function, module: &Module) -> bool {
    let (pipeline, mut orders) = (module.options.target.pipeline(), Vec::new());
    let (aliases, uses) =
        (LazyCell::new(|| Aliases::of(function, module)), LazyCell::new(|| uses::count_uses(function)));
    let least = if pipeline.is_in_order { MIN_REGION } else { 2 * usize::from(pipeline.registers[0]) };
    // A debugger reads a variable in a slot from there, so nothing passes a store to one.
    let is_free = |&value: &Value| match function.op(value) {
        op @ Op::Store { .. } => {
            !op.is_volatile()
                && Location::written_by(function, value).is_some_and(|place| aliases.slot(function, place).is_none())
        }
        op => !op.has_effect() && !matches!(op, Op::Result(_) | Op::Special(_) | Op::ThreadLocal { .. }),
    };
    for &block in function.order.iter().filter(|&&block| function.blocks[block].instructions.len() >= least) {
        let runs = function.blocks[block].instructions.chunk_by(|first, second| is_free(first) && is_free(second));
        let arrange = |values: &[Value]| -> Vec<Value> {
            let order =
                (values.len() >= least).then(|| Region::of(function, values, &aliases, &uses, pipeline).best_order());
            order
                .flatten()
                .map_or_else(|| values.into(), |order| order.into_iter().rev().map(|index| values[index]).collect())
        };
        orders.push((block, runs.flat_map(|run| run.chunks(MAX_REGION)).flat_map(arrange).collect()));
    }
    drop((aliases, uses));
    orders.into_iter().for_each(|(block, order)| function.blocks[block].instructions = order);
    false
}

/// How many other instructions can usefully go between this one and its user.
fn latency(op: Op) -> usize {
    match op {
        Op::Binary { operator, .. } if operator.is_division() || operator == Binary::FloatDivide => 8,
        Op::Binary { operator, .. } if operator.is_float() => 3,
        Op::Unary(Unary::SquareRoot, _) => 8,
        Op::Load { .. } | Op::Intrinsic { .. } | Op::Unary(Unary::IntegerToFloat | Unary::FloatToInteger, _) => 2,
        _ => 0,
    }
}

fn class_of(ty: Type) -> Option<usize> {
    (ty != Type::Void).then_some(usize::from(!ty.is_integer()))
}

impl Region {
    fn of(
        function: &Function,
        values: &[Value],
        aliases: &Aliases,
        uses: &IdVec<Value, u32>,
        pipeline: Pipeline,
    ) -> Region {
        let mut region = Region { nodes: Vec::new(), room: pipeline.registers.map(i32::from) };
        let (mut numbers, mut inner_uses, mut touches) =
            (HashMap::<Value, Option<usize>>::default(), vec![0; values.len()], Vec::new());
        for (index, &value) in values.iter().enumerate() {
            let latency = if pipeline.is_in_order { latency(function.op(value)) } else { 0 };
            let mut node = Node { latency, class: class_of(function.ty(value)), ..Node::default() };
            function.each_operand(value, |operand| {
                let number = numbers.entry(operand).or_insert_with(|| {
                    let class = class_of(function.ty(operand)).filter(|_| !function.op(operand).is_fixed());
                    class.into_iter().for_each(|class| region.room[class] -= 1);
                    None
                });
                number.iter().for_each(|&number| inner_uses[number] += 1);
                node.operands.extend(number.filter(|number| !node.operands.contains(number)));
            });
            node.before = node.operands.clone();
            if let Some(place) = Location::touched_by(function, value) {
                node.before.extend(conflicts(function, aliases, &touches, place, node.class.is_none()));
                touches.push((index, place, node.class.is_none()));
            }
            node.before.iter().for_each(|&earlier| region.nodes[earlier].waiting += 1);
            region.nodes.push(node);
            numbers.insert(value, Some(index));
        }
        (0..values.len()).for_each(|index| region.nodes[index].is_live = uses[values[index]] > inner_uses[index]);
        region
    }

    /// A better order than the program's, from last to first, if there is one.
    fn best_order(self) -> Option<Vec<usize>> {
        let (_, own_excess) = self.clone().place_all(|_, ready, _, _| ready.iter().copied().max());
        if own_excess == 0 && self.nodes.iter().all(|node| node.latency == 0) {
            return None;
        }
        let (order, excess) = self.place_all(Region::choose);
        (excess == 0 || 4 * excess < 3 * own_excess).then_some(order)
    }

    /// Also says by how much the registers are overfull, added up over all the instructions.
    fn place_all(mut self, choose: impl Fn(&Region, &[usize], Pressure, usize) -> Option<usize>) -> (Vec<usize>, i32) {
        let mut ready: Vec<usize> = (0..self.nodes.len()).filter(|&index| self.nodes[index].waiting == 0).collect();
        let (mut order, mut pressure, mut excess) = (Vec::new(), [0; 2], 0);
        self.nodes
            .iter()
            .filter(|node| node.is_live)
            .filter_map(|node| node.class)
            .for_each(|class| pressure[class] += 1);
        while let Some(index) = choose(&self, &ready, pressure, order.len()) {
            ready.retain(|&other| other != index);
            order.push(index);
            let change = self.change(index);
            pressure = [0, 1].map(|class| pressure[class] + change[class]);
            excess += (0..2).map(|class| (pressure[class] - self.room[class].max(2)).max(0)).sum::<i32>();
            let Node { operands, before, .. } = std::mem::take(&mut self.nodes[index]);
            for operand in operands {
                let node = &mut self.nodes[operand];
                (node.is_live, node.earliest) = (true, order.len() + node.latency);
            }
            for earlier in before {
                self.nodes[earlier].waiting -= 1;
                ready.extend((self.nodes[earlier].waiting == 0).then_some(earlier));
            }
        }
        (order, excess)
    }

    /// Placing a node ends its own life, and starts its operands'.
    fn change(&self, index: usize) -> Pressure {
        let (node, mut change) = (&self.nodes[index], [0; 2]);
        node.class.filter(|_| node.is_live).into_iter().for_each(|class| change[class] -= 1);
        let born = node.operands.iter().map(|&operand| &self.nodes[operand]).filter(|operand| !operand.is_live);
        born.filter_map(|operand| operand.class).for_each(|class| change[class] += 1);
        change
    }

    fn choose(&self, ready: &[usize], pressure: Pressure, placed: usize) -> Option<usize> {
        let is_tight = [0, 1].map(|class| pressure[class] + 2 >= self.room[class]);
        let strain =
            |index| (0..2).filter(|&class| is_tight[class]).map(|class| self.change(index)[class]).sum::<i32>();
        match is_tight {
            [false, false] => ready.iter().copied().max_by_key(|&index| (self.nodes[index].earliest <= placed, index)),
            // Finishing the expression that was started last frees its registers soonest.
            _ => ready.iter().copied().max_by_key(|&index| (-strain(index), self.nodes[index].earliest, index)),
        }
    }
}

/// The earlier loads and stores that this one must follow. Stores keep their order, and types count only for a load.
fn conflicts<'a>(
    function: &'a Function,
    aliases: &'a Aliases,
    earlier: &'a [(usize, Location, bool)],
    place: Location,
    is_store: bool,
) -> impl Iterator<Item = usize> {
    let place = if is_store { place.untyped() } else { place };
    let is_in_the_way = move |&&(_, other, was_store): &&(usize, Location, bool)| {
        is_store && was_store || (is_store || was_store) && aliases.may_overlap(function, other, place)
    };
    earlier.iter().filter(is_in_the_way).map(|&(index, ..)| index)
}
