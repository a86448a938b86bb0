//! Lvalues: where an object is, and what is known of it on the way there.

mod access;

use crate::body::Body;
use crate::operand::Operand;
use ir::{Access, Binary, Op, Reach, Value};
use syntax::tree::{self, BitField, ExpressionId, ExpressionKind, FieldId, Shape, StringId, SymbolId, TypeKind};

#[derive(Clone, Copy, Debug)]
pub struct Lvalue {
    pub address: Value,
    pub offset: i32,
    pub bits: Option<BitField>,
    /// `bits` count from the start of a whole integer of the field's type, all of which is read and written.
    pub has_container: bool,
    /// Its bytes lie in reverse order, as `scalar_storage_order` asks.
    pub is_reversed: bool,
    /// It may be less aligned than a word.
    pub is_packed: bool,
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
        Lvalue {
            address,
            offset: 0,
            bits: None,
            has_container: false,
            is_reversed: false,
            is_packed: false,
            member: 0,
            trust: Trust::Typed,
        }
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
        (if self.is_volatile() { Access::VOLATILE } else { Access::ANY }).unaligned_if(self.is_packed)
    }
}

impl Body<'_> {
    /// Where an expression's value is. One that is no lvalue is put in a temporary.
    pub fn lvalue(&mut self, id: ExpressionId) -> Lvalue {
        let tree::Expression { kind, ty, .. } = self.tree.expressions[id];
        let lvalue = match kind {
            ExpressionKind::Local(local) => Lvalue::typed(self.local_address(local)),
            ExpressionKind::Symbol(symbol) => {
                let address = self.symbol_address(symbol);
                Lvalue::typed(self.trampoline(symbol, address).unwrap_or(address))
            }
            ExpressionKind::String(string) => Lvalue::typed(self.string_address(string)),
            ExpressionKind::Dereference(pointer) => self.nested(id, |body| body.pointee(pointer), Self::nowhere),
            ExpressionKind::Member { record, field } => {
                self.nested(id, |body| body.member(record, field), Self::nowhere)
            }
            ExpressionKind::ComplexPart { operand, imaginary } => {
                let whole = self.lvalue(operand).punned();
                self.displaced(whole, i64::from(imaginary) * self.types.size(ty) as i64)
            }
            ExpressionKind::CompoundLiteral { local, initializers } => {
                let home = self.home_in_block(local);
                self.initialize(local, initializers);
                Lvalue::typed(self.home_address(home))
            }
            _ => {
                let operand = self.value(id);
                self.in_memory(operand, ty)
            }
        };
        lvalue.qualified_as(ty)
    }

    fn nowhere(&mut self) -> Lvalue {
        Lvalue::untyped(self.word_constant(0))
    }

    /// An array's element inherits what is known of the array.
    fn pointee(&mut self, pointer: ExpressionId) -> Lvalue {
        let expression = self.tree.expressions[pointer];
        match expression.kind {
            ExpressionKind::AddressOf(array) if self.is_array(array) => self.array(array),
            ExpressionKind::PointerOffset { pointer: base, index, subtract } => {
                let start = self.nested(pointer, |body| body.pointee(base), Self::nowhere);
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
        let whole = self.type_of(record);
        let TypeKind::Record(record) = self.types.kind(whole) else { unreachable!("only records have members") };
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
        lvalue.is_packed |= field.align < 4;
        if let Some(origin) = field.origin {
            let origin = self.hidden_size(origin);
            lvalue.address = self.builder.binary(Binary::Add, lvalue.address, origin);
        }
        if let Some(bits) = field.bits
            && (lvalue.is_volatile() || field.ty.is_volatile())
            && let Some(start) = self.container(whole, &field, bits)
        {
            let bits = Some(BitField { shift: bits.shift + 8 * (field.offset - start) as u8, ..bits });
            return Lvalue { bits, has_container: true, ..self.displaced(lvalue, start as i64) };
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

    fn string_address(&mut self, id: StringId) -> Value {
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
        if self.types.has_variable_size(ty) {
            return self.variable_temporary(ty);
        }
        let home = self.home_in_statement(ty);
        Lvalue::untyped(self.home_address(home))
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

    /// The size of a type in bytes, which may be known only at run time.
    pub fn size_of(&mut self, ty: tree::Type) -> Value {
        match (self.types.size(ty), self.types.kind(ty)) {
            (0, TypeKind::Array { element, length }) => {
                let length = match length {
                    tree::Length::Known(length) => self.word_constant(length as i64),
                    tree::Length::Unknown => self.word_constant(0),
                    tree::Length::Variable(local) => self.hidden_size(local),
                };
                let element_size = self.size_of(element);
                self.multiply(length, element_size)
            }
            (0, TypeKind::Record(id)) if let Some(size) = self.types.records[id].variable_size => {
                self.hidden_size(size)
            }
            (size, _) => self.word_constant(size as i64),
        }
    }

    fn hidden_size(&mut self, local: tree::LocalId) -> Value {
        let address = self.local_address(local);
        self.builder.load(self.word, address, 0, Access::ANY)
    }
}
