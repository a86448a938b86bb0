//! The simplifier: one walk down the dominator tree that folds constants, applies algebraic rules, reuses
//! values already computed or loaded, and settles the branches that earlier tests decide.
//!
//! A rule builds its result with [`Simplifier::make`], which simplifies in turn, so rules compose.

mod arithmetic;
mod bits;
mod calls;
mod compare;
mod computed;
mod convert;
mod divide;
mod facts;
mod library;
mod memory;
mod range;
mod vocabulary;

pub use facts::implies;
pub use range::tested_range;

use crate::constants::chosen_edge;
use crate::fold;
use crate::memory::{Aliases, History};
use crate::module::Module;
use crate::uses::{self, Replacements};
use base::IdVec;
use computed::{Computed, without_promises};
use ir::{Block, Dominators, Exit, Function, LineId, Op, Predecessors, Reach, Type, Value};

/// Rules stop firing this far inside one another, whatever they are.
const MAX_NESTING: u8 = 24;
/// How many blocks back a value may be taken from. Each one that is taken stays live through them all, and later stages
/// pay for every such pair.
const MAX_REUSE_DISTANCE: u32 = 1000;
/// The same for a comparison, which is as quick to make again as to test.
const MAX_COMPARISON_DISTANCE: u32 = 64;

struct Simplifier<'a> {
    function: &'a mut Function,
    module: &'a Module<'a>,
    predecessors: Predecessors,
    dominators: Dominators,
    replacements: Replacements,
    computed: Computed,
    memory: memory::Known<'a>,
    calls: calls::Calls,
    facts: facts::Facts,
    /// The bits of each value that are known to be zero.
    zeros: IdVec<Value, u64>,
    /// As they were before the walk, and so only a guide.
    uses: IdVec<Value, u32>,
    states: IdVec<Block, State>,
    block: Block,
    output: Vec<Value>,
    line: Option<LineId>,
    nesting: u8,
    /// Something has happened that another round could build on.
    has_progressed: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    Waiting,
    Reached,
    Unreachable,
}

pub fn simplify(function: &mut Function, module: &Module) -> bool {
    let predecessors = Predecessors::of(function);
    let mut simplifier = Simplifier {
        dominators: Dominators::of(function, &function.order, &predecessors),
        predecessors,
        module,
        replacements: Replacements::default(),
        computed: Computed::new(function),
        memory: memory::Known::new(History::new(function, Aliases::of(function, module))),
        calls: calls::Calls::default(),
        facts: facts::Facts::default(),
        zeros: IdVec::default(),
        uses: uses::count_uses(function),
        states: function.blocks.iter().map(|_| State::Waiting).collect(),
        block: function.entry(),
        output: Vec::new(),
        line: None,
        nesting: 0,
        has_progressed: false,
        function,
    };
    simplifier.run();
    simplifier.has_progressed
}

impl Simplifier<'_> {
    fn run(&mut self) {
        for block in self.dominators.preorder.clone() {
            self.block = block;
            let is_entered = block == self.function.entry()
                || self.ways_in(block).any(|(source, _)| !self.dominators.dominates(block, source));
            let is_reached =
                is_entered && self.dominators.parent(block).is_none_or(|parent| self.states[parent] == State::Reached);
            if is_reached {
                self.visit(block);
            }
            self.states[block] = if is_reached { State::Reached } else { State::Unreachable };
        }
        // Only settling a branch changes the order, and that counts as progress.
        if self.has_progressed {
            self.function.sort_blocks();
        }
        self.settle_loop_parameters();
        self.replacements.apply(self.function);
    }

    /// The edges into a block that are not known to be dead.
    fn ways_in(&self, block: Block) -> impl Iterator<Item = (Block, usize)> {
        let edges = self.predecessors.edges(block).iter().map(|&(source, edge)| (source, edge as usize));
        edges.filter_map(move |(source, edge)| {
            let data = &self.function.blocks[source];
            let edge = if data.exit == Exit::Jump { 0 } else { edge };
            (self.states[source] != State::Unreachable && data.edges.get(edge)?.target == block)
                .then_some((source, edge))
        })
    }

    fn visit(&mut self, block: Block) {
        self.settle_parameters(block);
        self.learn_from_way_in(block);
        self.memory.enter(block);
        let mut instructions = std::mem::take(&mut self.function.blocks[block].instructions);
        for &value in &instructions {
            self.instruction(value);
        }
        self.exit(block);
        instructions.clear();
        instructions.append(&mut self.output);
        self.function.blocks[block].instructions = instructions;
    }

    /// A parameter that always gets the same value is that value.
    fn settle_parameters(&mut self, block: Block) -> bool {
        let ways_in: Vec<(Block, usize)> =
            if self.function.blocks[block].parameters.is_empty() { Vec::new() } else { self.ways_in(block).collect() };
        let are_all_seen =
            !ways_in.is_empty() && ways_in.iter().all(|&(source, _)| self.states[source] == State::Reached);
        let mut has_settled = false;
        for index in 0..self.function.blocks[block].parameters.len() {
            let parameter = self.function.blocks[block].parameters[index];
            let arguments = ways_in.iter().map(|&edge| self.replacements.resolve(self.function.argument(edge, index)));
            let others = arguments.filter(|&argument| argument != parameter);
            let zeros =
                if are_all_seen { !others.clone().fold(0, |all, argument| all | self.possible(argument)) } else { 0 };
            if let Some(only) = self.sole_value(others).filter(|_| self.replacements.resolve(parameter) == parameter) {
                self.replacements.set(parameter, only);
                has_settled = true;
            }
            *self.zeros.entry(parameter) = zeros;
        }
        has_settled
    }

    /// An undefined value may be taken to be any fixed one, but no other is sure to be available.
    fn sole_value(&self, mut values: impl Iterator<Item = Value> + Clone) -> Option<Value> {
        let first = values.clone().find(|&value| self.op(value) != Op::Undefined).or_else(|| values.clone().next())?;
        let is_same = |value| {
            value == first
                || self.op(first).is_fixed() && (self.op(value) == self.op(first) || self.op(value) == Op::Undefined)
        };
        values.all(is_same).then_some(first)
    }

    /// A loop's parameters can be judged only when its body has been seen.
    fn settle_loop_parameters(&mut self) {
        for index in (1..self.function.order.len()).rev() {
            self.has_progressed |= self.settle_parameters(self.function.order[index]);
        }
    }

    /// The value that stands for an operand. Equal fixed values become one.
    #[inline]
    fn resolve(&mut self, value: Value) -> Value {
        let value = self.replacements.resolve(value);
        let op = self.op(value);
        if !op.is_fixed() {
            return value;
        }
        let op = match op {
            Op::Address { symbol, offset, .. } if self.module.facts[symbol].is_final => {
                Op::Address { symbol, reach: Reach::Direct, offset }
            }
            other => other,
        };
        self.function.values[value].op = op;
        self.computed.first_like(self.function, value, self.block)
    }

    fn instruction(&mut self, value: Value) {
        let ir::Instruction { mut op, ty, line } = self.function.values[value];
        op.each_operand_mut(|operand| *operand = self.resolve(*operand));
        for index in 0..op.arguments().len() {
            self.function.arguments[op.arguments()][index].value =
                self.resolve(self.function.arguments[op.arguments()][index].value);
        }
        (self.function.values[value].op, self.line) = (op, line);
        let result = if op.is_computation() { self.compute(op, ty, Some(value)) } else { self.act(value) };
        self.replacements.set(value, result);
    }

    /// A value for the computation: a simpler one, an earlier one, or else `original` or a new one.
    fn compute(&mut self, op: Op, ty: Type, original: Option<Value>) -> Value {
        self.nesting += 1;
        let simpler = if self.nesting < MAX_NESTING { self.rewrite(op, ty) } else { None };
        self.nesting -= 1;
        simpler.or_else(|| self.reuse(op, ty)).unwrap_or_else(|| {
            let value = original.unwrap_or_else(|| self.function.add_instruction(ty, op, self.line));
            self.computed.note(self.function, value, self.block);
            *self.zeros.entry(value) = !self.possible_bits_of(op, ty);
            *self.output.push_mut(value)
        })
    }

    fn reuse(&mut self, op: Op, ty: Type) -> Option<Value> {
        let (value, home) = self.computed.find(self.function, op, ty)?;
        let furthest = if matches!(op, Op::Compare(..)) { MAX_COMPARISON_DISTANCE } else { MAX_REUSE_DISTANCE };
        let distance = || self.dominators.rank(self.block) - self.dominators.rank(home);
        if !self.dominators.dominates(home, self.block) || distance() > furthest {
            return None;
        }
        if op == without_promises(op) {
            self.function.values[value].op = op;
        }
        Some(value)
    }

    fn rewrite(&mut self, op: Op, ty: Type) -> Option<Value> {
        // Rules may use an operand twice, and an undefined one could differ between the uses.
        let mut settled = op;
        settled.each_operand_mut(|operand| {
            if self.op(*operand) == Op::Undefined && self.ty(*operand).is_integer() && !matches!(op, Op::Select { .. })
            {
                *operand = self.constant(self.ty(*operand), 0);
            }
        });
        if settled != op {
            return Some(self.make(ty, settled));
        }
        if let Some(number) = fold::evaluate(self.function, op, ty, |operand| self.function.constant(operand)) {
            return Some(self.constant(ty, number));
        }
        match op {
            Op::Unary(operator, operand) => self.rewrite_unary(operator, ty, operand),
            Op::Binary { operator, left, right, no_overflow } => {
                self.rewrite_binary(operator, left, right, no_overflow)
            }
            Op::Compare(condition, left, right) => self.rewrite_compare(condition, left, right),
            Op::Select { condition, then, otherwise } => self.rewrite_select(condition, then, otherwise),
            _ => None,
        }
    }

    fn exit(&mut self, block: Block) {
        let mut data = std::mem::take(&mut self.function.blocks[block]);
        data.edges
            .iter_mut()
            .flat_map(|edge| &mut edge.arguments)
            .chain(data.exit.operand_mut())
            .for_each(|operand| *operand = self.resolve(*operand));
        self.line = data.exit_line;
        if let Exit::Branch { condition, .. } = &mut data.exit {
            *condition = self.truth(*condition);
        }
        let chosen =
            data.exit.operand().and_then(|chooser| chosen_edge(self.function, data.exit, self.known_number(chooser)?));
        self.function.blocks[block] = data;
        if let Some(edge) = chosen {
            self.function.keep_edge(block, edge);
            self.has_progressed = true;
        }
    }
}
