//! The bytes of a static object, written as its initializer is read. Every target is little-endian.

use crate::Parser;
use crate::constant::{Reading, Value, integer};
use crate::report::messages;
use crate::tree::*;
use base::List;
use base::diagnostic::{Message, Warning};
use base::source::Position;
use std::collections::BTreeMap;

messages! {
    pub(crate) NOT_CONSTANT = error("initializer element is not constant");
    INEXACT = error("a 'constexpr' initializer of type '{}' does not keep its value as '{}'");
    CONSTEXPR_ADDRESS = error("a 'constexpr' pointer must be null");
    IMPROPER = violation(Pedantic, "initializer element is not a constant expression");
}

pub(super) struct Image {
    /// The rest are zero.
    bytes: Vec<u8>,
    addresses: BTreeMap<u64, DataAddress>,
    pub is_constexpr: bool,
}

impl Image {
    pub(super) fn new(is_constexpr: bool) -> Image {
        Image { bytes: Vec::new(), addresses: BTreeMap::new(), is_constexpr }
    }

    pub(super) fn finish(mut self, size: u64) -> Data {
        self.bytes.truncate(size as usize);
        Data { size, bytes: self.bytes, addresses: self.addresses.into_values().collect() }
    }

    pub(super) fn clear(&mut self, offset: u64, size: u64) {
        let length = self.bytes.len();
        self.bytes[length.min(offset as usize)..length.min((offset + size) as usize)].fill(0);
        self.remove_addresses(offset, size);
    }

    #[inline]
    fn remove_addresses(&mut self, offset: u64, size: u64) {
        let overlaps = |address: &DataAddress| address.offset + u64::from(address.size) > offset;
        if self.addresses.last_key_value().is_some_and(|(_, last)| overlaps(last)) {
            self.addresses
                .extract_if(offset.saturating_sub(16)..offset + size, |_, address| overlaps(address))
                .for_each(drop);
        }
    }

    #[inline]
    pub(super) fn write(&mut self, offset: u64, bytes: &[u8]) {
        self.remove_addresses(offset, bytes.len() as u64);
        let (start, end) = (offset as usize, offset as usize + bytes.len());
        if start == self.bytes.len() {
            return self.bytes.extend_from_slice(bytes);
        } else if end > self.bytes.len() {
            if start > self.bytes.len() && bytes.iter().all(|&byte| byte == 0) {
                return;
            }
            self.bytes.resize(end, 0);
        }
        self.bytes[start..end].copy_from_slice(bytes);
    }

    #[inline]
    pub(super) fn write_number(&mut self, offset: u64, size: u64, bits: u128) {
        let start = self.bytes.len();
        if offset == start as u64 && self.addresses.is_empty() {
            // A copy of a fixed size needs no call.
            self.bytes.extend_from_slice(&bits.to_le_bytes());
            return self.bytes.truncate(start + size as usize);
        }
        self.write(offset, &bits.to_le_bytes()[..size as usize]);
    }

    fn write_bit_field(&mut self, offset: u64, field: BitField, is_reversed: bool, value: u128) {
        for (bit, (byte, place)) in field.places(is_reversed).enumerate() {
            let byte = offset + byte;
            let old = self.bytes.get(byte as usize).copied().unwrap_or(0);
            self.write(byte, &[old & !(1 << place) | ((value >> bit) as u8 & 1) << place]);
        }
    }

    fn write_address(&mut self, address: DataAddress) {
        self.clear(address.offset, address.size.into());
        self.addresses.insert(address.offset, address);
    }

    fn copy(&mut self, offset: u64, size: u64, source: &Data, start: u64) {
        let length = source.bytes.len();
        self.clear(offset, size);
        self.write(offset, &source.bytes[length.min(start as usize)..length.min((start + size) as usize)]);
        for address in source.addresses.iter().filter(|address| (start..start + size).contains(&address.offset)) {
            self.write_address(DataAddress { offset: address.offset - start + offset, ..*address });
        }
    }
}

impl Parser<'_> {
    /// Returns false after reporting that the value is not a constant.
    #[inline]
    pub(super) fn store_constant(&mut self, image: &mut Image, initializer: Initializer) -> bool {
        let is_stored = self.write_constant(image, initializer).is_some();
        if !is_stored {
            let Expression { ty, position, .. } = *self.node(initializer.value);
            self.report(position, NOT_CONSTANT, &[&ty]);
        } else if self.warns(Warning::Pedantic) || image.is_constexpr {
            self.check_proper_constant(initializer.value, image.is_constexpr);
        }
        is_stored
    }

    /// Reports a value that we can work out, but that the standard does not count as a constant expression.
    #[cold]
    pub(super) fn check_proper_constant(&mut self, value: ExpressionId, is_constexpr: bool) {
        let node = *self.node(value);
        let is_literal = match node.kind {
            ExpressionKind::Symbol(symbol) => {
                self.unit.symbols[symbol].name.is_none() && !node.flags.has(Flags::CONSTEXPR)
            }
            kind => matches!(kind, ExpressionKind::CompoundLiteral { .. }),
        };
        let is_copy = is_constexpr && self.types().record(node.ty).is_some() && !node.flags.has(Flags::CONSTEXPR);
        if is_literal || is_copy || self.find_node(value, |node| self.is_improper(node)).is_some() {
            let position = self.context().sources.outermost(node.position);
            self.report(position, if is_constexpr { Message::error(IMPROPER.text) } else { IMPROPER }, &[]);
        }
    }

    fn is_improper(&self, node: &Expression) -> bool {
        match node.kind {
            ExpressionKind::Call { .. } | ExpressionKind::Update { .. } => true,
            ExpressionKind::Assign { .. } => !node.flags.has(Flags::SYNTHETIC),
            ExpressionKind::AddressOf(object)
                if let (ExpressionKind::Symbol(symbol), _) = self.whole_object(object) =>
            {
                self.unit.symbols[symbol].history.is_formally_automatic
            }
            _ => node.flags.has(Flags::IMPROPER),
        }
    }

    /// Where the first value is that a static object could not have.
    pub(crate) fn first_varying(&self, initializers: List<Initializer>) -> Option<Position> {
        let values = self.unit.bodies.initializers[initializers].iter();
        let mut varying = values
            .filter(|part| self.write_constant(&mut Image::new(false), Initializer { offset: 0, ..**part }).is_none());
        varying.next().map(|part| self.node(part.value).position)
    }

    #[inline]
    fn write_constant(
        &self,
        image: &mut Image,
        Initializer { offset, bit_field, is_reversed, value }: Initializer,
    ) -> Option<()> {
        let (ty, types) = (self.type_of(value), self.types());
        if !types.is_scalar(ty) {
            return self.write_aggregate(image, offset, value);
        }
        let reading = if image.is_constexpr { Reading::Literals } else { Reading::Constants };
        let (size, bits) = (types.size(ty), bit_field.and_then(|field| types.fields[field].bits));
        match (self.unit.constant(value).map(Value::Number).or_else(|| self.unit.evaluate(value, reading))?, bits) {
            (Value::Number(number), None) if is_reversed => {
                image.write(offset, &number.to_be_bytes()[16 - size as usize..])
            }
            (Value::Number(number), None) => image.write_number(offset, size, number),
            (Value::Number(number), Some(bits)) => image.write_bit_field(offset, bits, is_reversed, number),
            (Value::Complex(real, imaginary), _) => {
                image.write_number(offset, size / 2, real);
                image.write_number(offset + size / 2, size / 2, imaginary);
            }
            (Value::Address(base, addend), None) if !is_reversed => {
                image.write_address(DataAddress { offset, size: size as u8, base, addend })
            }
            (Value::Address(..), _) => return None,
        }
        Some(())
    }

    /// A string; or, in GNU C, a compound literal or a `const` object.
    fn write_aggregate(&self, image: &mut Image, offset: u64, value: ExpressionId) -> Option<()> {
        let size = self.types().size(self.type_of(value));
        match self.node(value).kind {
            ExpressionKind::String(string) => {
                image.write(offset, &self.unit.bytes[self.unit.strings[string]][..size as usize])
            }
            ExpressionKind::Reinterpret(value) => {
                return self.write_constant(image, Initializer::at(offset, value));
            }
            ExpressionKind::CompoundLiteral { initializers, .. } => {
                image.clear(offset, size);
                for &part in &self.unit.bodies.initializers[initializers] {
                    self.write_constant(image, Initializer { offset: offset + part.offset, ..part })?;
                }
            }
            _ => self.unit.constant_object(value).map(|(source, start)| image.copy(offset, size, source, start))?,
        }
        Some(())
    }

    /// No conversion may change the value of a `constexpr` object's initializer (C23 6.7.2).
    pub(super) fn check_constexpr_value(
        &mut self,
        written: ExpressionId,
        converted: ExpressionId,
        bit_field: Option<FieldId>,
    ) {
        let (types, to) = (self.types(), self.type_of(converted));
        let Expression { ty: from, position, flags, .. } = *self.node(written);
        let is_strict = self.unit.constant(written).is_some() && !flags.has(Flags::LOOSE);
        if types.is_pointer(to) && self.unit.constant(converted) != Some(0) {
            self.report(position, CONSTEXPR_ADDRESS, &[]);
        } else if self.changes_value(written, converted, bit_field) == Some(true)
            || types.is_complex(from) && !types.is_complex(to)
        {
            self.report(position, INEXACT, &[&from.unqualified(), &to]);
        } else if types.is_integer(to)
            && !is_strict
            && !flags.has(Flags::IMPROPER)
            && self.folded_integer(written).is_some()
        {
            self.extension(position, "a 'constexpr' integer whose value is not an integer constant expression");
        }
    }

    /// `None` unless both are numbers that we can work out.
    fn changes_value(
        &self,
        written: ExpressionId,
        converted: ExpressionId,
        bit_field: Option<FieldId>,
    ) -> Option<bool> {
        let types = self.types();
        let [from, to] =
            [written, converted].map(|value| self.type_of(value)).map(|ty| types.element(ty).unwrap_or(ty));
        let [before, after] = [written, converted].map(|value| self.unit.evaluate(value, Reading::Literals)?.parts());
        let bits =
            bit_field.and_then(|field| types.fields[field].bits).map_or(types.width(to) as u8, |bits| bits.width);
        let room = Shape::Integer { size: 16, bits, signed: types.is_signed(to) };
        let differ = |before, after| match types.is_integer(to) {
            true => before != integer::wrap(room, after) || !types.is_integer(from),
            false => types.convert_number(after, to, from) != Some(before),
        };
        before.zip(after).map(|(before, after)| differ(before.0, after.0) || differ(before.1, after.1))
    }

    /// The same goes for the characters of a narrow string.
    pub(super) fn check_constexpr_string(&mut self, string: StringId, from: Type, to: Type, position: Position) {
        let types = self.types();
        if types.size(from) == 1 && types.is_signed(from) != types.is_signed(to) && !self.unit.text(string).is_ascii() {
            self.report(position, INEXACT, &[&from, &to]);
        }
    }
}
