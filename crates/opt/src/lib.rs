//! IR in, better IR out. The whole unit is optimized together: callees before their callers, so that
//! a function has been simplified by the time that anyone asks whether to inline it.
//!
//! This crate must not know of C, nor of a target beyond the size of its addresses.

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

pub use pipeline::run_passes;

use ir::{Item, Type};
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
