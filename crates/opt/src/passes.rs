//! Every pass, under the name that dumps and tests know it by.

use crate::module::{self, Module};
use crate::{
    constants, dead_code, extremes, if_convert, loops, memory, merge_tests, schedule, shrink_wrap, simplify, sink,
    tables, tail_calls, thread, tidy, vector,
};
use ir::Function;

#[derive(Clone, Copy)]
pub struct Pass {
    pub name: &'static str,
    /// Says whether it changed anything worth cleaning up after.
    pub run: fn(&mut Function, &Module) -> bool,
}

macro_rules! passes {
    ($($constant:ident $name:literal $run:path,)*) => {
        $(pub const $constant: Pass = Pass { name: $name, run: $run };)*
        pub const ALL: &[Pass] = &[$($constant,)*];
    };
}

passes! {
    CONSTANTS           "constants"           constants::propagate,
    DEAD_CODE           "dead_code"           dead_code::remove,
    DEAD_STORES         "dead_stores"         memory::remove_dead_stores,
    EXTREMES            "extremes"            extremes::choose_extremes,
    HOIST               "hoist"               loops::hoist,
    HOIST_CONSTANTS     "hoist_constants"     loops::hoist_constants,
    IF_CONVERT          "if_convert"          if_convert::if_convert,
    INDUCTION           "induction"           loops::rewrite_induction,
    POINTERS            "pointers"            loops::step_pointers,
    INLINE              "inline"              module::inline,
    KEEP_IN_REGISTERS   "keep_in_registers"   loops::keep_in_registers,
    MERGE_LOADS         "merge_loads"         memory::merge_loads,
    MERGE_STORES        "merge_stores"        memory::merge_stores,
    MERGE_TESTS         "merge_tests"         merge_tests::merge_tests,
    PROMOTE             "promote"             memory::promote,
    REGROUP_ADDRESSES   "regroup_addresses"   loops::regroup_addresses,
    ROTATE              "rotate"              loops::rotate,
    SCHEDULE            "schedule"            schedule::schedule,
    SHRINK_WRAP         "shrink_wrap"         shrink_wrap::place_frame,
    SIMPLIFY            "simplify"            simplify::simplify,
    SINK                "sink"                sink::sink,
    TABLES              "tables"              tables::simplify_tables,
    TAIL_CALLS          "tail_calls"          tail_calls::mark,
    THREAD              "thread"              thread::thread_jumps,
    TIDY                "tidy"                tidy::tidy,
    TWINS               "twins"               loops::merge_twins,
    UNROLL              "unroll"              loops::unroll,
    UNROLL_FULLY        "unroll_fully"        loops::unroll_fully,
    UNSWITCH            "unswitch"            loops::unswitch,
    VECTORIZE_LOOPS     "vectorize_loops"     vector::vectorize_loops,
    VECTORIZE_STRAIGHT  "vectorize_straight"  vector::vectorize_straight,
}
