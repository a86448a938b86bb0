//! The loop vectorizer. A vector loop goes in front of the original, which is left to do whatever rounds remain, or
//! all of them if a check fails:
//!
//! ```text
//! checks → setup → vector loop → results → way out
//!    └──────────→ scalar loop ←────┘          ↑
//!                      └──────────────────────┘
//! ```

use super::body::{self, Carried};
use super::counting::Start;
use super::overlap::Check;
use super::plan::{Choice, Plan};
use super::round::Round;
use super::{access, register_sizes};
use crate::Options;
use crate::loops::{self, Shape};
use crate::memory::Aliases;
use crate::module::Module;
use crate::remarks::{Outcome, Topic};
use crate::uses::{self, Homes};
use base::HashMap;
use ir::{Binary, Block, Builder, Condition, Edge, Exit, Flow, Function, Hint, Loop, Value};

pub fn vectorize_loops(function: &mut Function, module: &Module) -> bool {
    let is_wanted = module.options.vectorize_loops && register_sizes(function).next().is_some();
    let Some(flow) = is_wanted.then(|| loops::with_preheaders(function)).flatten() else { return false };
    let mut candidates = Vec::new();
    for shape in loops::shapes(&flow).filter(|shape| shape.data.height == 0) {
        match body::latch(function, &shape) {
            Ok(latch) => candidates.push((shape, latch)),
            Err(reason) => refuse(function, module, &shape, &reason),
        }
    }
    if candidates.is_empty() {
        return false;
    }
    let (aliases, mut chosen) = (Aliases::of(function, module), Vec::new());
    for (shape, latch) in candidates {
        let size = function.values.len();
        let plan = Plan::of(function, module.options, &aliases, &shape, latch);
        match plan.and_then(|plan| Ok((plan.choose(function, module.options)?, plan))) {
            Ok((choice, plan)) => chosen.push((shape, plan, choice)),
            Err(reason) => {
                function.values.truncate(size);
                refuse(function, module, &shape, &reason);
            }
        }
    }
    !chosen.is_empty() && install_all(function, module, &flow, chosen)
}

fn refuse(function: &Function, module: &Module, shape: &Shape, reason: &str) {
    module.remark(function, shape.line(function), Topic::Vectors, Outcome::Missed, || {
        format!("loop not vectorized: {reason}")
    });
}

/// A value that is used after its loop now has two ways to get there, so it goes through a parameter of the way out.
fn install_all(function: &mut Function, module: &Module, flow: &Flow, chosen: Vec<(Shape, Plan, Choice)>) -> bool {
    let homes = Homes::of(function);
    let left_loop =
        |value, block| flow.loops.innermost(homes.get(value)?).filter(|&id| !flow.loops.contains(id, block));
    let exits: Vec<Block> =
        chosen.iter().map(|(_, plan, _)| function.split_edge(plan.latch.0, 1 - plan.latch.1)).collect();
    function.sort_blocks();
    let mut leaving: HashMap<Loop, Vec<Value>> = HashMap::default();
    let mut note =
        |value, block| left_loop(value, block).into_iter().for_each(|id| leaving.entry(id).or_default().push(value));
    uses::each_use(function, &mut note);
    // A vector loop may use values that its original only got at through others.
    for (shape, plan, choice) in &chosen {
        choice
            .instructions(plan)
            .for_each(|value| function.each_operand(value, |operand| note(operand, shape.data.header)));
        plan.accesses.iter().for_each(|access| note(access.base, shape.data.header));
    }
    let mut outside: HashMap<Value, Value> = HashMap::default();
    for ((shape, plan, choice), exit) in chosen.into_iter().zip(exits) {
        for value in leaving.remove(&shape.id).unwrap_or_default() {
            outside.entry(value).or_insert_with(|| {
                function.blocks[plan.latch.0].edges[1 - plan.latch.1].arguments.push(value);
                function.add_parameter(exit, function.ty(value))
            });
        }
        module.remark(function, plan.line, Topic::Vectors, Outcome::Optimized, || choice.description());
        let start = Start::new(&plan.body, &plan.steps);
        Installer { function, options: module.options, plan: &plan, shape, start, block: shape.preheader }
            .install(choice);
    }
    function.sort_blocks();
    for block in function.order.clone() {
        let mut seen_from_here =
            |value| outside.get(&value).copied().filter(|_| left_loop(value, block).is_some()).unwrap_or(value);
        function.map_block_operands(block, &mut seen_from_here);
    }
    true
}

struct Installer<'a> {
    function: &'a mut Function,
    options: &'a Options,
    plan: &'a Plan,
    shape: Shape<'a>,
    start: Start<'a>,
    /// The block being written.
    block: Block,
}

impl Installer<'_> {
    fn write<R>(&mut self, write: impl FnOnce(&mut Builder, &mut Start) -> R) -> R {
        let (instructions, result) = Builder::aside(self.function, self.options.target, self.plan.line, |builder| {
            write(builder, &mut self.start)
        });
        self.append(&instructions);
        result
    }

    fn append(&mut self, instructions: &[Value]) {
        self.function.blocks[self.block].instructions.extend(instructions);
    }

    fn branch(&mut self, condition: Value, then: Edge, otherwise: Edge) {
        let data = &mut self.function.blocks[self.block];
        (data.exit, data.exit_line) = (Exit::Branch { condition, hint: Hint::None }, self.plan.line);
        data.edges = [then, otherwise].into();
    }

    /// Goes on only if all the conditions hold.
    fn guard(&mut self, conditions: Vec<Value>, otherwise: Block) {
        for condition in conditions {
            let next = self.function.add_block();
            self.branch(condition, next.into(), otherwise.into());
            self.block = next;
        }
    }

    /// For each value that leaves the loop, the index of the parameter that would get it on the next round.
    fn carried_out(&self) -> Option<Vec<usize>> {
        let (latch, edge) = self.plan.latch;
        let [again, out] = [edge, 1 - edge].map(|edge| &self.function.blocks[latch].edges[edge].arguments);
        out.iter().map(|value| again.iter().position(|passed| passed == value)).collect()
    }

    fn install(mut self, Choice { round, checks }: Choice) {
        // Unless the vector loop can supply all that is wanted afterwards, the last round is left to the original.
        let carried_out = self.carried_out().filter(|_| !access::reads_ahead(&self.plan.accesses));
        let (available, done) = self.check(&checks, round.packing.lanes.into(), carried_out.is_some());
        self.vector_loop(&round, done);
        self.append(&round.ending);
        let (mut results, plan) = (round.results.into_iter(), self.plan);
        let resumed: ir::Values = self.write(|builder, start| {
            let resume = |parameter| match plan.steps.known(parameter) {
                Some(_) => start.after(builder, parameter, done),
                None => results.next().expect("a parameter that does not step is a reduction"),
            };
            plan.body.carried.iter().map(|carried| carried.parameter).map(resume).collect()
        });
        let rest = Edge { target: self.shape.data.header, arguments: resumed.clone() };
        let Some(carried_out) = carried_out else { return self.function.set_jump(self.block, rest) };
        let is_finished = self.write(|builder, _| builder.compare(Condition::Equal, done, available));
        let target = self.function.blocks[plan.latch.0].edges[1 - plan.latch.1].target;
        self.branch(
            is_finished,
            Edge { target, arguments: carried_out.iter().map(|&index| resumed[index]).collect() },
            rest,
        );
    }

    /// Gives the number of rounds that the vector loop may do, and the number that it will.
    fn check(&mut self, checks: &[Check], lanes: i64, may_finish: bool) -> (Value, Value) {
        let (scalar, plan, word) = (self.function.split_edge(self.block, 0), self.plan, self.options.word);
        self.append(&plan.body.uniform);
        let mut conditions = Vec::new();
        let (repeats, available) = self.write(|builder, start| {
            let repeats = start.repeats(builder, plan.count, word, &mut conditions);
            let available = builder.binary_with(Binary::Add, repeats, may_finish.into());
            conditions.insert(0, builder.compare_with(Condition::AboveOrEqual, available, lanes));
            (repeats, available)
        });
        self.guard(std::mem::take(&mut conditions), scalar);
        self.write(|builder, start| {
            start.check_assumptions(builder, repeats, &mut conditions);
            conditions.extend(checks.iter().map(|check| check.condition(builder, start, repeats)));
        });
        self.guard(conditions, scalar);
        (available, self.write(|builder, _| builder.binary_with(Binary::And, available, -lanes)))
    }

    fn vector_loop(&mut self, round: &Round, done: Value) {
        let (header, after, (progress, step)) = (self.function.add_block(), self.function.add_block(), round.progress);
        let passing =
            |part: fn(&Carried) -> Value| Edge { target: header, arguments: round.carried.iter().map(part).collect() };
        self.append(&round.setup);
        let end = self.write(|builder, _| builder.binary_with(Binary::Multiply, done, step));
        self.function.set_jump(self.block, passing(|carried| carried.start));
        (self.function.blocks[header].parameters, self.block) =
            (passing(|carried| carried.parameter).arguments, header);
        self.append(&round.body);
        let goes_on = self.write(|builder, _| builder.compare(Condition::NotEqual, progress, end));
        self.branch(goes_on, passing(|carried| carried.next), after.into());
        self.block = after;
    }
}
