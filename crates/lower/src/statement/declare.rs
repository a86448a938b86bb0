//! Declarations in blocks, and the initializers of automatic objects.

use crate::body::Body;
use crate::home::Home;
use crate::lvalue::Lvalue;
use base::List;
use ir::{Access, Binary, Op, Value};
use syntax::tree::{Initializer, LocalId, SymbolId};

impl Body<'_> {
    pub(super) fn declare(&mut self, id: LocalId, initializers: Option<List<Initializer>>) {
        let (local, home) = (self.tree.locals[id], self.home_in_block(id));
        self.describe_local(id);
        if let Home::Behind(slot) = home {
            self.at(local.position);
            let size = self.size_of(local.ty);
            self.note_stack_pointer(slot);
            let address = self.allocate(size, local.align);
            self.builder.store(slot, 0, address, Access::ANY);
        }
        if let Some(initializers) = initializers {
            self.initialize(id, initializers);
        }
        if local.cleanup.is_some() || matches!(home, Home::Behind(_)) {
            self.exits.guards.push(id);
        }
    }

    /// A static variable is kept even if the code that declares it is never reached, as gcc keeps it.
    pub(super) fn declare_static(&mut self, symbol: SymbolId) {
        self.lowerer.symbols.need(symbol);
        let lowered = self.lowerer.symbol(self.unit, self.context, symbol);
        self.describe_static(symbol, lowered);
    }

    /// Takes `size` bytes from the stack.
    pub fn allocate(&mut self, size: Value, align: u32) -> Value {
        let stack_align = u32::from(self.lowerer.target.max_align);
        let size = self.builder.binary_with(Binary::Add, size, align.saturating_sub(stack_align).into());
        let size = self.round_up(size, stack_align);
        let address = self.builder.push(self.word, Op::Allocate(size));
        self.note_stack_growth();
        if align > stack_align { self.round_up(address, align) } else { address }
    }

    pub fn initialize(&mut self, id: LocalId, initializers: List<Initializer>) {
        let (ty, initializers) = (self.tree.locals[id].ty, &self.tree.initializers[initializers]);
        let whole = Lvalue::untyped(self.local_address(id)).qualified_as(ty);
        if let Some(vector) = self.packed_initializer(ty, initializers) {
            return self.store(whole, ty, vector.into());
        }
        if self.bytes_covered(initializers) != Some(self.types.size(ty)) || initializers.is_empty() {
            let size = self.size_of(ty);
            self.clear(whole, size);
        }
        for initializer in initializers {
            let mut part = self.displaced(whole, initializer.offset as i64);
            part.bits = initializer.bit_field.and_then(|field| self.types.fields[field].bits);
            part.is_reversed = initializer.is_reversed;
            self.initialize_part(part, initializer);
        }
    }

    /// How far the initializers reach, if they go from the start without a gap.
    fn bytes_covered(&self, initializers: &[Initializer]) -> Option<u64> {
        initializers.iter().try_fold(0, |end, initializer| {
            let follows = initializer.offset == end && initializer.bit_field.is_none();
            follows.then(|| end + self.types.size(self.type_of(initializer.value)))
        })
    }

    fn initialize_part(&mut self, part: Lvalue, initializer: &Initializer) {
        let (operand, ty) = self.typed(initializer.value);
        let declared = initializer.bit_field.map_or(ty, |field| self.types.fields[field].ty);
        let operand = if part.bits.is_some() { self.convert(operand, ty, declared) } else { operand };
        self.store(part, declared, operand);
    }
}
