//! The straight-line vectorizer (after Larsen and Amarasinghe, 2000). It starts from values that are stored side by
//! side, or added together, and grows a [`tree`](super::tree) of like computations from each such seed.

use super::register_sizes;
use super::spread::Spreader;
use super::sums::vectorize_sums;
use super::tree::Seed;
use crate::memory::{Location, Run, Stretch, rewrite_runs};
use crate::module::Module;
use crate::uses::{self, Homes};
use ir::{Function, Op};

pub fn vectorize_straight(function: &mut Function, module: &Module) -> bool {
    let sizes: Vec<u32> = register_sizes(function).collect();
    if !module.options.vectorize_straight || sizes.is_empty() {
        return false;
    }
    let (uses, homes) = (uses::count_uses(function), Homes::of(function));
    let has_stores = rewrite_runs(function, module, &sizes, |function: &mut Function, stretch: &Stretch, run: &Run| {
        let is_movable = |function: &Function, value| match function.op(value) {
            Op::Load { .. } => stretch.can_wait(function, value, run),
            _ => homes.get(value) == Some(stretch.block),
        };
        let seed = Seed {
            lanes: &run.values,
            roots: run.stores,
            line: function.values[run.last].line,
            is_movable: &is_movable,
        };
        let (lane, Location { base, offset, access, .. }) = (function.ty(run.values[0]), run.place);
        let store = |spreader: &mut Spreader, root| {
            spreader.whole(root).map(|vector| spreader.packer.store(lane, base, offset as i32, &vector, access))
        };
        Some(seed.grow(function, module, &uses, store)?.0)
    });
    function
        .order
        .clone()
        .into_iter()
        .fold(has_stores, |changed, block| changed | vectorize_sums(function, module, &uses, block))
}
