//! Distances that RISC-V's linker may yet change, and the relocations that let it.

use super::relocation;
use crate::machine::{Field, FixupKind};
use crate::object::{Base, Contents, Fixup, ObjectWriter, Place, Relocation, Resolved};
use base::{Result, error};
use isa::{Modifier, Value};
use object::elf;

impl ObjectWriter {
    pub(crate) fn is_drifting_difference(&self, value: Value) -> bool {
        self.as_difference(value).is_some_and(|(left, right)| self.may_drift(left, right))
    }

    /// Whether the linker's relaxation may change how far apart two values are.
    fn may_drift(&self, left: Value, right: Value) -> bool {
        self.place_of(left).zip(self.place_of(right)).is_some_and(|(left, right)| self.is_distance_open(left, right))
    }

    #[inline]
    pub(crate) fn is_distance_open(&self, one: Place, other: Place) -> bool {
        self.risc.riscv.has_relaxable && self.layout.has_relaxable_between(one, other)
    }

    /// Has the linker put a distance in the last `size` bytes, or if that is 0, in the low six bits of the last one.
    pub(crate) fn leave_distance_to_linker(&mut self, size: u8, from: Place, to: Place) {
        for (kind, place) in relocation::distance(size).into_iter().zip([to, from]) {
            let label = Value::symbol(self.label_for(place));
            self.fixup(size.max(1), 0, FixupKind::Explicit(kind), label);
        }
    }
}

impl Contents<'_> {
    /// If the data is a difference that only the linker can work out, leaves it to that. Returns whether it did.
    pub(crate) fn open_difference(&mut self, fixup: &Fixup, address: u64) -> Result<bool> {
        let Some((left, right)) = self.writer.as_difference(fixup.value) else { return Ok(false) };
        let (plus, minus) = (self.writer.resolve(left)?, self.writer.resolve(right)?);
        let is_fixed = plus.plus == minus.plus && !self.writer.may_drift(left, right);
        let is_relative = fixup.size == 4 && self.is_own_address(minus, address);
        if is_fixed || is_relative || plus.minus.or(minus.minus).is_some() || minus.plus.is_none() {
            return Ok(false);
        }
        let kinds = relocation::difference(fixup.size).ok_or_else(|| error!("no relocation can fill this field"))?;
        // GNU ld adds even the addend of the symbol that it subtracts, so that one gets none.
        let (added, subtracted) = (self.target(plus, fixup, false)?, self.target(minus, fixup, false)?);
        let parts = [(added.0, added.1.wrapping_sub(subtracted.1)), (subtracted.0, 0)];
        for (kind, (target, addend)) in kinds.into_iter().zip(parts) {
            self.relocations.push(Relocation { address, kind, target, addend });
        }
        Ok(true)
    }

    fn is_own_address(&self, resolved: Resolved, address: u64) -> bool {
        resolved.plus == Some(Base::Section(self.section)) && resolved.offset == address as i64
    }

    /// Follows a field's relocation with the one that lets the linker rewrite the instruction, if it may.
    pub(crate) fn allow_relaxation(&mut self, field: Field, modifier: Modifier, address: u64) {
        // Of the sequences that go through the GOT, only the second half is marked.
        let goes_through_table = matches!(modifier, Modifier::GotPcRel | Modifier::GotTpOff | Modifier::TlsGd);
        if field.may_relax && !field.slot.get().reference.is_relative() && !goes_through_table {
            self.relocations.push(Relocation { address, kind: elf::R_RISCV_RELAX, target: None, addend: 0 });
        }
    }
}
