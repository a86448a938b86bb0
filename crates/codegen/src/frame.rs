//! The stack frame. From the caller's stack pointer (the CFA) downwards, it holds:
//!
//! ```text
//! the return address, if the call pushed it
//! arguments that came in registers, if `va_arg` needs them beside the rest
//! the caller's frame pointer, if this function has one
//! the preserved registers that this function changes
//! the canary
//! the slots
//! the arguments of calls             <- the stack pointer
//! ```

use crate::code::{Action, Code, Instruction};
use crate::machine::Machine;
use crate::register::Registers;
use crate::{Options, StackProtector};
use base::IdVec;
use ir::{Function, Level, Slot, SlotData};

pub struct Frame {
    pub has_frame_pointer: bool,
    /// Not counting the frame pointer, if there is one.
    pub saved: Registers,
    /// Bytes from the CFA down to the last saved register.
    pub pushed: u32,
    /// Bytes from the CFA down to the stack pointer, once the prologue has run.
    pub size: u32,
    /// Bytes at the bottom for the arguments of calls.
    pub outgoing: u32,
    /// Like the slots' places, this is an offset from the CFA.
    pub canary: Option<i32>,
    pub slots: IdVec<Slot, i32>,
}

impl Frame {
    pub fn lay_out<M: Machine>(function: &Function, code: &Code<M>, options: &Options) -> Frame {
        let (word, needs) = (M::WORD.size(), code.needs);
        let has_frame_pointer = needs_frame_pointer(function, code, options);
        let mut saved = code.written & M::PRESERVED & !reserved::<M>(function);
        if has_frame_pointer {
            saved.remove(M::FRAME_POINTER);
        }
        let (saved, pushed) = M::save_area(function, saved, has_frame_pointer);
        let mut depth = pushed;
        let mut take = |size: u32, align: u32| {
            depth = (depth + size).next_multiple_of(align);
            -(depth as i32)
        };
        let canary = needs_canary(function, code, options.stack_protector).then(|| take(word, word));
        // Buffers go next to the canary, where an overflow meets it first; or else far from the register
        // that addresses the frame, so that the many small slots get short offsets.
        let buffers_first = canary.is_some() || !has_frame_pointer || M::PREFERS_STACK_POINTER && !needs.moves_stack;
        let mut slots: IdVec<Slot, i32> = code.slots.iter().map(|_| -(pushed as i32)).collect();
        let mut place = |slot: Slot| slots[slot] = take(code.slots[slot].size as u32, code.slots[slot].align);
        for is_buffer in [buffers_first, !buffers_first] {
            let group = code.slots.enumerate().filter(|(_, data)| data.is_buffer == is_buffer && data.size > 0);
            let group = group.map(|(slot, _)| slot);
            if has_frame_pointer {
                group.for_each(&mut place)
            } else {
                busiest_last(code, group).into_iter().for_each(&mut place)
            }
        }
        let outgoing = needs.outgoing.next_multiple_of(M::STACK_ALIGN);
        let is_leaf = !needs.makes_calls && !needs.moves_stack && canary.is_none() && function.assemblies.is_empty();
        let fits_red_zone = is_leaf && depth - pushed <= if options.no_red_zone { 0 } else { M::RED_ZONE };
        let size = if fits_red_zone { pushed } else { depth.next_multiple_of(M::STACK_ALIGN) + outgoing };
        Frame { has_frame_pointer, saved, pushed, size, outgoing, canary, slots }
    }
}

/// The slots that are mentioned most for their size go nearest to the stack pointer, where offsets are short.
fn busiest_last<M: Machine>(code: &Code<M>, slots: impl Iterator<Item = Slot>) -> Vec<Slot> {
    let mut slots: Vec<Slot> = slots.collect();
    if slots.len() > 1 {
        let mut mentions = IdVec::filled(code.slots.len(), 0);
        let slot_in = |instruction: &Instruction<M::Operation>| match instruction.action {
            Action::Spill(slot, _) | Action::Reload(slot, _) => Some(slot),
            _ => M::slot_in(instruction),
        };
        code.instructions.iter().filter_map(slot_in).for_each(|slot| mentions[slot] += 64);
        slots.sort_by_key(|&slot| mentions[slot] / code.slots[slot].size);
    }
    slots
}

/// The registers of global variables. They are never allocated, and changes to them outlast the function.
#[inline]
pub fn reserved<M: Machine>(function: &Function) -> Registers {
    let numbers = Registers(function.traits.reserved_registers.into()).iter();
    numbers
        .filter_map(|number| M::register_numbered(number.0 as u8))
        .fold(Registers::EMPTY, |all, one| all | Registers::of(&[one]))
}

/// Unoptimized code keeps one, for debuggers and profilers. So does a frame that may be probed by a loop.
pub fn needs_frame_pointer<M: Machine>(function: &Function, code: &Code<M>, options: &Options) -> bool {
    let known_bytes = || function.slots.iter().map(|slot| slot.size).sum::<u64>() + u64::from(code.needs.outgoing);
    let is_probed = options.probe_stack && known_bytes() > 1024;
    let is_needed =
        code.needs.frame_pointer || code.needs.moves_stack || function.traits.calls_returns_twice || is_probed;
    is_needed || !options.omit_frame_pointer.unwrap_or(function.traits.level > Level::None)
}

/// Whether the prologue may need a register of its own, for a canary or for probes.
pub fn is_hardened<M: Machine>(function: &Function, code: &Code<M>, options: &Options) -> bool {
    options.probe_stack || needs_canary(function, code, options.stack_protector)
}

pub fn needs_canary<M: Machine>(function: &Function, code: &Code<M>, protector: StackProtector) -> bool {
    let has_buffer = |least| {
        code.needs.moves_stack || code.slots.iter().any(|&SlotData { size, is_buffer, .. }| is_buffer && size >= least)
    };
    match protector {
        _ if function.traits.is_unprotected || function.traits.is_naked => false,
        StackProtector::None => false,
        StackProtector::Buffers => has_buffer(8),
        StackProtector::Strong => has_buffer(1) || code.needs.exposes_slot,
        StackProtector::All => true,
    }
}
