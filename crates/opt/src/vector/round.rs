//! The code for one round of a vector loop, with what sets it up and what gathers its results.

use super::access::LoopAccess;
use super::body::Carried;
use super::counting::Start;
use super::packing::{Packer, Packing, Registers, Row, bits_of};
use super::plan::Plan;
use super::spread::Spreader;
use super::{Attempt, cost};
use base::HashSet;
use ir::{Binary, Builder, Function, Op, Type, Value};
use smallvec::smallvec;

/// Its instructions belong to no block yet.
pub struct Round {
    pub packing: Packing,
    pub setup: Vec<Value>,
    pub body: Vec<Value>,
    pub ending: Vec<Value>,
    pub carried: Vec<Carried>,
    /// The next value of a parameter that starts at zero, and what it changes by for each scalar round.
    pub progress: (Value, i64),
    /// The result of each reduction.
    pub results: Vec<Value>,
}

/// What a [`Writer`] leaves, besides instructions.
struct Written {
    carried: Vec<Carried>,
    progress: (Value, i64),
    /// Each reduction's lanes at the end of the round.
    sums: Vec<Registers>,
}

struct Writer<'a> {
    spreader: Spreader<'a>,
    plan: &'a Plan,
    start: Start<'a>,
    carried: Vec<Carried>,
    /// For each step, a parameter that says how far the addresses with that step have moved.
    offsets: Vec<(i64, Carried)>,
}

impl Round {
    pub fn of(function: &mut Function, plan: &Plan, packing: Packing, options: &crate::Options) -> Attempt<Round> {
        let (instructions, written) = Builder::aside(function, options.target, plan.line, |builder| {
            let spreader = Spreader::new(Packer { builder, packing }, &plan.widths, options.has_ordered_floats());
            let start = Start::new(&plan.body, &plan.steps);
            Writer { spreader, plan, start, carried: Vec::new(), offsets: Vec::new() }.write(options.word)
        });
        let Written { carried, progress, sums } = written?;
        let (ending, results) = Builder::aside(function, options.target, plan.line, |builder| {
            let mut packer = Packer { builder, packing };
            plan.reductions
                .iter()
                .zip(sums)
                .map(|(reduction, sum)| reduction.result(&mut packer, sum))
                .collect::<Attempt<_>>()
        });
        let mut varying: HashSet<Value> = carried.iter().map(|carried| carried.parameter).collect();
        let (body, setup) = instructions.into_iter().partition(|&value| {
            function.any_operand(value, |operand| varying.contains(&operand)) && varying.insert(value)
        });
        Ok(Round { packing, setup, body, ending, carried, progress, results: results? })
    }

    /// What is unused or done twice will not survive, and an address is part of the instruction that uses it.
    pub fn cost(&self, function: &Function) -> usize {
        let (mut used, mut seen): (HashSet<Value>, _) =
            (self.carried.iter().map(|carried| carried.next).collect(), HashSet::default());
        let mut total = 0;
        for &value in self.body.iter().rev() {
            if used.contains(&value) || function.ty(value) == Type::Void {
                function.each_operand(value, |operand| _ = used.insert(operand));
                let is_free = function.ty(value).is_integer() || !seen.insert(function.op(value));
                total += if is_free { 0 } else { cost(function, value) };
            }
        }
        total + self.carried.iter().filter(|carried| function.ty(carried.parameter).is_integer()).count() + 1
    }
}

impl Writer<'_> {
    fn builder(&mut self) -> &mut Builder {
        self.spreader.packer.builder
    }

    fn lanes(&self) -> i64 {
        self.spreader.packer.packing.lanes.into()
    }

    fn write(mut self, word: Type) -> Attempt<Written> {
        let plan = self.plan;
        plan.body.carried.iter().try_for_each(|carried| self.counter(carried.parameter))?;
        let mut partial = Vec::new();
        for reduction in &plan.reductions {
            let initial = reduction.initial(&mut self.spreader.packer)?;
            let parameters = self.parameters_like(&initial);
            self.spreader.define(reduction.carried.parameter, parameters.clone());
            self.spreader.totals.extend(&reduction.totals);
            partial.push((parameters, initial));
        }
        for (index, access) in plan.accesses.iter().enumerate().filter(|(_, access)| access.step != 0) {
            self.builder().line = self.builder().function.values[access.instruction].line;
            match access.stored {
                None => self.load(access, word)?,
                Some(_) if access.turn == index => self.store(access, word)?,
                Some(_) => {}
            }
        }
        self.builder().line = plan.line;
        let mut sums = Vec::new();
        for (reduction, (parameters, initial)) in plan.reductions.iter().zip(partial) {
            let next = self.spreader.whole(reduction.carried.next)?;
            self.carry(&parameters, &initial, sums.push_mut(next));
        }
        self.offset(self.offsets.first().map_or(1, |&(step, ..)| step), word);
        let (step, offset) = self.offsets[0];
        Ok(Written { carried: self.carried, progress: (offset.next, step), sums })
    }

    fn parameters_like(&mut self, vector: &Registers) -> Registers {
        let function = &mut self.builder().function;
        vector.iter().map(|&register| function.add_value(function.ty(register), Op::Parameter)).collect()
    }

    fn carry(&mut self, parameters: &Registers, initial: &Registers, next: &Registers) {
        self.carried.extend((0..parameters.len()).map(|index| Carried {
            parameter: parameters[index],
            start: initial[index],
            next: next[index],
        }));
    }

    /// A counter that is used as data has a different round's value in each lane.
    fn counter(&mut self, parameter: Value) -> Attempt<()> {
        let (widths, lanes) = (&self.plan.widths, self.lanes());
        let Some(step) = self.plan.steps.known(parameter).filter(|_| widths.is_needed(parameter)) else {
            return Ok(());
        };
        let (lane, first) = (widths.lane(parameter), self.start.of(self.spreader.packer.builder, parameter));
        let (packer, add) = (&mut self.spreader.packer, Row::new("add", lane));
        let round = |index| if self.plan.goes_down { lanes - 1 - index } else { index };
        let leads: Vec<Value> =
            (0..lanes).map(|index| packer.builder.constant(lane, step.wrapping_mul(round(index)))).collect();
        let first = packer.builder.resize(first, lane, false);
        let (first, leads, stride) =
            (packer.splat(first)?, packer.gather(&leads), packer.constant(lane, step.wrapping_mul(lanes)));
        let initial = packer.each(add, &[&first, &leads])?;
        let parameters = self.parameters_like(&initial);
        let next = self.spreader.packer.each(add, &[&parameters, &stride])?;
        self.carry(&parameters, &initial, &next);
        self.spreader.define(parameter, parameters);
        Ok(())
    }

    fn offset(&mut self, step: i64, word: Type) -> Value {
        if let Some(&(_, Carried { parameter, .. })) = self.offsets.iter().find(|(known, ..)| *known == step) {
            return parameter;
        }
        let (stride, builder) = (step * self.lanes(), self.builder());
        let (parameter, zero) = (builder.function.add_value(word, Op::Parameter), builder.constant(word, 0));
        let next = builder.binary_with(Binary::Add, parameter, stride);
        self.offsets.push((step, *self.carried.push_mut(Carried { parameter, start: zero, next })));
        parameter
    }

    /// Where the lowest of the records is. In a loop that goes down, that is the last round's.
    fn address(&mut self, access: &LoopAccess, word: Type) -> (Value, i32) {
        let (first, moved) = (self.start.of(self.spreader.packer.builder, access.base), self.offset(access.step, word));
        let lowest = access.record_offset() + access.step.min(0) * (self.lanes() - 1);
        (self.builder().binary(Binary::Add, first, moved), lowest as i32)
    }

    /// A record's other fields may have other types.
    fn kind(access: &LoopAccess) -> ir::Access {
        if access.fields() == 1 { access.original.access } else { ir::Access::ANY }
    }

    fn load(&mut self, access: &LoopAccess, word: Type) -> Attempt<()> {
        let ((address, offset), packer) = (self.address(access, word), &mut self.spreader.packer);
        let mut vector = packer.longer(access.fields()).load(access.lane, address, offset, Writer::kind(access));
        for bit in 0..access.fields().ilog2() {
            let half = if access.field >> bit & 1 == 0 { "even" } else { "odd" };
            vector = packer.shrink(Row::new(half, bits_of(access.lane)), &vector)?;
        }
        self.spreader.define(access.instruction, vector);
        Ok(())
    }

    fn store(&mut self, last: &LoopAccess, word: Type) -> Attempt<()> {
        let (mut fields, lane) = (vec![smallvec![]; last.fields() as usize], bits_of(last.lane));
        for access in self.plan.accesses.iter().filter(|access| access.turn == last.turn) {
            fields[access.field as usize] = self.spreader.whole(access.stored.unwrap_or(access.instruction))?;
        }
        // Interleaving each field with the one half a record on makes records of half as many fields.
        while fields.len() > 1 {
            let (first, second) = fields.split_at(fields.len() / 2);
            let mut packer = self.spreader.packer.longer(last.fields() / fields.len() as u32);
            let interleave = |(first, second)| packer.grow(Row::new("interleave", lane), lane, &[first, second]);
            fields = first.iter().zip(second).map(interleave).collect::<Attempt<_>>()?;
        }
        let (address, offset) = self.address(last, word);
        self.spreader.packer.longer(last.fields()).store(lane, address, offset, &fields[0], Writer::kind(last));
        Ok(())
    }
}
