//! `-fopt-info`: what was done to each loop and call, or why not.

use crate::module::Module;
use ir::{Function, LineId};
use std::collections::BTreeSet;
use std::sync::{Mutex, PoisonError};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Topic {
    Vectors,
    Inlining,
    Loops,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Outcome {
    Optimized,
    Missed,
}

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Remark {
    path: Box<[u8]>,
    line: u32,
    column: u32,
    outcome: Outcome,
    text: String,
}

/// Gathers remarks from any thread.
#[derive(Debug, Default)]
pub struct Remarks {
    wanted: Vec<(Topic, Outcome)>,
    made: Mutex<BTreeSet<Remark>>,
}

impl Remarks {
    pub fn new(wanted: &[(Topic, Outcome)]) -> Remarks {
        Remarks { wanted: wanted.into(), made: Mutex::default() }
    }

    pub fn wants(&self, topic: Topic, outcome: Outcome) -> bool {
        self.wanted.contains(&(topic, outcome))
    }

    /// One line for each remark, in the order of the source.
    pub fn text(&self) -> Vec<u8> {
        let line = |Remark { path, line, column, outcome, text }: &Remark| {
            let outcome = if *outcome == Outcome::Optimized { "optimized" } else { "missed" };
            [path, format!(":{line}:{column}: {outcome}: {text}\n").as_bytes()].concat()
        };
        self.made.lock().unwrap_or_else(PoisonError::into_inner).iter().flat_map(line).collect()
    }
}

impl Module<'_> {
    pub fn remark(
        &self,
        function: &Function,
        line: Option<LineId>,
        topic: Topic,
        outcome: Outcome,
        text: impl FnOnce() -> String,
    ) {
        let remarks = &self.options.remarks;
        if remarks.wants(topic, outcome)
            && let Some(&ir::Line { file, line, column, .. }) = function.lines.get(line.unwrap_or(LineId::at(0)))
            && let Some(path) = self.files.get(&file)
        {
            let remark = Remark { path: path.clone(), line, column, outcome, text: text() };
            remarks.made.lock().unwrap_or_else(PoisonError::into_inner).insert(remark);
        }
    }
}
