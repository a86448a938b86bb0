//! Instructions of Thumb and RISC-V whose size depends on how far their target is.
//!
//! Unlike x86's jumps these may shrink again, since alignment can bring a target back within reach. As there, the
//! guesses are those of GNU as, so that the layout settles on the same answer.

use crate::risc::Form;
use base::define_id;
use isa::Value;

define_id! {
    pub struct ChoiceId;
}

#[derive(Clone, Copy)]
pub struct Choice {
    pub target: Value,
    pub short: Option<Form>,
    pub long: Form,
    /// If even the long form does not reach: the opposite branch, and the jump that it skips.
    pub detour: Option<(Form, Form)>,
    pub is_thumb: bool,
}

impl Choice {
    pub fn largest_size(&self) -> u64 {
        self.detour.map_or(self.long.size, |(branch, jump)| branch.size + jump.size).into()
    }

    /// The size at `address`, if the target is at `target`.
    #[inline]
    pub fn size(&self, address: u64, target: u64) -> u64 {
        let reaches = |form: &Form| {
            let slot = form.slot.get();
            let origin = if self.is_thumb { isa::arm::origin(address, slot.reference, true) } else { address };
            // A first guess may be odd.
            let target = if slot.reference.is_branch() { target & !1 } else { target };
            slot.encode(target.wrapping_sub(origin) as i64, 0).is_some()
        };
        self.short
            .iter()
            .chain([&self.long])
            .find(|form| reaches(form))
            .map_or(self.largest_size(), |form| form.size.into())
    }

    /// The instructions for a size. The last one holds the target.
    pub fn forms(&self, size: u64) -> (Option<Form>, Form) {
        match (self.short, self.detour) {
            (Some(short), _) if size == 2 => (None, short),
            (_, Some((branch, jump))) if size > 4 => (Some(branch), jump),
            _ => (None, self.long),
        }
    }
}
