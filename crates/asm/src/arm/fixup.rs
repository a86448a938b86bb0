//! What ARM adds to filling in a field: the Thumb bit, changes of instruction set, and addends in the code.

use crate::machine::Field;
use crate::object::{Contents, Fixup, Resolved};
use base::{Result, bail};
use isa::Value;
use isa::risc::Reference;
use object::elf::{self, RelocationType};

const THUMB_NOP: u32 = 0xbf00;

/// The instruction to use when the number does not fit. `cbz` cannot reach the very next one, but then it need do
/// nothing.
pub fn stand_in(field: Field, number: i64) -> Option<u32> {
    (field.is_thumb && field.slot.get().reference == Reference::Test && number == -2).then_some(THUMB_NOP)
}

impl Contents<'_> {
    /// If the data is the distance to a Thumb function, which is odd, fills it in. Returns whether it did.
    pub(crate) fn thumb_difference(&mut self, fixup: &Fixup, address: u64) -> Result<bool> {
        let Some((left, right)) = self.writer.as_difference(fixup.value) else { return Ok(false) };
        let (plus, minus) = (self.writer.resolve(left)?, self.writer.resolve(right)?);
        let is_thumb = plus.plus == minus.plus && self.names_thumb_function(left) && !self.names_thumb_function(right);
        if is_thumb {
            self.store(address, fixup.size, plus.offset.wrapping_sub(minus.offset).wrapping_add(1), false)?;
        }
        Ok(is_thumb)
    }

    pub(crate) fn names_thumb_function(&self, value: Value) -> bool {
        value.symbol.and_then(|symbol| self.writer.is_thumb_function(symbol)) == Some(true)
    }

    /// Whether a branch would arrive in the wrong instruction set, unless the linker sees to it.
    pub(crate) fn needs_interworking(&self, field: Field, target: Resolved) -> bool {
        let arrives_in_thumb = field.is_thumb != (field.slot.get().reference == Reference::Exchange);
        target.via.and_then(|via| self.writer.is_thumb_function(via)) == Some(!arrives_in_thumb)
    }

    /// ARM keeps a relocation's addend in the field.
    pub(crate) fn insert_addend(&mut self, address: u64, size: u8, field: Field, addend: i64) -> Result<()> {
        let number = match i16::try_from(addend) {
            _ if field.slot.get().reference.is_relative() => addend.wrapping_sub(self.origin(field, 0) as i64),
            Ok(half) => (half as u16).into(),
            Err(_) => bail!("the offset {addend} does not fit in 16 bits"),
        };
        self.insert(address, size, field, number)
    }

    /// A32's `bl` can only become `blx` if it has no condition; otherwise the linker must treat it as a jump.
    pub(crate) fn allow_for_condition(&self, relocation: RelocationType, address: u64) -> RelocationType {
        let is_conditional = relocation == elf::R_ARM_CALL && self.file[self.start + address as usize + 3] < 0xe0;
        if is_conditional { elf::R_ARM_JUMP24 } else { relocation }
    }
}
