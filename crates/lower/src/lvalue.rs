//! Objects in memory: finding them, reading them and writing them.

use crate::body::Body;
use crate::operand::{Integer, Operand, float_type};
use ir::{Access, AliasClass, Binary, Op, Reach, Type, Value};
use syntax::tree::{self, BitField, ExpressionId, ExpressionKind, FieldId, Shape, StringId, SymbolId, TypeKind};
use target::FloatFormat;

#[derive(Clone, Copy, Debug)]
pub struct Lvalue {
    pub address: Value,
    pub offset: i32,
    pub bits: Option<BitField>,
    /// Its bytes lie in reverse order, as `scalar_storage_order` asks.
    pub is_reversed: bool,
    /// Tells apart the struct members that it could be, or 0. See [`Access::typed`].
    member: u16,
    trust: Trust,
}

/// How far the aliasing rules can be applied to an lvalue.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Trust {
    Typed,
    /// It is inside a union, or is otherwise read as one type and written as another.
    Punned,
    Volatile,
}

impl Lvalue {
    #[inline]
    fn typed(address: Value) -> Lvalue {
        Lvalue { address, offset: 0, bits: None, is_reversed: false, member: 0, trust: Trust::Typed }
    }

    #[inline]
    pub fn untyped(address: Value) -> Lvalue {
        Lvalue { trust: Trust::Punned, ..Lvalue::typed(address) }
    }

    #[inline]
    pub fn qualified_as(self, ty: tree::Type) -> Lvalue {
        if ty.is_volatile() { Lvalue { trust: Trust::Volatile, ..self } } else { self }
    }

    pub fn is_volatile(self) -> bool {
        self.trust == Trust::Volatile
    }

    /// The same bytes, to be accessed as any type.
    pub fn punned(self) -> Lvalue {
        Lvalue { trust: self.trust.max(Trust::Punned), member: 0, ..self }
    }

    /// For accesses that do not follow a C type.
    pub fn raw_access(self) -> Access {
        if self.is_volatile() { Access::VOLATILE } else { Access::ANY }
    }
}

impl Body<'_> {
    /// Where an expression's value is. One that is no lvalue is put in a temporary.
    pub fn lvalue(&mut self, id: ExpressionId) -> Lvalue {
        let tree::Expression { kind, ty, .. } = self.tree.expressions[id];
        let lvalue = match kind {
            ExpressionKind::Local(local) => Lvalue::typed(self.local_address(local)),
            ExpressionKind::Symbol(symbol) => Lvalue::typed(self.symbol_address(symbol)),
            ExpressionKind::String(string) => Lvalue::typed(self.string_address(string)),
            ExpressionKind::Dereference(pointer) => self.nested(id, |body| body.pointee(pointer)),
            ExpressionKind::Member { record, field } => self.nested(id, |body| body.member(record, field)),
            ExpressionKind::ComplexPart { operand, imaginary } => {
                let whole = self.lvalue(operand).punned();
                self.displaced(whole, i64::from(imaginary) * self.types.size(ty) as i64)
            }
            ExpressionKind::CompoundLiteral { local, initializers } => {
                self.initialize(local, initializers);
                Lvalue::typed(self.local_address(local))
            }
            _ => {
                let operand = self.value(id);
                self.in_memory(operand, ty)
            }
        };
        lvalue.qualified_as(ty)
    }

    /// An array's element inherits what is known of the array.
    fn pointee(&mut self, pointer: ExpressionId) -> Lvalue {
        let expression = self.tree.expressions[pointer];
        match expression.kind {
            ExpressionKind::AddressOf(array) if self.is_array(array) => self.array(array),
            ExpressionKind::PointerOffset { pointer: base, index, subtract } => {
                let start = self.nested(pointer, |body| body.pointee(base));
                let index = self.value(index).scalar();
                let bytes = self.scaled(index, expression.ty, subtract);
                match self.builder.function.constant(bytes) {
                    Some(bytes) => self.displaced(start, bytes),
                    None => Lvalue { address: self.builder.binary(Binary::Add, start.address, bytes), ..start },
                }
            }
            _ => Lvalue::typed(self.value(pointer).scalar()),
        }
    }

    fn is_array(&self, id: ExpressionId) -> bool {
        matches!(self.types.kind(self.type_of(id)), TypeKind::Array { .. } | TypeKind::Vector { .. })
    }

    fn array(&mut self, id: ExpressionId) -> Lvalue {
        let lvalue = self.lvalue(id);
        match self.types.kind(self.type_of(id)) {
            // Programs keep objects of all types in arrays of bytes.
            TypeKind::Array { element, .. } if self.types.size(element) > 1 => lvalue,
            _ => lvalue.punned(),
        }
    }

    fn member(&mut self, record: ExpressionId, id: FieldId) -> Lvalue {
        let mut lvalue = self.lvalue(record);
        if self.types.may_alias(self.type_of(record)) {
            lvalue = lvalue.punned();
        }
        let TypeKind::Record(record) = self.types.kind(self.type_of(record)) else {
            unreachable!("only records have members")
        };
        let (record, field) = (&self.types.records[record], self.types.fields[id]);
        if record.is_union {
            let fields = &self.types.field_lists[record.fields.unwrap_or_default()];
            let is_scalar = |&id: &FieldId| self.types.shape(self.types.fields[id].ty) != Shape::Aggregate;
            // With no struct inside it, the union is still no other struct's member.
            let member = if fields.len() <= 16 && fields.iter().all(is_scalar) { lvalue.member } else { 0 };
            lvalue = Lvalue { member, ..lvalue.punned() };
        } else if lvalue.trust == Trust::Typed {
            lvalue.member = (base::Id::index(id) % 0xffff + 1) as u16;
        }
        Lvalue { bits: field.bits, is_reversed: field.is_reversed, ..self.displaced(lvalue, field.offset as i64) }
    }

    pub fn symbol_address(&mut self, id: SymbolId) -> Value {
        if !self.lowerer.symbols.state(id).is_needed {
            self.references.push((self.builder.block(), id));
        }
        let symbol = self.lowerer.symbol(self.unit, self.context, id);
        if self.unit.symbols[id].is_thread_local {
            let model = self.lowerer.tls_model(&self.unit.symbols[id]);
            return self.builder.push(self.word, Op::ThreadLocal { symbol, model });
        }
        self.address(symbol, self.lowerer.reach(self.unit, id))
    }

    pub fn string_address(&mut self, id: StringId) -> Value {
        let symbol = self.lowerer.string(self.unit, id);
        self.address(symbol, Reach::Direct)
    }

    #[inline]
    pub fn address(&mut self, symbol: ir::Symbol, reach: Reach) -> Value {
        self.builder.function.add_value(self.word, Op::Address { symbol, reach, offset: 0 })
    }

    #[inline]
    pub fn address_of(&mut self, lvalue: Lvalue) -> Value {
        self.builder.binary_with(Binary::Add, lvalue.address, lvalue.offset.into())
    }

    /// Offsets are kept well inside 32 bits, so that later stages can add a little without checking.
    #[inline]
    pub fn displaced(&mut self, lvalue: Lvalue, bytes: i64) -> Lvalue {
        let offset = bytes.wrapping_add(lvalue.offset.into());
        if offset.unsigned_abs() < ir::MAX_OFFSET {
            return Lvalue { offset: offset as i32, ..lvalue };
        }
        Lvalue { address: self.builder.binary_with(Binary::Add, lvalue.address, offset), offset: 0, ..lvalue }
    }

    pub fn temporary(&mut self, ty: tree::Type) -> Lvalue {
        self.scratch(self.types.size(ty), self.types.align(ty))
    }

    pub fn scratch(&mut self, size: u64, align: u32) -> Lvalue {
        let home = self.new_home(size, align, false);
        Lvalue::untyped(self.home_address(home))
    }

    /// The operand where it is, or else in a new temporary.
    pub fn in_memory(&mut self, operand: Operand, ty: tree::Type) -> Lvalue {
        if let Operand::Memory(lvalue) = operand { lvalue } else { self.copy_of(operand, ty) }
    }

    pub fn copy_of(&mut self, operand: Operand, ty: tree::Type) -> Lvalue {
        let temporary = self.temporary(ty);
        self.store(temporary, ty, operand);
        temporary
    }

    #[inline]
    fn access(&self, lvalue: Lvalue, ty: tree::Type, shape: Shape) -> Access {
        let class = match shape {
            _ if lvalue.is_volatile() => return Access::VOLATILE,
            _ if !self.has_strict_aliasing || self.types.may_alias(ty) => return Access::ANY,
            _ if lvalue.trust == Trust::Punned => AliasClass::Any,
            _ if matches!(self.types.kind(ty), TypeKind::Pointer(_) | TypeKind::NullPointer) => AliasClass::Pointer,
            Shape::Integer { size: 1, .. } if lvalue.member != 0 => AliasClass::Byte,
            Shape::Integer { size: 2, .. } => AliasClass::Short,
            Shape::Integer { size: 4, .. } => AliasClass::Int,
            Shape::Integer { size: 8, .. } => AliasClass::Long,
            Shape::Float(FloatFormat::Single) => AliasClass::Float,
            Shape::Float(FloatFormat::Double) => AliasClass::Double,
            _ => AliasClass::Any,
        };
        Access::typed(class, lvalue.member)
    }

    /// Reads an object of type `ty`, though not atomically.
    #[inline]
    pub fn load(&mut self, lvalue: Lvalue, ty: tree::Type) -> Operand {
        let lvalue = if lvalue.is_reversed { self.in_native_order(lvalue, ty) } else { lvalue };
        let shape = self.types.shape(ty);
        match lvalue.bits {
            Some(bits) => self.load_bit_field(lvalue, bits, self.integer(ty)),
            None if let Some(register) = self.vector_register(ty) => {
                self.builder.load(register, lvalue.address, lvalue.offset, lvalue.raw_access()).into()
            }
            None => self.load_shape(lvalue, shape, self.access(lvalue, ty, shape)),
        }
    }

    #[inline]
    pub fn load_shape(&mut self, lvalue: Lvalue, shape: Shape, access: Access) -> Operand {
        let (word, Lvalue { address, offset, .. }) = (self.word, lvalue);
        let ty = match shape {
            Shape::Integer { size, .. } if self.is_double_word(size) => {
                let low = self.builder.load(word, address, offset, access);
                return Operand::Pair(low, self.builder.load(word, address, offset + word.size() as i32, access));
            }
            Shape::Integer { size, .. } => Type::integer(size.into()),
            Shape::Float(format) => float_type(format),
            Shape::Void => return Operand::Void,
            Shape::Function => return self.address_of(lvalue).into(),
            Shape::Aggregate | Shape::Complex | Shape::Vector => return Operand::Memory(lvalue),
        };
        self.builder.load(ty, address, offset, access).into()
    }

    /// Writes an object of type `ty`, though not atomically.
    #[inline]
    pub fn store(&mut self, lvalue: Lvalue, ty: tree::Type, operand: Operand) {
        match (lvalue.bits, operand) {
            _ if lvalue.is_reversed => self.store_reversed(lvalue, ty, operand),
            (Some(bits), _) => self.store_bit_field(lvalue, bits, self.integer(ty), operand),
            (None, Operand::Memory(source)) => {
                let size = self.size_of(ty);
                self.copy(lvalue, source, size);
            }
            (None, _) => self.store_scalar(lvalue, operand, self.access(lvalue, ty, self.types.shape(ty))),
        }
    }

    #[inline]
    pub fn store_scalar(&mut self, Lvalue { address, offset, .. }: Lvalue, operand: Operand, access: Access) {
        match operand {
            Operand::Scalar(value) => self.builder.store(address, offset, value, access),
            Operand::Pair(low, high) => {
                self.builder.store(address, offset, low, access);
                self.builder.store(address, offset + self.word.size() as i32, high, access);
            }
            Operand::Void | Operand::Memory(_) => {}
        }
    }

    pub fn copy(&mut self, target: Lvalue, source: Lvalue, size: Value) {
        let is_volatile = target.is_volatile() || source.is_volatile();
        let (to, from) = (self.address_of(target), self.address_of(source));
        match self.small_size(size) {
            Some(0) => {}
            Some(size) => self.builder.effect(Op::Copy { to, from, size, is_volatile }),
            None => self.call_with_words("memmove", &[to, from, size]),
        }
    }

    pub fn clear(&mut self, target: Lvalue, size: Value) {
        let address = self.address_of(target);
        match self.small_size(size) {
            Some(0) => {}
            Some(size) => self.builder.effect(Op::Clear { address, size, is_volatile: target.is_volatile() }),
            None => {
                let zero = self.word_constant(0);
                self.call_with_words("memset", &[address, zero, size]);
            }
        }
    }

    fn small_size(&self, size: Value) -> Option<u32> {
        self.builder.function.constant(size).filter(|&size| (size as u64) < ir::MAX_OFFSET).map(|size| size as u32)
    }

    /// The size of a type in bytes, which a variable-length array has only at run time.
    pub fn size_of(&mut self, ty: tree::Type) -> Value {
        let size = self.types.size(ty);
        let (0, TypeKind::Array { element, length }) = (size, self.types.kind(ty)) else {
            return self.word_constant(size as i64);
        };
        let length = match length {
            tree::Length::Known(length) => self.word_constant(length as i64),
            tree::Length::Unknown => self.word_constant(0),
            tree::Length::Variable(local) => {
                let address = self.local_address(local);
                self.builder.load(self.word, address, 0, Access::ANY)
            }
        };
        let element_size = self.size_of(element);
        self.multiply(length, element_size)
    }

    /// A temporary copy of a number that is stored in reverse order.
    #[cold]
    fn in_native_order(&mut self, reversed: Lvalue, ty: tree::Type) -> Lvalue {
        let native = Lvalue { bits: reversed.bits, ..self.scratch(self.types.size(ty) + 1, self.types.align(ty)) };
        self.copy_reversed(native, reversed, ty);
        native
    }

    #[cold]
    fn store_reversed(&mut self, reversed: Lvalue, ty: tree::Type, operand: Operand) {
        let native = self.in_native_order(reversed, ty);
        self.store(native, ty, operand);
        self.copy_reversed(reversed, native, ty);
    }

    fn copy_reversed(&mut self, to: Lvalue, from: Lvalue, ty: tree::Type) {
        let size = from.bits.map_or(self.types.size(ty), BitField::size) as i32;
        for index in 0..size {
            let byte = self.builder.load(Type::I8, from.address, from.offset + index, from.raw_access());
            self.builder.store(to.address, to.offset + size - 1 - index, byte, to.raw_access());
        }
    }

    /// Reads `size` bytes, and none beyond them, into the low end of an integer.
    pub fn load_bytes(&mut self, lvalue: Lvalue, size: u8, integer: Integer) -> Operand {
        self.load_bit_field(lvalue, BitField { shift: 0, width: 8 * size }, integer)
    }

    pub fn store_bytes(&mut self, lvalue: Lvalue, size: u8, value: Value) {
        let integer = Integer::of(self.builder.ty(value).size() as u8, false);
        self.store_bit_field(lvalue, BitField { shift: 0, width: 8 * size }, integer, value.into());
    }
}
