//! Whether a loop can be vectorized, and at what length it had best be.

use super::access::{self, LoopAccess};
use super::body::Body;
use super::counting::{Count, Start, Steps};
use super::overlap::{Check, Hazards};
use super::packing::Packing;
use super::reduction::Reduction;
use super::round::Round;
use super::widths::Widths;
use super::{Attempt, register_sizes, require, scalar_cost};
use crate::loops::Shape;
use crate::memory::Aliases;
use crate::{Options, fold};
use base::HashMap;
use ir::{Block, Builder, Function, Level, LineId, Type, Value};

/// No value takes more registers than this.
const MAX_REGISTERS: u32 = 4;
/// A loop whose count is not known is taken to have this many rounds.
const USUAL_ROUNDS: f32 = 200.0;
/// A longer vector is chosen only if it costs less than this share of a shorter one.
const CLEARLY_LESS: f32 = 0.97;

/// What a level asks of a vector loop.
struct Demands {
    speed_up: f32,
    most_checks: usize,
}

const CAUTIOUS: Demands = Demands { speed_up: 1.4, most_checks: 6 };
const BOLD: Demands = Demands { speed_up: 1.1, most_checks: 16 };

/// All that is known of a loop that can be vectorized.
pub struct Plan {
    pub body: Body,
    pub steps: Steps,
    pub accesses: Vec<LoopAccess>,
    pub reductions: Vec<Reduction>,
    pub widths: Widths,
    pub goes_down: bool,
    pub line: Option<LineId>,
    pub count: Count,
    hazards: Hazards,
    pub latch: (Block, usize),
}

impl Plan {
    pub fn of(
        function: &mut Function,
        options: &Options,
        aliases: &Aliases,
        shape: &Shape,
        latch: (Block, usize),
    ) -> Attempt<Plan> {
        let body = Body::of(function, shape, latch, options)?;
        let mut steps = Steps::new(function, &body);
        let (count, accesses) = (steps.count(function, body.test)?, access::survey(function, &body, &mut steps)?);
        let others = body.carried.iter().filter(|carried| steps.known(carried.parameter).is_none());
        let reductions: Vec<Reduction> =
            others.map(|&carried| Reduction::of(function, &body, carried, options)).collect::<Attempt<_>>()?;
        let sums = reductions.iter().flat_map(|reduction| [reduction.carried.parameter, reduction.carried.next]);
        let widths =
            Widths::of(function, &body.varying, accesses.iter().filter_map(|access| access.stored).chain(sums));
        let (hazards, goes_down) =
            (Hazards::of(function, aliases, &accesses)?, accesses.iter().any(|access| access.step < 0));
        Ok(Plan {
            body,
            steps,
            accesses,
            reductions,
            widths,
            goes_down,
            line: shape.line(function),
            count,
            hazards,
            latch,
        })
    }

    fn scalar_cost(&self, function: &Function) -> usize {
        let is_work = |&&value: &&Value| self.widths.is_needed(value) || function.ty(value) == Type::Void;
        2 + self.body.varying.iter().filter(is_work).map(|&value| scalar_cost(function, value)).sum::<usize>()
    }

    /// The number of rounds, if it is a constant.
    fn known_rounds(&self, function: &mut Function, options: &Options) -> Option<u64> {
        let (instructions, repeats) = Builder::aside(function, options.target, None, |builder| {
            Start::new(&self.body, &self.steps).repeats(builder, self.count, options.word, &mut Vec::new())
        });
        let mut known = HashMap::<Value, i64>::default();
        for value in instructions {
            let number = |operand| function.constant(operand).or_else(|| known.get(&operand).copied());
            let result = fold::evaluate(function, function.op(value), function.ty(value), number);
            known.extend(result.map(|result| (value, result)));
        }
        options.word.unsigned(*known.get(&repeats)?).checked_add(1)
    }

    /// The vector lengths at which the widest elements fill from one register to a few.
    fn packings(&self, function: &Function) -> impl Iterator<Item = Packing> + use<> {
        let elements = self.accesses.iter().filter(|access| access.step != 0).map(|access| access.lane);
        let sums = self.reductions.iter().map(|reduction| function.ty(reduction.carried.start));
        let sizes: Vec<u32> = elements.chain(sums).map(Type::size).collect();
        let (narrowest, widest) = (sizes.iter().copied().min().unwrap_or(0), sizes.iter().copied().max().unwrap_or(0));
        let all = register_sizes(function).flat_map(|width| [2, 4, 8, 16, 32].map(|lanes| Packing { lanes, width }));
        all.filter(move |&Packing { lanes, width }| {
            (width..=MAX_REGISTERS * width).contains(&(lanes * widest))
                && (4..=2 * width).contains(&(lanes * narrowest))
                && lanes <= width
        })
    }

    /// Writes the round at each length, and keeps the one that does most for its cost.
    pub fn choose(&self, function: &mut Function, options: &Options) -> Attempt<Choice> {
        let demands = if function.traits.level == Level::Aggressive { BOLD } else { CAUTIOUS };
        let (rounds, scalar) = (self.known_rounds(function, options), self.scalar_cost(function) as f32);
        let mut best: Attempt<(f32, Choice)> = Err("it has too few rounds, or nothing to show for them".into());
        for packing in
            self.packings(function).filter(|packing| rounds.is_none_or(|rounds| rounds >= packing.lanes.into()))
        {
            let attempt = self.hazards.checks(packing.lanes).and_then(|checks| {
                require(checks.len() <= demands.most_checks, "too many of its arrays might overlap")?;
                let round = Round::of(function, self, packing, options)?;
                // Longer vectors leave more rounds over.
                let (lanes, all) = (packing.lanes as f32, rounds.map_or(USUAL_ROUNDS, |rounds| rounds as f32));
                let left_over = rounds.map_or(lanes / 4.0, |rounds| (rounds % u64::from(packing.lanes)) as f32);
                let fixed = round.setup.len() + round.ending.len() + 3 * checks.len();
                let total = (all - left_over) / lanes * round.cost(function) as f32 + left_over * scalar + fixed as f32;
                require(all * scalar >= total * demands.speed_up, "it would not run much faster")?;
                Ok((total, Choice { round, checks }))
            });
            best = match (best, attempt) {
                (Ok(old), Ok(new)) => Ok(if new.0 < CLEARLY_LESS * old.0 { new } else { old }),
                (Ok(only), Err(_)) | (Err(_), Ok(only)) => Ok(only),
                (Err(_), Err(reason)) => Err(reason),
            };
        }
        best.map(|(_, choice)| choice)
    }
}

pub struct Choice {
    pub round: Round,
    pub checks: Vec<Check>,
}

impl Choice {
    /// Every instruction that the vector loop and its checks are made from.
    pub fn instructions<'a>(&'a self, plan: &'a Plan) -> impl Iterator<Item = Value> {
        let Round { setup, body, ending, .. } = &self.round;
        [setup, body, ending, &plan.body.uniform, &plan.body.varying].into_iter().flatten().copied()
    }

    pub fn description(&self) -> String {
        let Packing { lanes, width } = self.round.packing;
        let condition = if self.checks.is_empty() { "" } else { ", after a check that its arrays do not overlap" };
        format!("loop vectorized: {lanes} rounds at a time, in {width}-byte vectors{condition}")
    }
}
