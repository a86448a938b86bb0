//! `__builtin_clear_padding`, which zeroes the bits of an object that belong to no member.

use super::Call;
use crate::Parser;
use crate::tree::*;
use target::FloatFormat;

/// Each byte of padding takes an operation of its own.
const SIZE_LIMIT: u64 = 1 << 16;

/// Sets the bits that hold the value of an object of type `ty` at the start of `mask`.
fn mark_value_bits(types: &Types, ty: Type, mask: &mut [u8]) {
    let size = types.size(ty) as usize;
    if let Some(element) = types.element(ty).filter(|_| size > 0) {
        let elements = mask[..size].chunks_mut(types.size(element) as usize);
        return elements.for_each(|mask| mark_value_bits(types, element, mask));
    }
    match types.shape(ty) {
        Shape::Float(FloatFormat::Extended) => mask[..10].fill(0xff),
        Shape::Aggregate => {
            for field in types.fields_of(ty).iter().map(|&field| types.fields[field]) {
                mark_field(types, field, &mut mask[field.offset as usize..]);
            }
        }
        _ => mask[..size].fill(0xff),
    }
}

fn mark_field(types: &Types, field: Field, mask: &mut [u8]) {
    match field.bits {
        None => mark_value_bits(types, field.ty, mask),
        Some(bits) if field.name.is_some() => {
            bits.places(field.is_reversed).for_each(|(byte, bit)| mask[byte as usize] |= 1 << bit);
        }
        Some(_) => {}
    }
}

/// Whether the type has no bytes at all, even if some of its lengths are variable.
fn is_empty(types: &Types, ty: Type) -> bool {
    match types.element(ty).filter(|_| types.has_variable_size(ty)) {
        Some(element) => is_empty(types, element),
        None => types.size(ty) == 0,
    }
}

impl Parser<'_> {
    pub(super) fn clear_padding(&mut self, call: Call) -> Option<ExpressionId> {
        let requirement = "a pointer to a modifiable object of a constant size up to 64 KiB";
        let pointer = self.argument_type(call, 0, requirement, |types, pointer| {
            types.pointee(pointer).is_some_and(|ty| {
                types.is_complete(ty)
                    && !ty.is_const()
                    && (is_empty(types, ty) || (1..=SIZE_LIMIT).contains(&types.size(ty)))
            })
        })?;
        let (ty, byte, position) =
            (self.types().pointee(pointer)?, Type::integer(IntegerKind::UnsignedChar), call.position);
        let mut mask = vec![0; self.types().size(ty) as usize];
        mark_value_bits(self.types(), ty, &mut mask);
        let bytes = self.unit.types.pointer_to(byte);
        let bytes = self.conversion(call.arguments[0], bytes);
        let (mut steps, bytes) = self.saved(bytes);
        for (offset, &kept) in mask.iter().enumerate().filter(|&(_, &kept)| kept != 0xff) {
            let (index, kept) = (self.int(offset as i32, position), self.int(kept.into(), position));
            let target = self.subscript(bytes, index, position);
            let step = self.update(BinaryOperator::And, target, kept, false, position);
            steps = Some(self.sequence(steps, step));
        }
        Some(self.cast(steps.unwrap_or(bytes), Type::VOID, position))
    }
}
