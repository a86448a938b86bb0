//! Generated tables run to millions of values. Where no rule could object, they go straight from tokens to bytes.

use super::sink::{Destination, STATIC_LIMIT, Sink};
use super::{Levels, Progress, Slot};
use crate::Parser;
use crate::expression::plain_number;
use crate::tree::TypeKind;
use preprocess::Kind;

impl Parser<'_> {
    /// Takes each `number ,` that comes next in a static array of integers, for as long as the numbers fit.
    pub(super) fn take_numbers(&mut self, sink: &mut Sink, levels: &mut Levels, progress: &mut Progress) {
        let ([level], Destination::Static(image), types) = (&mut levels[..], &mut sink.destination, self.types())
        else {
            return;
        };
        let Some(slot) = level.slot(types).filter(|_| types.is_array(level.whole.ty) && sink.ranges.is_empty()) else {
            return;
        };
        if !matches!(types.kind(slot.ty), TypeKind::Integer(_)) || slot.is_reversed || slot.offset < sink.end {
            return;
        }
        let (size, bits) = (types.size(slot.ty), types.width(slot.ty) - u32::from(types.is_signed(slot.ty)));
        let room = types.known_length(level.whole.ty).unwrap_or(u64::MAX) - level.index;
        let (room, mut count) = (room.min(STATIC_LIMIT.saturating_sub(slot.offset) / size), 0);
        while count < room
            && self.at(Kind::Number)
            && let Some(number) = plain_number(self.preprocessor.spelling(self.token))
            && number.unbounded_shr(bits) == 0
            && self.peek().kind == Kind::Comma
        {
            image.write_number(slot.offset + count * size, size, number.into());
            self.advance();
            self.advance();
            count += 1;
        }
        if count > 0 {
            sink.extend(slot.offset..slot.offset + count * size);
            level.index += count;
            (progress.values, progress.extent) = (progress.values + count, progress.extent.max(level.index));
        }
    }

    /// Copies as much of an `#embed` as fits straight into a static array of bytes. The last byte is left
    /// for the general path, as an operator may follow it.
    pub(super) fn take_embedded(&mut self, sink: &mut Sink, levels: &mut Levels, slot: Slot) -> bool {
        let (types, bytes) = (&self.unit.types, self.embedded_bytes());
        let (Some(level), Destination::Static(image)) = (levels.last_mut(), &mut sink.destination) else {
            return false;
        };
        let room = types.known_length(level.whole.ty).unwrap_or(STATIC_LIMIT).saturating_sub(level.index);
        let count = room.min(bytes.len().saturating_sub(1) as u64);
        let is_bytes = types.is_array(level.whole.ty) && types.width(slot.ty) == 8;
        if !is_bytes || count == 0 || !sink.ranges.is_empty() || slot.offset > STATIC_LIMIT {
            return false;
        }
        image.write(slot.offset, &bytes[..count as usize]);
        (level.index, sink.end) = (level.index + count - 1, sink.end.max(slot.offset + count));
        self.advance_embedded(count as usize);
        true
    }
}
