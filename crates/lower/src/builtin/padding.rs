//! `__builtin_clear_padding`.

use crate::body::Body;
use ir::{Access, Binary, Condition, Edge, Hint, Type, Value};
use syntax::tree::{self, Shape, Types};
use target::FloatFormat;

/// For each byte of a `ty`, the bits that are not padding.
fn value_bits(types: &Types, ty: tree::Type) -> Vec<u8> {
    let mut used = vec![0; types.size(ty) as usize];
    mark_value_bits(types, ty, 0, &mut used);
    used
}

/// Sets the bits of `used` that are part of the value of a `ty` at `offset`.
fn mark_value_bits(types: &Types, ty: tree::Type, offset: usize, used: &mut [u8]) {
    let size = types.size(ty) as usize;
    if let Some(element) = types.element(ty) {
        let pattern = if size == 0 { Vec::new() } else { value_bits(types, element) };
        return used[offset..][..size].iter_mut().zip(pattern.iter().cycle()).for_each(|(byte, bits)| *byte |= bits);
    }
    match types.shape(ty) {
        Shape::Aggregate => {
            for field in types.fields_of(ty).iter().map(|&id| types.fields[id]) {
                let start = offset + field.offset as usize;
                match field.bits {
                    None => mark_value_bits(types, field.ty, start, used),
                    Some(_) if field.name.is_none() => {}
                    Some(bits) => {
                        bits.places(field.is_reversed).for_each(|(byte, bit)| used[start + byte as usize] |= 1 << bit)
                    }
                }
            }
        }
        Shape::Float(FloatFormat::Extended) => used[offset..][..Type::F80.size() as usize].fill(0xff),
        _ => used[offset..][..size].fill(0xff),
    }
}

impl Body<'_> {
    /// An array takes a loop over its innermost elements.
    pub(super) fn clear_padding(&mut self, start: Value, ty: tree::Type) {
        let element = std::iter::successors(Some(ty), |&outer| self.types.element(outer)).last().unwrap_or(ty);
        let used = value_bits(self.types, element);
        if used.iter().all(|&bits| bits == 0xff) {
            return;
        }
        let (size, [test, body, done]) = (self.size_of(ty), [(); 3].map(|()| self.builder.new_block()));
        let (end, address) =
            (self.builder.binary(Binary::Add, start, size), self.builder.function.add_parameter(test, self.word));
        self.builder.jump(Edge::passing(test, start));
        self.builder.start(test);
        let is_inside = self.builder.compare(Condition::Below, address, end);
        self.builder.branch(is_inside, body, done, Hint::None);
        self.builder.start(body);
        for (offset, &bits) in (0..).zip(&used).filter(|&(_, &bits)| bits != 0xff) {
            let byte = self.builder.load(Type::I8, address, offset, Access::ANY);
            let kept = self.builder.binary_with(Binary::And, byte, bits.into());
            self.builder.store(address, offset, kept, Access::ANY);
        }
        let next = self.builder.binary_with(Binary::Add, address, used.len() as i64);
        self.builder.jump(Edge::passing(test, next));
        self.builder.start(done);
    }
}
