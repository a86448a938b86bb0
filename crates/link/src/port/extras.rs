//! What only some architectures need from the linker.

use crate::elf::{DynamicTag, ProgramType, RelocationType};
use crate::options::{OutputKind, SizeWarning};
use crate::relocate::shrink::{Draft, Survey};
use crate::synthetic::attributes::{Attributes, Value};

pub struct Extras {
    /// Text for the named gaps in the default script.
    pub script: &'static [(&'static str, &'static str)],
    /// Whether `_GLOBAL_OFFSET_TABLE_` is the start of `.got`, and not of `.got.plt`.
    pub got_is_base: bool,
    /// Whether the addend of an instruction that uses the GOT belongs to the address in the slot, not to the slot's.
    pub slots_hold_addends: bool,
    /// How far into a module's thread-local block the offsets in it count from.
    pub block_bias: u64,
    /// Whether the loader reads a TLS descriptor's addend from its second word.
    pub descriptor_addend_is_second: bool,
    /// Whether the loader refuses the relocations of IFUNCs among those of the PLT.
    pub resolves_indirect_eagerly: bool,
    /// Where position-independent stubs work only for callers that have set up a register, the
    /// relocation by which the loader patches the other callers.
    pub distance_relocation: Option<RelocationType>,
    /// The outputs whose code may not take the address of an undefined weak symbol by a distance, even if it is
    /// hidden. In the others it gets the address at which the output is loaded.
    pub refuses_distance_to_zero: &'static [OutputKind],
    /// Whether the loader patches the thread-local references of code that was not compiled to move.
    /// They keep their addends in place.
    pub patches_thread_offsets: bool,
    /// The relocation that fills a [`Slot::NegatedThreadOffset`](super::Slot).
    pub negated_thread_offset: Option<RelocationType>,
    /// The bit of a function's address that says which instruction set it is in.
    pub mode_bit: u64,
    /// What tells the loader that some function in the PLT has a calling convention of its own,
    /// whose registers lazy binding would destroy.
    pub variant_call_tag: Option<DynamicTag>,
    /// The local symbol that tells a disassembler that code starts, for the usual instruction set.
    pub code_marker: Option<&'static str>,
    /// Whether exceptions go by ARM's `.ARM.exidx`.
    pub has_unwind_index: bool,
    pub thunks: Option<Thunks>,
    pub erratum: Option<Erratum>,
    /// Shortens the code of one section, once addresses are roughly known.
    pub shorten: Option<fn(&Survey, &mut Draft)>,
    pub abi: Option<Abi>,
}

impl Extras {
    pub(super) const NONE: Extras = Extras {
        script: &[],
        got_is_base: false,
        slots_hold_addends: false,
        block_bias: 0,
        descriptor_addend_is_second: false,
        resolves_indirect_eagerly: false,
        distance_relocation: None,
        refuses_distance_to_zero: &[],
        patches_thread_offsets: false,
        negated_thread_offset: None,
        mode_bit: 0,
        variant_call_tag: None,
        code_marker: None,
        has_unwind_index: false,
        thunks: None,
        erratum: None,
        shorten: None,
        abi: None,
    };
}

/// An instruction that jumps or calls, and that may go by way of a thunk.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Branch {
    pub is_thumb: bool,
    /// Whether it can be made to change the instruction set.
    pub can_switch: bool,
    /// How far past the instruction its distance counts from. The addend takes that much off.
    pub lead: u8,
    /// Whether it leads not to its symbol, but to the code that calls a TLS descriptor.
    pub calls_descriptor: bool,
}

/// The code that carries a branch further than it can go by itself.
pub struct Thunks {
    pub size: u64,
    /// A program with less code than this needs none.
    pub least_span: u64,
    /// With no destination, it is the code that calls a TLS descriptor.
    pub write: fn(code: &mut [u8], is_thumb: bool, address: u64, destination: Option<u64>),
    /// Whether the call at the start of `code` was written to change the instruction set.
    pub switches: fn(code: &[u8], is_thumb: bool) -> bool,
}

/// A sequence that some processor gets wrong when it starts in the last two words of a page.
pub struct Erratum {
    /// If `code` starts with it, the offset of the instruction to move elsewhere.
    pub find: fn(code: &[u8]) -> Option<u64>,
    /// An instruction that jumps by `distance`.
    pub jump: fn(distance: i64) -> Option<u32>,
}

/// How files record what they assume of the processor and of each other.
pub struct Abi {
    pub section_name: &'static str,
    /// The kind of segment that points at it, if there is one.
    pub segment: Option<ProgramType>,
    pub vendor: &'static str,
    pub is_text: fn(tag: u64) -> bool,
    /// The value of an attribute for two objects together.
    pub merge: fn(tag: u64, Option<&Value>, Option<&Value>) -> Option<Value>,
    pub agreements: &'static [Agreement],
    /// The calling convention that a file is tied to, given the flags in its header.
    pub convention: fn(flags: u32, &Attributes) -> Option<&'static str>,
    /// The output's flags, given those that any object has, and the convention of a finished link.
    pub flags: fn(any: u32, convention: Option<&str>, is_relocatable: bool) -> u32,
}

/// An attribute on which all objects should agree.
pub struct Agreement {
    pub tag: u64,
    pub what: &'static str,
    /// Any other value goes with all of these.
    pub rivals: &'static [u64],
    /// Without one, it is an error.
    pub warning: Option<SizeWarning>,
}
