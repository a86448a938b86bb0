//! IR in, better IR out. The whole unit is optimized together: callees before their callers, so that
//! a function has been simplified by the time that anyone asks whether to inline it.
//!
//! This crate must not know of C, nor of a target beyond the size of its addresses.

mod bisect;
mod clone;
mod constants;
mod dead_code;
mod debug;
mod fold;
mod if_convert;
mod loops;
mod memory;
mod merge_tests;
mod module;
mod pipeline;
mod shrink_wrap;
mod simplify;
mod sink;
mod tables;
mod tail_calls;
mod thread;
mod tidy;
mod uses;
mod watch;

pub use pipeline::run_passes;
pub use watch::Watcher;

use base::Id;
use ir::{Function, Item, Op, Type};
use module::Module;

#[derive(Clone, Debug)]
pub struct Options {
    /// The type of an address.
    pub word: Type,
    /// `-funroll-loops`.
    pub unroll_loops: bool,
    /// Not `-fno-inline`.
    pub inline: bool,
    /// Not `-fno-optimize-sibling-calls`.
    pub tail_calls: bool,
    /// A tail call can put its arguments where the function's own were on the stack.
    pub reuses_argument_stack: bool,
    pub watcher: Option<Watcher>,
}

/// Optimizes a function of a unit that is otherwise not optimized, knowing nothing of the rest.
pub fn optimize_alone(function: &mut Function, options: &Options) {
    let symbols = function.values.iter().filter_map(|value| {
        if let Op::Address { symbol, .. } | Op::ThreadLocal { symbol, .. } = value.op { Some(symbol) } else { None }
    });
    let last = symbols.fold(function.definition.symbol, Ord::max);
    let module = Module::new((0..=last.index()).map(|_| Item::Declare(None)).collect(), options);
    [pipeline::prepare, pipeline::improve, pipeline::finish].into_iter().for_each(|step| step(function, &module));
}

/// Optimizes the items of a unit. Those that nothing needs any more are left out.
pub fn optimize(items: Vec<Item>, options: &Options) -> Vec<Item> {
    let mut module = Module::new(items, options);
    module.transform_all(pipeline::prepare);
    module.drop_unused();
    module.study_variables();
    for wave in module.waves() {
        module.transform(&wave, pipeline::improve);
    }
    module.drop_unused();
    module.transform_all(pipeline::finish);
    module.drop_unused();
    module.into_items()
}
