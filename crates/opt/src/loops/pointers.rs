//! On a machine whose loads cannot add an index, `base[i]` takes a shift and an addition on every round. A pointer that
//! steps along beside `i` takes one addition; and if the loop's test is made on the pointer, `i` may not be needed.

use super::induction::{Counter, Rewriter};
use super::{Shape, shapes, with_preheaders};
use crate::module::Module;
use ir::{Binary, Block, Condition, Exit, Function, Op, Type, Unary, Value};

const MAX_POINTERS: usize = 6;

/// The address `base + (counter << shift)`.
#[derive(Clone, Copy)]
struct Element {
    address: Value,
    base: Value,
    counter: Counter,
    shift: i64,
}

pub fn step_pointers(function: &mut Function, module: &Module) -> bool {
    let is_wanted = !module.options.target.has_indexed_addresses();
    let Some(flow) = is_wanted.then(|| with_preheaders(function)).flatten() else { return false };
    let mut rewriter = Rewriter::new(function, module);
    for shape in shapes(&flow).filter(|shape| shape.data.height == 0) {
        if let [(latch, edge)] = shape.back_edges().collect::<Vec<_>>()[..] {
            rewriter
                .elements(&shape, latch)
                .into_iter()
                .for_each(|element| rewriter.step(&shape, (latch, edge), element));
        }
    }
    rewriter.finish()
}

/// Whether a word is within a few times the range of an `i32`.
fn is_small(function: &Function, value: Value) -> bool {
    let is_small_number = |value| function.constant(value).is_some_and(|number| i32::try_from(number).is_ok());
    let is_extension = |value| matches!(function.op(value), Op::Unary(Unary::SignExtend | Unary::ZeroExtend, _));
    match function.op(value) {
        Op::Binary { operator: Binary::Add, left, right, .. } => is_extension(left) && is_small_number(right),
        _ => is_extension(value) || is_small_number(value),
    }
}

impl Rewriter<'_> {
    /// What every whole round of the loop accesses.
    fn elements(&self, shape: &Shape, latch: Block) -> Vec<Element> {
        let blocks = shape.data.blocks.iter().filter(|&&block| shape.flow.dominators.dominates(block, latch));
        let mut elements: Vec<Element> = Vec::new();
        for &value in blocks.flat_map(|&block| &self.function.blocks[block].instructions) {
            if let Op::Load { address, .. } | Op::Store { address, .. } = self.function.op(value)
                && let Op::Binary { operator: Binary::Add, left, right, .. } = self.function.op(address)
                && elements.len() < MAX_POINTERS
                && elements.iter().all(|known| known.address != address)
            {
                elements.extend(
                    self.element(shape, address, left, right).or_else(|| self.element(shape, address, right, left)),
                );
            }
        }
        elements
    }

    fn element(&self, shape: &Shape, address: Value, base: Value, offset: Value) -> Option<Element> {
        let (index, shift) = match self.function.op(offset) {
            Op::Binary { operator: Binary::ShiftLeft, left, right, .. } => (left, self.function.constant(right)?),
            _ => (offset, 0),
        };
        let position = self.function.blocks[shape.data.header].parameter_index(index)?;
        let counter = self.counter(shape, position, index)?;
        let is_array = shape.is_invariant(&self.homes, base) && (shift > 0 || self.function.constant(base).is_none());
        (is_array && address != counter.next && (0..16).contains(&shift)).then_some(Element {
            address,
            base,
            counter,
            shift,
        })
    }

    fn append(&mut self, block: Block, ty: Type, op: Op) -> Value {
        let value = self.function.add_instruction(ty, op, self.function.blocks[block].exit_line);
        self.homes.set(value, block);
        *self.function.blocks[block].instructions.push_mut(value)
    }

    /// Works out, before the loop, the offset of an index or the address of its element.
    fn scaled(&mut self, shape: &Shape, element: Element, index: Value, is_address: bool) -> Value {
        let ty = self.function.ty(index);
        let offset = if element.shift == 0 {
            index
        } else {
            let shift = self.function.add_constant(ty, element.shift);
            self.append(shape.preheader, ty, Op::binary(Binary::ShiftLeft, index, shift))
        };
        if is_address {
            self.append(shape.preheader, ty, Op::binary(Binary::Add, element.base, offset))
        } else {
            offset
        }
    }

    fn step(&mut self, shape: &Shape, (latch, edge): (Block, usize), element: Element) {
        let (ty, Counter { start, step, .. }) = (self.function.ty(element.address), element.counter);
        let (first, stride) = (self.scaled(shape, element, start, true), self.scaled(shape, element, step, false));
        let pointer = self.function.add_parameter(shape.data.header, ty);
        let next = self.append(latch, ty, Op::binary(Binary::Add, pointer, stride));
        self.function.blocks[shape.preheader].edges[0].arguments.push(first);
        self.function.blocks[latch].edges[edge].arguments.push(next);
        self.homes.set(pointer, shape.data.header);
        self.replacements.set(element.address, pointer);
        self.test_pointer(shape, latch, element, next);
        self.changed = true;
    }

    /// Whether the loop can end only when the two sides of its latch's test meet.
    fn runs_until_equal(&self, shape: &Shape, latch: Block, condition: Condition) -> bool {
        let if_different = self.function.blocks[latch].edges[usize::from(condition == Condition::Equal)].target;
        let may_leave = |value| matches!(self.function.op(value), Op::Call { .. } | Op::Assembly { .. });
        if_different == shape.data.header
            && shape.data.blocks.iter().all(|&block| block == latch || !shape.can_leave_from(self.function, block))
            && !shape.instructions(self.function).any(may_leave)
    }

    /// The element has just been accessed, so its address is far from where a word overflows. So is that of the limit,
    /// if the numbers are small; and a limit that is sure to be met is met before the addresses could wrap round.
    fn test_pointer(&mut self, shape: &Shape, latch: Block, element: Element, next: Value) {
        let Exit::Branch { condition: test, hint } = self.function.blocks[latch].exit else { return };
        let Op::Compare(condition, left, right) = self.function.op(test) else { return };
        let (condition, counted, limit) =
            if right == element.counter.next { (condition.swapped(), right, left) } else { (condition, left, right) };
        let Counter { start, step, .. } = element.counter;
        let are_small =
            self.function.ty(limit) == Type::I64 && [start, limit].iter().all(|&value| is_small(self.function, value));
        let keeps_meaning = match condition {
            Condition::Equal | Condition::NotEqual => {
                are_small || element.shift == 0 || self.runs_until_equal(shape, latch, condition)
            }
            _ => condition <= Condition::LessOrEqual && are_small,
        };
        if counted == element.counter.next
            && shape.is_invariant(&self.homes, limit)
            && keeps_meaning
            && self.function.constant(step).is_some()
            && is_small(self.function, step)
        {
            let end = self.scaled(shape, element, limit, true);
            let condition = self.append(latch, Type::I32, Op::Compare(condition, next, end));
            self.function.blocks[latch].exit = Exit::Branch { condition, hint };
        }
    }
}
