//! What only Thumb needs: IT blocks around conditional instructions, and the forms that fit in sixteen bits.

use super::{Item, Offsets};
use crate::arm::setting_flags;
use isa::arm::Mnemonic::{self, *};
use isa::arm::{self, Mode};
use isa::risc::{Condition, Instruction, Kind, Operand};

/// How many instructions one `it` can govern.
const BLOCK_LENGTH: usize = 4;
/// How far past the next instruction `cbz` can go.
const ZERO_TEST_REACH: u32 = 126;

fn is_any(instruction: &Instruction, mnemonics: &[Mnemonic]) -> bool {
    mnemonics.iter().any(|&mnemonic| instruction.is(mnemonic))
}

fn sets_flags(instruction: &Instruction) -> bool {
    is_any(
        instruction,
        &[Cmp, Cmn, Tst, Vmrs, Adds, Subs, Sbcs, Adcs, Ands, Orrs, Eors, Bics, Rsbs, Mvns, Lsls, Lsrs, Asrs],
    )
}

fn is_narrow(instruction: &Instruction) -> bool {
    let mode = if instruction.condition.is_some() { Mode::ThumbInBlock } else { Mode::Thumb };
    instruction.operands().iter().all(|operand| operand.symbol.is_none())
        && arm::encode(instruction, mode).is_some_and(|encoding| encoding.bits <= 0xffff)
}

/// Outside an IT block, most short instructions set the flags, so they serve only where nothing is still to read those.
/// No label is ever jumped to with flags that matter.
pub(super) fn narrow(items: &mut [Item]) {
    let mut are_flags_needed = false;
    for item in items.iter_mut().rev() {
        let Item::Instruction(instruction, size) = item else { continue };
        let (reads, writes) =
            (instruction.condition.is_some() || is_any(instruction, &[Adc, Adcs, Sbc, Sbcs]), sets_flags(instruction));
        let setting =
            setting_flags(instruction.mnemonic).filter(|_| !are_flags_needed && instruction.condition.is_none());
        if is_narrow(instruction) {
            *size = 2;
        } else if let Some(short) =
            setting.map(|mnemonic| Instruction::new(mnemonic, instruction.operands())).filter(is_narrow)
        {
            (*instruction, *size) = (short, 2);
        }
        are_flags_needed = reads || are_flags_needed && !writes;
    }
}

/// A branch carries its own condition.
pub(super) fn governed(item: &Item) -> Option<&Instruction> {
    let Item::Instruction(instruction, _) = item else { return None };
    (instruction.condition.is_some() && !instruction.is(B)).then_some(instruction)
}

/// The `it` for the instructions at the start of `items`, and how many it governs.
fn if_then(items: &[Item]) -> Option<(Instruction, usize)> {
    const NAMES: [Mnemonic; 15] =
        [It, Itt, Ite, Ittt, Itte, Itet, Itee, Itttt, Ittte, Ittet, Ittee, Itett, Itete, Iteet, Iteee];
    let condition = governed(&items[0])?.condition?;
    // The `t`s and `e`s as binary digits, after a leading one.
    let (mut pattern, mut count) = (0, 0);
    for instruction in items.iter().filter(|item| !matches!(item, Item::Note(_))).map_while(governed).take(BLOCK_LENGTH)
    {
        let Some(is_else) =
            [condition, condition.inverse()].iter().position(|&known| instruction.condition == Some(known))
        else {
            break;
        };
        (pattern, count) = (if count == 0 { 1 } else { 2 * pattern + is_else }, count + 1);
        if sets_flags(instruction) {
            break;
        }
    }
    Some((Instruction::new(NAMES[pattern - 1], condition), count))
}

pub(super) fn with_if_then(items: Vec<Item>) -> Vec<Item> {
    let (mut starts, mut left) = (Vec::new(), 0);
    for index in (0..items.len()).filter(|&index| governed(&items[index]).is_some()) {
        if left == 0
            && let Some((start, count)) = if_then(&items[index..])
        {
            starts.push((index, start));
            left = count;
        }
        left -= 1;
    }
    if starts.is_empty() {
        return items;
    }
    let (mut output, mut starts) = (Vec::with_capacity(items.len() + starts.len()), starts.into_iter().peekable());
    for (index, item) in items.into_iter().enumerate() {
        output.extend(starts.next_if(|&(start, _)| start == index).map(|(_, start)| Item::Instruction(start, 2)));
        output.push(item);
    }
    output
}

/// Makes one `cbz` or `cbnz` of a comparison with zero and a branch. The comparison leaves a `nop`, which is never
/// written, so that the offsets stay true.
pub(super) fn branch_on_zero(items: &mut [Item], offsets: &Offsets) {
    let (mut end, mut previous) = (0, None);
    for index in 0..items.len() {
        end += items[index].size();
        if matches!(items[index], Item::Note(_)) {
            continue;
        }
        if let Some(previous) = previous.replace(index)
            && let Ok([Item::Instruction(test, _), Item::Instruction(branch, _)]) =
                items.get_disjoint_mut([previous, index])
            && let Some(short) = zero_branch(test, branch, |target| offsets.ahead(target, end))
        {
            (*test, *branch) = (Instruction::new(Nop, ()), short);
        }
    }
}

fn zero_branch(
    test: &Instruction,
    branch: &Instruction,
    distance: impl Fn(isa::Symbol) -> Option<u32>,
) -> Option<Instruction> {
    let mnemonic = match branch.condition.filter(|_| branch.is(B) && test.is(Cmp) && test.condition.is_none())? {
        Condition::Eq => Cbz,
        Condition::Ne => Cbnz,
        _ => return None,
    };
    let &[tested @ Operand { number: ..8, .. }, Operand { kind: Kind::Immediate, number: 0, .. }] = test.operands()
    else {
        return None;
    };
    let target = branch.operands()[0].symbol?;

    (2..=ZERO_TEST_REACH).contains(&distance(target)?).then(|| Instruction::new(mnemonic, (tested, target)))
}
