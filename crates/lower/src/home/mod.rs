//! Homes: the memory that locals and temporaries live in. Every one gets some, and it is left to the
//! optimizer to move them into registers.

mod lifetime;

pub use lifetime::Lifetimes;

use crate::body::Body;
use ir::{Access, Binary, Op, SlotData, Value};
use syntax::tree::{LocalId, Shape};

/// Slots are reached by 32-bit offsets, so locals past this many bytes are allocated at run time.
const MAX_FRAME: u64 = 1 << 30;

/// Where a local lives.
#[derive(Clone, Copy)]
pub enum Home {
    At(Value),
    /// At the first multiple of `align` from here on, since the stack is less aligned than that.
    Aligned {
        room: Value,
        align: u32,
    },
    /// A variable-length array. This slot holds its address, then the stack pointer from before it.
    /// For a parameter that is passed by reference, it holds only the address.
    Behind(Value),
}

/// The room that a function's homes have taken so far.
#[derive(Default)]
pub struct Frame {
    /// The bytes in slots.
    size: u64,
    /// The instructions that make room for what did not fit in slots. They go first in the function.
    pub allocations: Vec<Value>,
    /// How many calls to `alloca` there have been.
    pub lasting_allocations: u32,
}

impl Body<'_> {
    #[inline]
    pub fn local_address(&mut self, id: LocalId) -> Value {
        let home = self.home(id);
        self.home_address(home)
    }

    /// Homes are made on first use, because a jump may skip a declaration.
    #[inline]
    pub fn home(&mut self, id: LocalId) -> Home {
        if let Some(home) = self.outer_home(id).or_else(|| *self.lowerer.homes.entry(id)) {
            return home;
        }
        let local = &self.tree.locals[id];
        let home = if self.types.has_variable_size(local.ty) {
            Home::Behind(self.new_slot(2 * u64::from(self.word.size()), self.word.size(), false))
        } else {
            let align = local.align.max(self.abi.variable_align(self.types, local.ty));
            self.new_home(self.types.size(local.ty), align, self.types.shape(local.ty) == Shape::Aggregate)
        };
        *self.lowerer.homes[id].insert(home)
    }

    pub fn new_home(&mut self, size: u64, align: u32, is_buffer: bool) -> Home {
        let stack_align = self.frame_align();
        match align.checked_sub(stack_align) {
            None | Some(0) => Home::At(self.new_slot(size, align.max(1), is_buffer)),
            Some(slack) => {
                Home::Aligned { room: self.new_slot(size + u64::from(slack), stack_align, is_buffer), align }
            }
        }
    }

    fn new_slot(&mut self, size: u64, align: u32, is_buffer: bool) -> Value {
        if size > MAX_FRAME - self.frame.size {
            let size = self.word_constant(size.next_multiple_of(self.lowerer.target.max_align.into()) as i64);
            return *self.frame.allocations.push_mut(self.builder.function.add_value(self.word, Op::Allocate(size)));
        }
        self.frame.size += size;
        let slot = self.builder.function.slots.push(SlotData { size, align, is_buffer });
        self.builder.function.add_value(self.word, Op::Slot(slot))
    }

    #[inline]
    pub fn home_address(&mut self, home: Home) -> Value {
        match home {
            Home::At(address) => address,
            Home::Aligned { room, align } => self.round_up(room, align),
            Home::Behind(slot) => self.builder.load(self.word, slot, 0, Access::ANY),
        }
    }

    pub fn round_up(&mut self, value: Value, align: u32) -> Value {
        let past = self.builder.binary_with(Binary::Add, value, i64::from(align) - 1);
        self.builder.binary_with(Binary::And, past, -i64::from(align))
    }
}
