//! Replaces a branch that picks the smaller or the larger of two floats with one instruction, where the machine has
//! one that treats NaNs and zeros just as the branch does.

use crate::module::Module;
use ir::{Block, Builder, Condition, Exit, Function, Op, Value};

pub fn choose_extremes(function: &mut Function, module: &Module) -> bool {
    let is_possible = module.options.word == ir::Type::I64;
    is_possible
        && function
            .order
            .clone()
            .into_iter()
            .fold(false, |changed, block| changed | convert(function, module, block).is_some())
}

/// The row that gives `test ? then : otherwise`, with its operands. It gives the first of those if that is less than
/// the second, or greater, and otherwise the second.
pub fn row_for(test: Op, then: Value, otherwise: Value) -> Option<(&'static str, [Value; 2])> {
    let (arms, left, right) = match test {
        Op::Compare(Condition::FloatLess, left, right) => ([then, otherwise], left, right),
        Op::Compare(Condition::FloatNotLess, left, right) => ([otherwise, then], left, right),
        _ => return None,
    };
    Some((if arms == [left, right] { "if_less" } else { (arms == [right, left]).then_some("if_greater")? }, arms))
}

fn convert(function: &mut Function, module: &Module, block: Block) -> Option<()> {
    let data = &function.blocks[block];
    let (Exit::Branch { condition, .. }, [then, otherwise]) = (data.exit, &data.edges[..]) else { return None };
    let mut differing = (0..then.arguments.len()).filter(|&index| then.arguments[index] != otherwise.arguments[index]);
    let index = (then.target == otherwise.target).then(|| differing.next())?.filter(|_| differing.next().is_none())?;
    let (name, arms) = row_for(function.op(condition), then.arguments[index], otherwise.arguments[index])?;
    let (name, mut edge, line) = (format!("{name}.s{}", function.ty(arms[0]).bits()), then.clone(), data.exit_line);
    let (instructions, chosen) =
        Builder::aside(function, module.options.target, line, |builder| builder.follow(&name, &arms));
    edge.arguments[index] = chosen?;
    function.blocks[block].instructions.extend(instructions);
    function.set_jump(block, edge);
    Some(())
}
