//! Rules on which the psABIs, or gcc's ports, differ.

use crate::Architecture::{Aarch64, Arm, I686, Riscv64, X86_64};
use crate::Target;

/// What the scheduler needs to know of a target's processors.
#[derive(Clone, Copy)]
pub struct Pipeline {
    /// Many of them run instructions in order, and stop when one has to wait for its operand.
    pub is_in_order: bool,
    /// How many integer registers, and how many for floats and vectors, a stretch of code can count on.
    pub registers: [u8; 2],
}

impl Target {
    pub fn pipeline(&self) -> Pipeline {
        let registers = match self.architecture {
            X86_64 => [13, 15],
            I686 => [6, 7],
            Arm => [10, 14],
            Aarch64 | Riscv64 => [16, 20],
        };
        Pipeline { is_in_order: !matches!(self.architecture, X86_64 | I686), registers }
    }

    /// Whether there is a `_Float16`. It needs libgcc's conversions, or the processor's.
    pub fn has_float16(&self) -> bool {
        matches!(self.architecture, X86_64 | Aarch64)
    }

    /// Whether a tail call can put its arguments where the function's own were on the stack.
    pub fn tail_calls_reuse_arguments(&self) -> bool {
        self.architecture == I686
    }

    /// Whether a load or store at any address is about as quick as an aligned one.
    pub fn has_fast_unaligned_access(&self) -> bool {
        self.architecture != Riscv64
    }

    /// The bits in two words.
    pub fn widest_integer(&self) -> u32 {
        16 * u32::from(self.word_size)
    }

    /// Whether `wchar_t` is `long`, and not `int`.
    pub fn wchar_is_long(&self) -> bool {
        self.architecture == I686
    }

    /// Whether a bit-field that has no name aligns its struct all the same.
    pub fn unnamed_bit_fields_align(&self) -> bool {
        matches!(self.architecture, Aarch64 | Arm)
    }

    /// Whether an atomic update can be of less than 32 bits.
    pub fn updates_bytes_atomically(&self) -> bool {
        self.architecture != Riscv64
    }

    /// Whether the linker shortens code, so that the assembler cannot know how far apart two labels in it will be.
    pub fn relaxes_code(&self) -> bool {
        self.architecture == Riscv64
    }

    /// Whether a 32-bit integer is kept in a wider register extended by its sign, and compared as a whole.
    pub fn keeps_words_extended(&self) -> bool {
        self.architecture == Riscv64
    }

    /// Whether a load or a store can add two registers.
    pub fn has_indexed_addresses(&self) -> bool {
        self.architecture != Riscv64
    }

    /// Whether a choice between two values needs no branch.
    pub fn has_conditional_moves(&self) -> bool {
        self.architecture != Riscv64
    }

    /// A vector is as aligned as it is large, up to this.
    pub fn max_vector_align(&self) -> u32 {
        if matches!(self.architecture, Aarch64 | Arm) { self.max_align.into() } else { 1 << 28 }
    }

    /// Whether a position-independent program gets its own copy of a library's variable, and so needs no GOT for it.
    pub fn copies_variables_into_pie(&self) -> bool {
        self.architecture == X86_64
    }

    /// Whether even code at a fixed address finds symbols by their distance, which cannot give a null pointer.
    pub fn has_only_relative_addresses(&self) -> bool {
        matches!(self.architecture, Aarch64 | Riscv64)
    }

    /// The function that makes instructions that have just been written visible to the processor. Its arguments are
    /// the start, the end, and a zero that only RISC-V's reads.
    pub fn cache_flusher(&self) -> &'static str {
        if self.architecture == Riscv64 { "__riscv_flush_icache" } else { "__clear_cache" }
    }
}
