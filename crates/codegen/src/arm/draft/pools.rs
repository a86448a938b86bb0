//! Literal pools. One goes where control cannot fall into it, as late as its first user allows; or, if there is no such
//! place in time, behind a jump of its own.

use super::{Item, Literal, thumb};
use crate::unit::Unit;
use asm::stream::Directive;
use isa::arm::Mnemonic::{B, Ldr, Vldr};
use isa::risc::{Instruction, Kind, Register};
use isa::{Symbol, Value};

/// Room for a whole IT block, which must not be divided, and for the jump around a pool.
const MARGIN: u32 = 32;

#[derive(Default)]
struct Placer {
    output: Vec<Item>,
    offset: u32,
    pending: Vec<(Symbol, Literal)>,
    pending_bytes: u32,
    /// The last offset at which the pending literals can start.
    deadline: Option<u32>,
}

pub(super) fn place(items: Vec<Item>, is_thumb: bool, unit: &mut Unit) -> Vec<Item> {
    if !items.iter().any(|item| matches!(item, Item::Load(..))) {
        return items;
    }
    let (runs, mut placer) = (bytes_to_next_barrier(&items), Placer::default());
    for (item, run) in items.into_iter().zip(runs) {
        let is_in_block = is_thumb && thumb::governed(&item).is_some();
        if item.size() > 0 && !is_in_block && !placer.can_wait(item.size()) {
            // A label may have to stay with the instruction that follows it.
            let notes = placer.output.split_off(
                placer.output.iter().rposition(|item| !matches!(item, Item::Note(_))).map_or(0, |last| last + 1),
            );
            let past = unit.stream.temporary();
            placer.push(Item::wide(Instruction::new(B, past)));
            placer.flush();
            placer.push(Item::Note(Directive::Label(past)));
            placer.output.extend(notes);
        }
        let is_barrier = item.is_barrier();
        match item {
            Item::Load(register, literal) => placer.load(register, literal, unit),
            other => placer.push(other),
        }
        if is_barrier && !placer.can_wait(run) {
            placer.flush();
        }
    }
    placer.flush();
    placer.output
}

/// For each item, the bytes after it up to the end of the next barrier.
fn bytes_to_next_barrier(items: &[Item]) -> Vec<u32> {
    let (mut runs, mut bytes) = (vec![0; items.len()], 0);
    for (item, run) in items.iter().zip(&mut runs).rev() {
        *run = bytes;
        bytes = item.size() + if item.is_barrier() { 0 } else { bytes };
    }
    runs
}

impl Placer {
    fn push(&mut self, item: Item) {
        self.offset += item.size();
        self.output.push(item);
    }

    fn can_wait(&self, bytes: u32) -> bool {
        self.deadline.is_none_or(|deadline| self.offset + bytes + MARGIN <= deadline)
    }

    fn load(&mut self, register: Register, literal: Literal, unit: &mut Unit) {
        let (mnemonic, reach) = if register.kind == Kind::R { (Ldr, 4092) } else { (Vldr, 1020) };
        let known = self.pending.iter().find(|&&(_, known)| known == literal).map(|&(label, _)| label);
        let label = known.unwrap_or_else(|| {
            self.pending_bytes += literal.size();
            self.pending.push_mut((unit.stream.temporary(), literal)).0
        });
        let deadline = (self.offset + reach).saturating_sub(self.pending_bytes);
        self.deadline = Some(self.deadline.map_or(deadline, |earlier| earlier.min(deadline)));
        // A full pool would keep a later float out of reach.
        if self.pending_bytes > 512 {
            self.deadline = Some(self.offset + MARGIN);
        }
        self.push(Item::wide(Instruction::new(mnemonic, (register, label))));
    }

    fn flush(&mut self) {
        if self.deadline.take().is_some() {
            let literals = std::mem::take(&mut self.pending);
            self.pending_bytes = 0;
            self.push(Item::Pool(literals));
        }
    }
}

pub(super) fn write(literals: &[(Symbol, Literal)], unit: &mut Unit) {
    unit.align(4);
    for &(label, literal) in literals {
        unit.directive(Directive::Label(label));
        match literal {
            Literal::Word(value, minus) => unit.directive(Directive::Integer { size: 4, value, minus }),
            Literal::Double(bits) => [bits as i32, (bits >> 32) as i32].into_iter().for_each(|word| {
                unit.directive(Directive::Integer { size: 4, value: Value::number(word.into()), minus: None })
            }),
        }
    }
}
