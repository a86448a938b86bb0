//! One round of a loop as a straight run of instructions. Every lane must go the same way, so both sides of each
//! branch are computed, and a select stands where they meet.
//!
//! The instructions are copies that belong to no block. The loop itself stays, to do the rounds that are left over.

use super::{Attempt, require};
use crate::loops::Shape;
use crate::memory::Location;
use crate::uses;
use base::{HashMap, HashSet};
use ir::{Binary, Block, Builder, Condition, Exit, Function, Op, Type, Unary, Value};

const MAX_INSTRUCTIONS: usize = 250;
const MAX_BLOCKS: usize = 16;

pub struct Body {
    /// What is the same on every round, and so can be done beforehand.
    pub uniform: Vec<Value>,
    /// The header's parameters, then all that depends on them.
    pub varying: Vec<Value>,
    pub carried: Vec<Carried>,
    /// The loads and stores in order, each with the place that the original touches.
    pub accesses: Vec<(Value, Location)>,
    /// The comparison that holds if there is another round, or else if there is not.
    pub test: (Value, bool),
}

/// A parameter of the header.
#[derive(Clone, Copy)]
pub struct Carried {
    pub parameter: Value,
    pub start: Value,
    /// What the next round gets.
    pub next: Value,
}

/// The loop's one latch, and the index of its edge back to the header. Its other edge is the only way out.
pub fn latch(function: &Function, shape: &Shape) -> Attempt<(Block, usize)> {
    let blocks = &shape.data.blocks;
    require(blocks.len() <= MAX_BLOCKS && shape.instructions(function).count() <= MAX_INSTRUCTIONS, "it is too large")?;
    for value in shape.instructions(function) {
        match function.op(value) {
            Op::Call { .. } => return Err("it calls a function".into()),
            op @ (Op::Load { .. } | Op::Store { .. }) => require(!op.is_volatile(), "it touches volatile memory")?,
            op => require(op.is_computation(), "it has an effect other than a store")?,
        }
        require(function.ty(value) < Type::F80 || function.ty(value) == Type::Void, "its elements are too wide")?;
    }
    let mut exits = blocks.iter().copied().filter(|&block| shape.can_leave_from(function, block));
    match (shape.back_edges().collect::<Vec<_>>().as_slice(), exits.next(), exits.next()) {
        (&[(latch, edge)], Some(exit), None) if exit == latch => Ok((latch, edge)),
        _ => Err("it can end in the middle of a round".into()),
    }
}

struct Flattener<'a> {
    builder: &'a mut Builder,
    shape: &'a Shape<'a>,
    copies: HashMap<Value, Value>,
    /// When each block runs. Those that always do are left out.
    reached_when: HashMap<Block, Value>,
    accesses: Vec<(Value, Location)>,
    /// The loads that the original does not always do.
    doubtful: HashSet<Value>,
    may_raise_early: bool,
}

impl Body {
    pub fn of(
        function: &mut Function,
        shape: &Shape,
        (latch, edge): (Block, usize),
        options: &crate::Options,
    ) -> Attempt<Body> {
        let (instructions, flattened) = Builder::aside(function, options.target, None, |builder| {
            let (copies, reached_when, accesses, doubtful) = Default::default();
            let may_raise_early = options.loose_floats;
            let mut flattener = Flattener { builder, shape, copies, reached_when, accesses, doubtful, may_raise_early };
            shape.data.blocks.iter().try_for_each(|&block| flattener.block(block, latch))?;
            flattener.finish(latch, edge)
        });
        let mut body = flattened?;
        body.sort(function, instructions);
        Ok(body)
    }

    /// Drops what is not used, and tells what varies from what does not.
    fn sort(&mut self, function: &Function, mut instructions: Vec<Value>) {
        let results = self.carried.iter().map(|carried| carried.next).chain([self.test.0]);
        let mut used: HashSet<Value> = self.accesses.iter().map(|&(access, _)| access).chain(results).collect();
        for value in instructions.iter().rev() {
            if used.contains(value) {
                function.each_operand(*value, |operand| _ = used.insert(operand));
            }
        }
        instructions.retain(|value| used.contains(value));
        self.varying = self.carried.iter().map(|carried| carried.parameter).collect();
        let mut varies: HashSet<Value> = self.varying.iter().copied().collect();
        for value in instructions {
            let does_vary =
                function.ty(value) == Type::Void || function.any_operand(value, |operand| varies.contains(&operand));
            varies.extend(does_vary.then_some(value));
            if does_vary { &mut self.varying } else { &mut self.uniform }.push(value);
        }
    }
}

impl Flattener<'_> {
    fn copy_of(&self, value: Value) -> Value {
        self.copies.get(&value).copied().unwrap_or(value)
    }

    fn block(&mut self, block: Block, latch: Block) -> Attempt<()> {
        let data = self.builder.function.blocks[block].clone();
        require(matches!(data.exit, Exit::Jump | Exit::Branch { .. }), "it has a switch")?;
        let is_certain = self.shape.flow.dominators.dominates(block, latch);
        if block != self.shape.data.header {
            self.merge(block, &data.parameters, is_certain)?;
        }
        data.instructions.iter().try_for_each(|&value| self.instruction(value, is_certain))
    }

    /// Works out when the block runs, and what its parameters then are.
    fn merge(&mut self, block: Block, parameters: &[Value], is_certain: bool) -> Attempt<()> {
        let (flow, mut reached) = (self.shape.flow, None);
        for &(source, edge) in flow.predecessors.edges(block) {
            require(flow.dominators.rank(source) < flow.dominators.rank(block), "it has a cycle inside it")?;
            let taken = self.taken_when(source, edge);
            for (index, &parameter) in parameters.iter().enumerate() {
                let argument = self.copy_of(self.builder.function.argument((source, edge as usize), index));
                let earlier = self.copies.get(&parameter).copied();
                let chosen = earlier.map_or(argument, |earlier| self.select(taken, argument, earlier));
                self.copies.insert(parameter, chosen);
            }
            reached = Some(reached.map_or(taken, |earlier| self.builder.binary(Binary::Or, earlier, taken)));
        }
        self.reached_when.extend(reached.filter(|_| !is_certain).map(|reached| (block, reached)));
        Ok(())
    }

    fn taken_when(&mut self, source: Block, edge: u32) -> Value {
        let reached = self.reached_when.get(&source).copied();
        let Exit::Branch { condition, .. } = self.builder.function.blocks[source].exit else {
            return reached.unwrap_or_else(|| self.builder.constant(Type::I32, 1));
        };
        let mut test = self.copy_of(condition);
        if !matches!(self.builder.function.op(test), Op::Compare(..)) {
            test = self.builder.compare_with(Condition::NotEqual, test, 0);
        }
        let test = if edge == 0 { test } else { self.builder.binary_with(Binary::Xor, test, 1) };
        reached.map_or(test, |reached| self.builder.binary(Binary::And, reached, test))
    }

    /// Selects are kept in the form that [`patterns`](super::patterns) knows.
    fn select(&mut self, condition: Value, then: Value, otherwise: Value) -> Value {
        let (function, ty) = (&self.builder.function, self.builder.ty(then));
        match [condition, then, otherwise].map(|value| function.op(value)) {
            _ if then == otherwise => then,
            [Op::Binary { operator: Binary::Xor, left, right, .. }, ..]
                if function.constant(right) == Some(1) && matches!(function.op(left), Op::Compare(..)) =>
            {
                self.select(left, otherwise, then)
            }
            [_, Op::Unary(extension @ (Unary::SignExtend | Unary::ZeroExtend), first), Op::Unary(other, second)]
                if extension == other && function.ty(first) == function.ty(second) =>
            {
                let narrow = self.select(condition, first, second);
                self.builder.unary(extension, ty, narrow)
            }
            _ => self.builder.select(condition, then, otherwise),
        }
    }

    fn instruction(&mut self, value: Value, is_certain: bool) -> Attempt<()> {
        let (function, ir::Instruction { mut op, ty, line }) =
            (&self.builder.function, self.builder.function.values[value]);
        let place = Location::touched_by(function, value);
        require(place.is_some() || uses::is_speculable(function, op), "it divides integers")?;
        require(is_certain || ty != Type::Void, "it stores on some rounds and not on others")?;
        let may_raise = place.is_none() && uses::may_raise(function, op) && !self.may_raise_early;
        require(is_certain || !may_raise, "it has floating arithmetic that not every round does")?;
        op.each_operand_mut(|operand| *operand = self.copy_of(*operand));
        self.builder.line = line;
        let copy = match op {
            Op::Select { condition, then, otherwise } => self.select(condition, then, otherwise),
            Op::Binary { operator, left, right, .. } if !is_certain => self.builder.binary(operator, left, right),
            _ => self.builder.push(ty, op),
        };
        self.accesses.extend(place.map(|place| (copy, place)));
        self.doubtful.extend(place.filter(|_| !is_certain).map(|_| copy));
        self.copies.insert(value, copy);
        Ok(())
    }

    fn finish(self, latch: Block, edge: usize) -> Attempt<Body> {
        let is_touched = |place: Location| {
            self.accesses.iter().any(|(other, touched)| !self.doubtful.contains(other) && touched.covers(place))
        };
        require(
            self.accesses.iter().all(|&(_, place)| is_touched(place)),
            "it loads on some rounds and not on others",
        )?;
        let (function, shape) = (&self.builder.function, self.shape);
        let carried =
            function.blocks[shape.data.header].parameters.iter().enumerate().map(|(index, &parameter)| Carried {
                parameter,
                start: function.argument((shape.preheader, 0), index),
                next: self.copy_of(function.argument((latch, edge), index)),
            });
        let test = (self.copy_of(function.blocks[latch].exit.operand().ok_or("it never ends")?), edge == 0);
        Ok(Body { uniform: Vec::new(), varying: Vec::new(), carried: carried.collect(), test, accesses: self.accesses })
    }
}
