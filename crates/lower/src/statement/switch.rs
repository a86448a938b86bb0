//! `switch`. Runs of cases that lie close together become jump tables, and a binary search finds the
//! run or the lone case that a value belongs to.

use super::scope::Exit;
use crate::body::Body;
use crate::operand::{Integer, Operand};
use base::HashMap;
use ir::{Block, Edge, Hint};
use smallvec::{SmallVec, smallvec};
use syntax::tree::{BinaryOperator, Case, Comparison, ExpressionId, LabelId, StatementId};

/// Fewer cases than this are quicker to test one by one.
const MIN_TABLE_CASES: usize = 5;
/// A table may have this many entries for each case in it.
const MAX_SPARSENESS: u128 = 10;

struct Search {
    value: Operand,
    integer: Integer,
    default: Block,
}

/// How many values there are past the first, from `run`'s lowest to its highest.
fn span(run: &[Case]) -> u128 {
    run[run.len() - 1].high.wrapping_sub(run[0].low) as u128
}

/// Cuts the cases into runs: each is dense enough for a table, or is one case.
fn runs(mut cases: &[Case]) -> Vec<&[Case]> {
    // Looking a little way past a gap lets a table bridge it, and keeps the whole search linear.
    const PATIENCE: usize = 32;
    let mut runs = Vec::new();
    while !cases.is_empty() {
        let (mut length, mut tried) = (1, 1);
        while tried < cases.len().min(length + PATIENCE) {
            tried += 1;
            if tried >= MIN_TABLE_CASES && span(&cases[..tried]) < MAX_SPARSENESS * tried as u128 {
                length = tried;
            }
        }
        runs.extend(cases.split_off(..length));
    }
    runs
}

impl Body<'_> {
    pub(super) fn switch(&mut self, value: ExpressionId, body: StatementId, cases: &[Case], default: Option<LabelId>) {
        let (integer, value, end) = (self.integer(self.type_of(value)), self.value(value), self.builder.new_block());
        let default = default.map_or(end, |label| self.label_block(label));
        match (value, self.builder.function.constant(value.low())) {
            (Operand::Scalar(constant), Some(number)) => {
                let number =
                    if integer.signed { number.into() } else { self.builder.ty(constant).unsigned(number).into() };
                let case = cases.iter().find(|case| (case.low..=case.high).contains(&number));
                let target = case.map_or(default, |case| self.label_block(case.label));
                self.builder.jump(target);
            }
            _ => {
                let runs = if self.lowerer.options.no_jump_tables { cases.chunks(1).collect() } else { runs(cases) };
                self.search(&Search { value, integer: Integer::of(integer.size, integer.signed), default }, &runs);
            }
        }
        let outer = self.exits.on_break.replace(Exit { block: end, guards: self.exits.guards.len() });
        self.statement(body);
        self.exits.on_break = outer;
        self.builder.start(end);
    }

    fn search(&mut self, search: &Search, runs: &[&[Case]]) {
        if runs.len() <= 3 {
            for (index, run) in runs.iter().enumerate() {
                let is_last = index + 1 == runs.len();
                let otherwise = if is_last { search.default } else { self.builder.new_block() };
                self.test_run(search, run, otherwise);
                if !is_last {
                    self.builder.start(otherwise);
                }
            }
            return self.builder.jump(search.default);
        }
        let (lower, upper) = runs.split_at(runs.len() / 2);
        let (below, above, pivot) = (
            self.builder.new_block(),
            self.builder.new_block(),
            self.integer_constant(search.integer.size, upper[0][0].low),
        );
        let is_below = self.integer_compare(Comparison::Less, search.value, pivot, search.integer.signed);
        self.builder.branch(is_below, below, above, Hint::None);
        for (block, half) in [(below, lower), (above, upper)] {
            self.builder.start(block);
            self.search(search, half);
        }
    }

    fn test_run(&mut self, &Search { value, integer, default }: &Search, run: &[Case], otherwise: Block) {
        let target = if let [only] = run { self.label_block(only.label) } else { self.builder.new_block() };
        let [low, span] = [run[0].low, span(run) as i128].map(|number| self.integer_constant(integer.size, number));
        if run[0].low == run[run.len() - 1].high {
            let is_equal = self.integer_compare(Comparison::Equal, value, low, false);
            return self.builder.branch(is_equal, target, otherwise, Hint::None);
        }
        // Subtracting the lowest value lets one unsigned comparison test both ends.
        let index = if run[0].low == 0 { value } else { self.wrapping(BinaryOperator::Subtract, value, low, integer) };
        let is_inside = self.integer_compare(Comparison::LessOrEqual, index, span, false);
        self.builder.branch(is_inside, target, otherwise, Hint::None);
        if run.len() > 1 {
            self.builder.start(target);
            self.jump_table(index, run, default);
        }
    }

    fn jump_table(&mut self, index: Operand, run: &[Case], default: Block) {
        let mut targets = vec![default; span(run) as usize + 1];
        for case in run {
            let [first, last] = [case.low, case.high].map(|number| number.wrapping_sub(run[0].low) as usize);
            targets[first..=last].fill(self.label_block(case.label));
        }
        let (mut edges, mut numbers): (SmallVec<[Edge; 2]>, HashMap<Block, u32>) = (smallvec![], HashMap::default());
        let number_of = |target: Block| {
            *numbers.entry(target).or_insert_with(|| {
                edges.push(target.into());
                edges.len() as u32 - 1
            })
        };
        let entries = self.builder.function.tables.add(targets.into_iter().map(number_of));
        let index = self.builder.resize(index.low(), self.word, false);
        self.builder.exit(ir::Exit::Table { index, entries }, edges);
    }
}
