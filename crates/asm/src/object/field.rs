//! The fixups of AArch64, RISC-V and ARM: fields that are scattered through an instruction.

use super::{Base, ChoiceId, Contents, Fixup, Origin, Resolved};
use crate::machine::{Field, FixupKind};
use crate::risc::{Form, stored_order};
use base::{Result, bail};
use isa::Modifier;
use isa::risc::{Family, Reference};

impl Contents<'_> {
    pub(super) fn choice(&mut self, id: ChoiceId, size: u64, origin: Origin) -> Result<()> {
        let choice = self.writer.risc.choices[id];
        let (skip, last) = choice.forms(size);
        for Form { bits, size, .. } in skip.into_iter().chain([last]) {
            self.file.extend(&stored_order(bits, size, choice.is_thumb).to_le_bytes()[..size.into()]);
        }
        let kind =
            FixupKind::Field(Field { slot: last.slot, is_thumb: choice.is_thumb, may_relax: false, pending: None });
        let fixup = Fixup { offset: 0, gaps: 0, size: last.size, kind, value: choice.target, origin };
        self.fixup(&fixup, self.address() - u64::from(last.size))
    }

    pub(super) fn field(
        &mut self,
        fixup: &Fixup,
        field: Field,
        address: u64,
        resolved: Resolved,
        is_relative: bool,
    ) -> Result<()> {
        let (reference, modifier) = (field.slot.get().reference, fixup.value.modifier);
        if resolved.plus.is_none() && !is_relative && !matches!(modifier, Modifier::Plt | Modifier::PcRelHigh) {
            if self.writer.is_drifting_difference(fixup.value) {
                bail!("the linker may change this distance, and cannot change the operand");
            }
            let is_thumb =
                self.writer.as_difference(fixup.value).is_some_and(|(left, _)| self.names_thumb_function(left));
            let number = self.writer.machine.apply_modifier(modifier, resolved.offset | i64::from(is_thumb))?;
            return self.insert(address, fixup.size, field, number);
        }
        let is_riscv = self.writer.machine.family == Some(Family::Riscv);
        let is_plain = matches!(modifier, Modifier::None | Modifier::Plt);
        if resolved.plus == Some(Base::Section(self.section))
            && reference.is_relative()
            && is_plain
            && self.is_direct(field, resolved)
        {
            let thumb_bit = reference == Reference::Address && self.names_thumb_function(fixup.value);
            let distance = (resolved.offset | i64::from(thumb_bit)).wrapping_sub(self.origin(field, address) as i64);
            self.insert(address, fixup.size, field, distance)?;
            if !is_riscv {
                return Ok(());
            }
        } else if self.writer.machine.family == Some(Family::Arm)
            && matches!(reference, Reference::Literal | Reference::Address | Reference::Test)
        {
            bail!("the label must be defined in the same section");
        }
        self.relocate(fixup, address, resolved, is_relative)?;
        self.allow_relaxation(field, modifier, address);
        Ok(())
    }

    /// Whether a reference within the section is sure to go straight to its target.
    fn is_direct(&self, field: Field, resolved: Resolved) -> bool {
        let is_private = resolved.via.is_none_or(|via| self.writer.symbols.is_private(via));
        match (self.writer.machine.family, field.slot.get().reference) {
            (Some(Family::Aarch64), reference) => is_private && reference != Reference::Page,
            (Some(Family::Arm), Reference::Jump | Reference::Call | Reference::Branch | Reference::Exchange) => {
                is_private && !self.needs_interworking(field, resolved)
            }
            _ => true,
        }
    }

    pub(crate) fn origin(&self, field: Field, address: u64) -> u64 {
        match self.writer.machine.family {
            Some(Family::Arm) => isa::arm::origin(address, field.slot.get().reference, field.is_thumb),
            _ => address,
        }
    }

    pub(crate) fn insert(&mut self, address: u64, size: u8, field: Field, number: i64) -> Result<()> {
        let (slot, bytes) = (field.slot.get(), &mut self.file[self.start + address as usize..][..size.into()]);
        let old =
            stored_order(bytes.iter().rev().fold(0, |word, &byte| word << 8 | u32::from(byte)), size, field.is_thumb);
        let new = match slot.encode(number, 0) {
            Some((bits, mask)) => old & !mask | bits,
            None if let Some(bits) = crate::arm::fixup::stand_in(field, number) => bits,
            None if slot.reference.is_relative() => {
                bail!("the target is {number} bytes away, which is out of reach or misaligned")
            }
            None if size == 4
                && let Some(bits) = self.writer.encode_again(field, number) =>
            {
                bits
            }
            None => bail!("the value {number} does not suit the instruction"),
        };
        bytes.copy_from_slice(&stored_order(new, size, field.is_thumb).to_le_bytes()[..size.into()]);
        Ok(())
    }
}
