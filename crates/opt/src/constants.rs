//! Sparse conditional constant propagation (Wegman and Zadeck, 1991). It assumes that nothing runs and
//! nothing varies until shown otherwise, so it finds constants that go round a loop, which the
//! simplifier cannot.

use crate::fold;
use crate::module::Module;
use crate::uses::Replacements;
use base::IdVec;
use ir::{Block, Exit, Function, Op, Value};

/// Each round settles at least one more level of nested loops.
const MAX_ROUNDS: usize = 12;

#[derive(Clone, Copy, PartialEq)]
enum Knowledge {
    Unseen,
    Constant(i64),
    Varies,
}

struct Propagation<'a> {
    function: &'a Function,
    values: IdVec<Value, Knowledge>,
    runs: IdVec<Block, bool>,
    changed: bool,
}

pub fn propagate(function: &mut Function, _: &Module) -> bool {
    let Some(values) = solve(function) else { return false };
    let (mut replacements, mut changed) = (Replacements::default(), false);
    for (value, &knowledge) in values.enumerate() {
        if let Knowledge::Constant(number) = knowledge
            && !function.op(value).is_fixed()
        {
            replacements.set(value, function.add_constant(function.ty(value), number));
            changed = true;
        }
    }
    replacements.apply(function);
    changed
}

fn solve(function: &Function) -> Option<IdVec<Value, Knowledge>> {
    let initial = |instruction: &ir::Instruction| match instruction.op {
        Op::Constant(number) => Knowledge::Constant(number),
        op if op.is_fixed() => Knowledge::Varies,
        _ => Knowledge::Unseen,
    };
    let (values, runs) =
        (function.values.iter().map(initial).collect(), function.blocks.iter().map(|_| false).collect());
    let mut propagation = Propagation { function, values, runs, changed: false };
    propagation.runs[function.entry()] = true;
    function.blocks[function.entry()]
        .parameters
        .iter()
        .for_each(|&parameter| propagation.values[parameter] = Knowledge::Varies);
    for _ in 0..MAX_ROUNDS {
        function.order.iter().for_each(|&block| propagation.visit(block));
        if !std::mem::take(&mut propagation.changed) {
            return Some(propagation.values);
        }
    }
    None
}

impl Propagation<'_> {
    fn constant(&self, value: Value) -> Option<i64> {
        if let Knowledge::Constant(number) = self.values[value] { Some(number) } else { None }
    }

    fn learn(&mut self, value: Value, news: Knowledge) {
        let merged = if self.values[value] == Knowledge::Unseen || self.values[value] == news {
            news
        } else {
            Knowledge::Varies
        };
        self.changed |= std::mem::replace(&mut self.values[value], merged) != merged;
    }

    fn visit(&mut self, block: Block) {
        let (function, data) = (self.function, &self.function.blocks[block]);
        if !self.runs[block] {
            return;
        }
        for &value in &data.instructions {
            let result =
                fold::evaluate(function, function.op(value), function.ty(value), |operand| self.constant(operand));
            self.learn(value, result.map_or(Knowledge::Varies, Knowledge::Constant));
        }
        let only = data.exit.operand().and_then(|chooser| chosen_edge(function, data.exit, self.constant(chooser)?));
        for (_, edge) in data.edges.iter().enumerate().filter(|&(index, _)| only.is_none_or(|only| only == index)) {
            self.changed |= !std::mem::replace(&mut self.runs[edge.target], true);
            for (parameter, argument) in function.passed_by(edge) {
                self.learn(parameter, self.values[argument]);
            }
        }
    }
}

/// The edge that an exit takes when its operand is `number`.
pub fn chosen_edge(function: &Function, exit: Exit, number: i64) -> Option<usize> {
    match exit {
        Exit::Branch { .. } => Some(usize::from(number == 0)),
        Exit::Table { entries, .. } => function.tables[entries].get(number as usize).map(|&edge| edge as usize),
        _ => None,
    }
}
