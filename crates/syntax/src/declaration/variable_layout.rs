//! GNU's structs and unions with members of variable size.
//!
//! The members are placed in stretches. Each stretch is laid out as usual, from an *origin* that is computed where
//! the type is defined and kept in a hidden local. A member of variable size ends a stretch, and so does one that
//! needs more alignment than the origin is known to have.

use super::layout::{Layout, Member, Packing};
use crate::Parser;
use crate::tree::{BinaryOperator, Comparison, ExpressionId, Field, LocalId, Type};
use base::source::Position;

struct Stretch {
    /// Its size counts from the origin.
    layout: Layout,
    /// `None` for 0. In a union it is the greatest variable size so far.
    origin: Option<LocalId>,
    origin_align: u32,
    position: Position,
}

impl Parser<'_> {
    /// Completes a struct or union with the members on the stack from `first` on.
    #[cold]
    pub(super) fn lay_out_at_run_time(&mut self, ty: Type, first: usize, packing: Packing) {
        let (layout, position) = (self.start_layout(ty, packing), self.stacks.members[first].position);
        let mut stretch = Stretch { layout, origin: None, origin_align: u32::MAX, position };
        let first_field = self.types().fields.next_id();
        for member in self.stacks.members.split_off(first) {
            let field = self.place_in_stretch(&mut stretch, member);
            self.unit.types.fields.push(field);
        }
        let (end, align) = (self.end_of(&stretch), stretch.layout.align);
        let size = self.restart_at(&mut stretch, end, align);
        self.unit.types.complete_record(ty, first_field, 0, align);
        self.unit.types.set_variable_size(ty, size);
    }

    fn place_in_stretch(&mut self, stretch: &mut Stretch, member: Member) -> Field {
        let (end, is_union) = (self.end_of(stretch), stretch.layout.is_union);
        let mut field = stretch.layout.place(member, self.types());
        let align = match member.width {
            None => field.align,
            Some(0) => self.types().align(member.ty),
            Some(_) => member.align.unwrap_or(1),
        };
        if align > stretch.origin_align && !is_union {
            self.restart_at(stretch, end, align);
            field = stretch.layout.place(member, self.types());
        }
        field.origin = stretch.origin.filter(|_| !is_union);
        if self.types().has_variable_size(member.ty) {
            let (start, size) = (self.end_of(stretch), self.size_of(member.ty, member.position));
            let end = self.combined_sizes(stretch, start, size);
            self.restart_at(stretch, end, 1);
        }
        field
    }

    /// The offset of the first free byte.
    fn end_of(&mut self, stretch: &Stretch) -> ExpressionId {
        let bytes = self.size_constant(stretch.layout.size.div_ceil(8) as u64, stretch.position);
        let Some(origin) = stretch.origin else { return bytes };
        let origin = self.local_node(origin, stretch.position);
        self.combined_sizes(stretch, origin, bytes)
    }

    fn combined_sizes(&mut self, stretch: &Stretch, first: ExpressionId, second: ExpressionId) -> ExpressionId {
        if !stretch.layout.is_union {
            return self.binary(BinaryOperator::Add, first, second, stretch.position);
        }
        let is_greater = self.compare(Comparison::Greater, first, second, stretch.position);
        self.choice(is_greater, first, second, stretch.position)
    }

    /// Begins a stretch at the first multiple of `align` from `offset` on, and returns its origin.
    fn restart_at(&mut self, stretch: &mut Stretch, offset: ExpressionId, align: u32) -> LocalId {
        let (position, slack) = (stretch.position, u64::from(align) - 1);
        let [slack, mask] = [slack, self.types().size_max() - slack].map(|bits| self.size_constant(bits, position));
        let past = self.binary(BinaryOperator::Add, offset, slack, position);
        let rounded = self.binary(BinaryOperator::And, past, mask, position);
        let origin = self.temporary(self.types().size_type(), position);
        let assignment = self.set_temporary(origin, rounded);
        self.stacks.preludes.push(assignment);
        (stretch.origin, stretch.origin_align) = (Some(origin), align);
        (stretch.layout.size, stretch.layout.is_adrift) = (0, true);
        origin
    }
}
