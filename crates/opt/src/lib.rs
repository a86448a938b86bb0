//! IR in, better IR out. The whole unit is optimized together: callees before their callers, so that
//! a function has been simplified by the time that anyone asks whether to inline it.
//!
//! This crate must not know of C, nor of a target beyond a few facts and its table of intrinsics.

mod bisect;
mod clone;
mod constants;
mod dead_code;
mod debug;
mod extremes;
mod fold;
mod if_convert;
mod loops;
mod memory;
mod merge_tests;
mod module;
mod passes;
mod pipeline;
mod remarks;
mod schedule;
mod shrink_wrap;
mod simplify;
mod sink;
mod tables;
mod tail_calls;
mod thread;
mod tidy;
mod uses;
mod vector;
mod watch;

pub use pipeline::run_passes;
pub use remarks::{Outcome, Remarks, Topic};
pub use watch::{Moment, Watcher};

use base::Id;
use ir::{Function, Item, Op, Type};
use module::Module;
use target::Target;

/// Is given a function, one of its ops, and an operand of that.
pub type NeedsRegister = fn(&Function, Op, ir::Value) -> bool;

#[derive(Debug)]
pub struct Options {
    pub target: &'static Target,
    /// The type of an address.
    pub word: Type,
    /// `-funroll-loops`.
    pub unroll_loops: bool,
    /// Not `-fno-inline`.
    pub inline: bool,
    /// Not `-fno-optimize-sibling-calls`.
    pub tail_calls: bool,
    /// Not `-fno-tree-loop-vectorize`.
    pub vectorize_loops: bool,
    /// Not `-fno-tree-slp-vectorize`.
    pub vectorize_straight: bool,
    /// `-ffast-math`: floating arithmetic may be reordered, and done where the program would not have done it.
    pub loose_floats: bool,
    /// `-ffinite-math-only`: there are no NaNs.
    pub finite_floats: bool,
    /// Whether a fixed operand takes instructions of its own at each use. By default, immediates have 32 bits.
    pub needs_register: NeedsRegister,
    pub remarks: Remarks,
    pub watcher: Option<Watcher>,
}

impl Options {
    /// Whether any instruction for the smaller or the larger of two floats will do for a comparison and a choice.
    fn has_ordered_floats(&self) -> bool {
        self.loose_floats && self.finite_floats
    }

    /// What applies if no option says otherwise.
    pub fn new(target: &'static Target) -> Options {
        Options {
            target,
            word: Type::integer(target.word_size.into()),
            unroll_loops: false,
            inline: true,
            tail_calls: true,
            vectorize_loops: true,
            vectorize_straight: true,
            loose_floats: false,
            finite_floats: false,
            needs_register: loops::needs_register,
            remarks: Remarks::default(),
            watcher: None,
        }
    }
}

fn finish(function: &mut Function, module: &Module) {
    pipeline::finish(function, module);
    function.merge_rooms();
}

/// Optimizes a function of a unit that is otherwise not optimized, knowing nothing of the rest.
pub fn optimize_alone(function: &mut Function, options: &Options) {
    let symbols = function.values.iter().filter_map(|value| {
        if let Op::Address { symbol, .. } | Op::ThreadLocal { symbol, .. } = value.op { Some(symbol) } else { None }
    });
    let last = symbols.fold(function.definition.symbol, Ord::max);
    let module = Module::new((0..=last.index()).map(|_| Item::Declare(None)).collect(), options);
    [pipeline::prepare, pipeline::improve, finish].into_iter().for_each(|step| step(function, &module));
}

/// Optimizes the items of a unit. Those that nothing needs any more are left out.
pub fn optimize(items: Vec<Item>, options: &Options) -> Vec<Item> {
    let mut module = Module::new(items, options);
    module.transform_all(pipeline::prepare);
    module.drop_unused();
    module.propagate_arguments();
    module.study_variables();
    for wave in module.waves() {
        module.transform(&wave, pipeline::improve);
    }
    module.drop_unused();
    module.transform_all(finish);
    module.drop_unused();
    module.into_items()
}
