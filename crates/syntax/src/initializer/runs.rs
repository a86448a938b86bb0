//! Generated tables run to millions of values. Where no rule could object, they go straight from tokens to bytes.

use super::sink::{Destination, STATIC_LIMIT, Sink};
use super::{Level, Levels, Progress, Slot};
use crate::Parser;
use crate::expression::plain_number;
use crate::tree::{TypeKind, Types};
use preprocess::Kind;

/// How many elements of an array can still be given values, starting with the one in `slot`.
fn room_from(slot: Slot, array: &Level, types: &Types) -> u64 {
    let elements = types.known_length(array.whole.ty).unwrap_or(u64::MAX).saturating_sub(array.index);
    elements.min(STATIC_LIMIT.saturating_sub(slot.offset) / types.size(slot.ty))
}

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
        let (room, mut count) = (room_from(slot, level, types), 0);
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
        if !types.is_array(level.whole.ty) || types.width(slot.ty) != 8 || !sink.ranges.is_empty() {
            return false;
        }
        let mut count = room_from(slot, level, types).min(bytes.len().saturating_sub(1) as u64);
        if image.is_constexpr && types.is_signed(slot.ty) {
            count = bytes[..count as usize].iter().take_while(|byte| byte.is_ascii()).count() as u64;
        }
        if count == 0 {
            return false;
        }
        image.write(slot.offset, &bytes[..count as usize]);
        sink.extend(slot.offset..slot.offset + count);
        level.index += count - 1;
        self.advance_embedded(count as usize);
        true
    }
}
