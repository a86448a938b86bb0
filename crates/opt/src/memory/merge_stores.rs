//! Makes one store of several narrow ones, if they store constants or the pieces of one integer.

use super::bytes;
use super::runs::{Run, Stretch, rewrite_runs};
use crate::module::Module;
use ir::{Builder, Function, Type, Value};

pub fn merge_stores(function: &mut Function, module: &Module) -> bool {
    let target = module.options.target;
    let sizes = if module.options.word == Type::I64 { &[8, 4, 2][..] } else { &[4, 2] };
    target.has_fast_unaligned_access()
        && rewrite_runs(function, module, sizes, |function: &mut Function, stretch: &Stretch, run: &Run| {
            let (mut instructions, line) = (Vec::new(), function.values[run.last].line);
            let value = constant(function, run).or_else(|| {
                let is_current = |function: &Function, load| stretch.can_wait(function, load, run);
                let op = bytes::assemble(
                    function,
                    &bytes::of_pieces(function, &run.values)?,
                    is_current,
                    line,
                    &mut instructions,
                )?;
                Some(*instructions.push_mut(function.add_instruction(Type::integer(run.place.size), op, line)))
            })?;
            let store =
                |builder: &mut Builder| builder.store(run.place.base, run.place.offset as i32, value, run.place.access);
            instructions.extend(Builder::aside(function, target, line, store).0);
            Some(instructions)
        })
}

fn constant(function: &mut Function, run: &Run) -> Option<Value> {
    let ty = function.ty(run.values[0]);
    let bits = run
        .values
        .iter()
        .rev()
        .try_fold(0, |high: u64, &low| Some(high << ty.bits() | ty.unsigned(function.constant(low)?)))?;
    Some(function.add_constant(Type::integer(run.place.size), bits as i64))
}
