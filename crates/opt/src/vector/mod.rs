//! Vectorization: doing with one instruction what the program does to several neighbouring elements.
//!
//! There are two ways to find such work. [`loops`] takes the same instruction in consecutive rounds of a loop, and
//! [`straight`] takes instructions that look alike in one block. Either way the result is a scalar expression that
//! stands for all the lanes, and [`spread`] turns that into vector instructions.
//!
//! Nothing here knows a target. Instructions come from rows of the table of intrinsics, so what has no row is not
//! vectorized, and the cost of a plan is found by writing it out and counting.

mod access;
mod body;
mod bounds;
mod counting;
mod idioms;
mod loops;
mod mask;
mod overlap;
mod packing;
mod patterns;
mod plan;
mod reduction;
mod round;
mod spread;
mod straight;
mod sums;
mod tree;
mod widths;

pub use loops::vectorize_loops;
pub use straight::vectorize_straight;

use ir::{Function, Op, Value};
use std::borrow::Cow;

/// Why something was not vectorized, in words for `-fopt-info`.
type Refusal = Cow<'static, str>;

type Attempt<T> = Result<T, Refusal>;

fn require(holds: bool, otherwise: &'static str) -> Attempt<()> {
    if holds { Ok(()) } else { Err(otherwise.into()) }
}

fn cost(function: &Function, value: Value) -> usize {
    if let Op::Intrinsic { opcode, .. } = function.op(value) { opcode.cost() } else { 1 }
}

/// An extension or a truncation is mostly part of its neighbour.
fn scalar_cost(function: &Function, value: Value) -> usize {
    use ir::{Binary::FloatDivide, Unary::*};
    match function.op(value) {
        Op::Unary(SignExtend | ZeroExtend | Truncate, _) | Op::Parameter => 0,
        Op::Unary(SquareRoot, _) | Op::Binary { operator: FloatDivide, .. } => 8,
        _ => 1,
    }
}

/// The sizes of the vector registers that a function may use, in bytes, widest first.
fn register_sizes(function: &Function) -> impl Iterator<Item = u32> + use<> {
    let widest = function.traits.cpu.widest_vector() as u32;
    [32, 16].into_iter().filter(move |&size| size <= widest)
}
