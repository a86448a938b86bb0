//! Induction variables: those that change by the same amount on every round. What is worked out from one
//! by extending or multiplying it can be stepped along beside it instead.

use super::{Shape, shapes, with_preheaders};
use crate::module::Module;
use crate::uses::{Homes, Replacements};
use base::HashMap;
use ir::{Binary, Function, Op, Type, Unary, Value};

/// Each new variable takes a register for the whole loop.
const MAX_PRODUCTS: usize = 3;

#[derive(Clone, Copy)]
pub(super) struct Counter {
    pub start: Value,
    pub step: Value,
    /// The sum that goes round to the next round.
    pub next: Value,
}

pub(super) struct Rewriter<'a> {
    pub function: &'a mut Function,
    pub homes: Homes,
    pub replacements: Replacements,
    pub changed: bool,
    /// Comparing the low half of a word would take an instruction to extend it.
    widens_tests: bool,
}

pub fn rewrite_induction(function: &mut Function, module: &Module) -> bool {
    let Some(flow) = with_preheaders(function) else { return false };
    let mut rewriter = Rewriter::new(function, module);
    shapes(&flow).for_each(|shape| rewriter.rewrite(&shape));
    rewriter.finish()
}

impl<'a> Rewriter<'a> {
    pub fn new(function: &'a mut Function, module: &Module) -> Rewriter<'a> {
        let (homes, widens_tests) = (Homes::of(function), module.options.target.keeps_words_extended());
        Rewriter { homes, function, replacements: Replacements::default(), changed: false, widens_tests }
    }

    pub fn finish(self) -> bool {
        self.replacements.apply(self.function);
        self.changed
    }

    pub fn counter(&self, shape: &Shape, index: usize, parameter: Value) -> Option<Counter> {
        let passed = |edge| self.function.argument(edge, index);
        let next = shape
            .back_edges()
            .map(passed)
            .next()
            .filter(|&next| shape.back_edges().all(|edge| passed(edge) == next))?;
        let Op::Binary { operator: Binary::Add, left, right, .. } = self.function.op(next) else { return None };
        let step = [(left, right), (right, left)]
            .into_iter()
            .find(|&(counter, step)| counter == parameter && shape.is_invariant(&self.homes, step))?
            .1;
        Some(Counter { start: passed((shape.preheader, 0)), step, next })
    }

    fn rewrite(&mut self, shape: &Shape) {
        let parameters = self.function.blocks[shape.data.header].parameters.iter().enumerate();
        let mut counters: HashMap<Value, Counter> = parameters
            .filter_map(|(index, &parameter)| Some((parameter, self.counter(shape, index, parameter)?)))
            .collect();
        if counters.is_empty() {
            return;
        }
        let instructions: Vec<Value> = shape.instructions(self.function).collect();
        let (mut widened, mut products) = (HashMap::<Value, (Value, Counter)>::default(), 0);
        for value in instructions {
            let (derived, counter) = match self.function.op(value) {
                Op::Unary(Unary::SignExtend, narrow) if let Some(&known) = widened.get(&narrow) => known,
                Op::Unary(Unary::SignExtend, narrow) if let Some(&counter) = counters.get(&narrow) => {
                    let Some(wide) = self.widen(shape, narrow, counter, self.function.ty(value)) else { continue };
                    *widened.entry(narrow).or_insert(wide)
                }
                Op::Binary { operator: Binary::Multiply, left, right, .. }
                    if products < MAX_PRODUCTS && shape.data.height == 0 =>
                {
                    let scaled = |(counted, factor)| {
                        Some((*counters.get(&counted)?, factor)).filter(|_| shape.is_invariant(&self.homes, factor))
                    };
                    let Some((counter, factor)) = [(left, right), (right, left)].into_iter().find_map(scaled) else {
                        continue;
                    };
                    products += 1;
                    self.derive(shape, counter, self.function.ty(value), |left| {
                        Op::binary(Binary::Multiply, left, factor)
                    })
                }
                _ => continue,
            };
            self.replacements.set(value, derived);
            counters.insert(value, counter);
        }
    }

    /// A counter that cannot overflow can count in a wider type. The narrow one is then its low half.
    fn widen(&mut self, shape: &Shape, narrow: Value, counter: Counter, ty: Type) -> Option<(Value, Counter)> {
        let Op::Binary { no_overflow: true, .. } = self.function.op(counter.next) else { return None };
        let (wide, widened) = self.derive(shape, counter, ty, |value| Op::Unary(Unary::SignExtend, value));
        let low_half = self.function.add_value(self.function.ty(narrow), Op::Unary(Unary::Truncate, wide));
        self.function.blocks[shape.data.header].instructions.insert(0, low_half);
        self.homes.set(low_half, shape.data.header);
        self.replacements.set(narrow, low_half);
        self.function.values[counter.next].op = Op::Unary(Unary::Truncate, widened.next);
        if self.widens_tests {
            self.widen_tests(shape, [(narrow, wide), (counter.next, widened.next)]);
        }
        Some((wide, widened))
    }

    /// Extending by the sign keeps both orders, so any comparison with an invariant can be made on the wide counter.
    fn widen_tests(&mut self, shape: &Shape, twins: [(Value, Value); 2]) {
        let twin = |value| twins.into_iter().find(|&(narrow, _)| narrow == value).map(|(_, wide)| wide);
        for test in shape.instructions(self.function).collect::<Vec<_>>() {
            let Op::Compare(condition, left, right) = self.function.op(test) else { continue };
            let (condition, counted, limit) =
                if twin(left).is_some() { (condition, left, right) } else { (condition.swapped(), right, left) };
            if let Some(wide) = twin(counted).filter(|_| shape.is_invariant(&self.homes, limit)) {
                let limit = self.function.add_value(self.function.ty(wide), Op::Unary(Unary::SignExtend, limit));
                self.function.blocks[shape.preheader].instructions.push(limit);
                self.homes.set(limit, shape.preheader);
                self.function.values[test].op = Op::Compare(condition, wide, limit);
            }
        }
    }

    /// A new counter, whose start and step are `convert` of the old one's.
    fn derive(&mut self, shape: &Shape, counter: Counter, ty: Type, convert: impl Fn(Value) -> Op) -> (Value, Counter) {
        let function = &mut *self.function;
        let [start, step] = [counter.start, counter.step].map(|value| function.add_value(ty, convert(value)));
        function.blocks[shape.preheader].instructions.extend([start, step]);
        function.blocks[shape.preheader].edges[0].arguments.push(start);
        let (parameter, home) =
            (function.add_parameter(shape.data.header, ty), self.homes.get(counter.next).unwrap_or(shape.data.header));
        let next =
            function.add_instruction(ty, Op::binary(Binary::Add, parameter, step), function.values[counter.next].line);
        let instructions = &mut function.blocks[home].instructions;
        instructions.insert(instructions.iter().position(|&value| value == counter.next).unwrap_or(0), next);
        shape.back_edges().for_each(|(latch, edge)| function.blocks[latch].edges[edge].arguments.push(next));
        for (value, block) in
            [(start, shape.preheader), (step, shape.preheader), (parameter, shape.data.header), (next, home)]
        {
            self.homes.set(value, block);
        }
        self.changed = true;
        (parameter, Counter { start, step, next })
    }
}
