//! The terms in which a port lists its relocations.

use super::{Branch, Field, Port};

/// How to compute and store one kind of relocation.
#[derive(Clone, Copy)]
pub struct Recipe {
    pub name: &'static str,
    pub operand: Operand,
    pub origin: Origin,
    pub field: Field,
}

impl Recipe {
    /// For an instruction that a shortcut has left with nothing to fill in.
    pub(super) const REMOVED: Recipe = Recipe::new("none", Operand::Nothing, Origin::Zero, Field::NONE);

    pub(super) const fn new(name: &'static str, operand: Operand, origin: Origin, field: Field) -> Recipe {
        Recipe { name, operand, origin, field }
    }

    /// Whether it is a whole word that counts from `origin`, which a loader could fill in.
    #[inline(always)]
    pub fn is_word_from(&self, origin: Origin, port: &Port) -> bool {
        self.origin == origin && self.field.is_plain && u64::from(self.field.size) == port.word_size()
    }
}

// Each relocation is matched on this several times, and a plain tag is the quickest to read.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(u8)]
pub enum Operand {
    Nothing,
    /// The symbol's address.
    Symbol,
    /// Somewhere that a call reaches the symbol through: itself, or its stub in the PLT.
    Callee,
    /// The same, or a thunk that leads there.
    Branch(Branch),
    /// The address of the symbol's own definition, as one term of a difference.
    Term,
    /// The value of the relocation at the place that the symbol labels.
    Partner,
    /// The address of a slot in the GOT.
    Slot(Slot),
    /// The address of the GOT.
    Got,
    /// The symbol's size.
    Size,
    /// A thread-local symbol's offset from the thread pointer.
    ThreadOffset,
    /// A thread-local symbol's offset in its module's block.
    BlockOffset,
    /// The offset of that block from the thread pointer.
    BlockThreadOffset,
    /// No value: it marks the call through a TLS descriptor, so that a shortcut can remove it.
    DescriptorCall,
}

/// What a slot in the GOT holds.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Slot {
    Address,
    /// For the initial-exec model of TLS.
    ThreadOffset,
    /// The same, for code that subtracts it.
    NegatedThreadOffset,
    /// For the general-dynamic model: a module's number, and an offset in its block.
    ModuleAndOffset,
    /// For the local-dynamic model: this module's number, and zero.
    Module,
    /// A function that finds a thread-local variable, and its argument.
    Descriptor,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Origin {
    Zero,
    Place,
    Got,
    /// From the page of the place to the page of the operand.
    Page,
    /// The start of the operand's own page.
    OwnPage,
    /// The start of the page that the GOT starts in.
    GotPage,
    /// The address in the register that RISC-V keeps near small variables.
    GlobalPointer,
}
