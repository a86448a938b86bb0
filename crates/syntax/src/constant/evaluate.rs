//! The value of a scalar expression in a static initializer: a number, or an address for the linker.

use super::integer;
use crate::tree::*;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Value {
    Number(u128),
    Complex(u128, u128),
    Address(AddressBase, i64),
}

impl Value {
    /// The real and the imaginary part.
    pub(crate) fn parts(self) -> Option<(u128, u128)> {
        match self {
            Value::Number(real) => Some((real, 0)),
            Value::Complex(real, imaginary) => Some((real, imaginary)),
            Value::Address(..) => None,
        }
    }
}

/// Which objects an evaluation may read.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Reading {
    /// String literals and `constexpr` objects.
    Literals,
    /// As GNU C allows in an initializer: `const` variables too.
    Constants,
}

impl Unit {
    pub(crate) fn evaluate(&self, expression: ExpressionId, reading: Reading) -> Option<Value> {
        Evaluator { unit: self, types: &self.types, reading }.value(expression)
    }

    /// Where the initial value of a constant aggregate is: its data, and an offset into that.
    pub(crate) fn constant_object(&self, expression: ExpressionId) -> Option<(&Data, u64)> {
        let evaluator = Evaluator { unit: self, types: &self.types, reading: Reading::Constants };
        let Value::Address(AddressBase::Symbol(symbol), offset) = evaluator.address(expression)? else { return None };
        Some((evaluator.readable_data(symbol)?, u64::try_from(offset).ok()?))
    }
}

struct Evaluator<'a> {
    unit: &'a Unit,
    types: &'a Types,
    reading: Reading,
}

impl<'a> Evaluator<'a> {
    fn node(&self, expression: ExpressionId) -> &Expression {
        &self.unit.bodies.expressions[expression]
    }

    fn value(&self, expression: ExpressionId) -> Option<Value> {
        use ExpressionKind as Kind;
        let Expression { kind, ty, .. } = *self.node(expression);
        let truth = |is_true: bool| Value::Number(is_true.into());
        match kind {
            Kind::Integer(_) | Kind::WideConstant(_) => self.unit.constant(expression).map(Value::Number),
            Kind::AddressOf(object) => self.address(object),
            Kind::LabelAddress(label) => Some(Value::Address(AddressBase::Label(label), 0)),
            Kind::Convert(operand) => self.converted(self.value(operand)?, self.node(operand).ty, ty),
            Kind::Unary(UnaryOperator::Not, operand) => Some(truth(!self.condition(operand)?)),
            Kind::Unary(operator, operand) => self.unary(operator, self.value(operand)?, ty),
            Kind::Binary(..) => self.chain(expression),
            Kind::Compare(comparison, left, right) => self.compare(comparison, left, right).map(truth),
            Kind::And(..) | Kind::Or(..) => self.logical_chain(expression).map(truth),
            Kind::Call { callee, arguments } => self.call(callee, &self.unit.bodies.expression_lists[arguments], ty),
            Kind::Conditional { condition, then, otherwise } => {
                self.value(if self.condition(condition)? { then } else { otherwise })
            }
            Kind::PointerOffset { pointer, index, subtract } => {
                let distance = (self.number(index)? as i64).wrapping_mul(self.stride(pointer)?);
                self.offset(self.value(pointer)?, if subtract { distance.wrapping_neg() } else { distance })
            }
            Kind::PointerDifference(left, right) => self.pointer_difference(left, right, ty),
            Kind::Builtin { builtin: Builtin::IsConstant, .. } => Some(truth(false)),
            Kind::Builtin { builtin: Builtin::ObjectSize, .. } => Some(Value::Number(self.types.size_max().into())),
            Kind::Builtin { builtin: Builtin::Complex, arguments } => {
                let parts = &self.unit.bodies.expression_lists[arguments];
                Some(Value::Complex(self.number(parts[0])?, self.number(parts[1])?))
            }
            Kind::ComplexPart { operand, imaginary } => {
                let (real_part, imaginary_part) = self.value(operand)?.parts()?;
                Some(Value::Number(if imaginary { imaginary_part } else { real_part }))
            }
            // What is skipped sets the length in a variably modified type.
            Kind::Comma(_, value)
                if self.reading == Reading::Constants
                    && self.node(expression).flags.has(Flags::SYNTHETIC)
                    && self.types.is_variably_modified(ty) =>
            {
                self.value(value)
            }
            Kind::Local(local) if self.reading == Reading::Constants => {
                self.value(self.unit.bodies.locals[local].constant.filter(|&value| value < expression)?)
            }
            Kind::CompoundLiteral { initializers, .. } if self.reading == Reading::Constants => {
                self.unit.bodies.initializers[initializers]
                    .first()
                    .map_or(Some(Value::Number(0)), |only| self.value(only.value))
            }
            Kind::Symbol(_) | Kind::Dereference(_) | Kind::Member { .. } if !ty.is_volatile() => self.read(expression),
            _ => None,
        }
    }

    /// `a + b + c` leans to the left and may be of any length, so it is walked with a loop.
    fn chain(&self, mut first: ExpressionId) -> Option<Value> {
        let mut steps = Vec::new();
        while let Expression { kind: ExpressionKind::Binary(operator, left, right), ty, .. } = *self.node(first) {
            steps.push((operator, self.value(right)?, ty));
            first = left;
        }
        let apply = |left, (operator, right, ty)| self.binary(operator, left, right, ty);
        steps.into_iter().rev().try_fold(self.value(first)?, apply)
    }

    /// The same for `a && b || c`, in which an operand that is skipped need not be a constant.
    fn logical_chain(&self, mut first: ExpressionId) -> Option<bool> {
        let mut steps = Vec::new();
        while let kind @ (ExpressionKind::And(left, right) | ExpressionKind::Or(left, right)) = self.node(first).kind {
            steps.push((matches!(kind, ExpressionKind::And(..)), right));
            first = left;
        }
        let apply = |truth, (goes_on, right)| if truth == goes_on { self.condition(right) } else { Some(truth) };
        steps.into_iter().rev().try_fold(self.condition(first)?, apply)
    }

    fn call(&self, callee: ExpressionId, arguments: &[ExpressionId], ty: Type) -> Option<Value> {
        let symbol = &self.unit.symbols[self.unit.called_symbol(callee)?];
        let (operation, Shape::Float(format)) = (symbol.history.mathematics?, self.types.shape(ty)) else {
            return None;
        };
        let real = |&argument: &ExpressionId| {
            self.types.convert_number(self.number(argument)?, self.node(argument).ty, Type::float(FloatKind::Float128))
        };
        operation.apply(&arguments.iter().map(real).collect::<Option<Vec<u128>>>()?, format).map(Value::Number)
    }

    fn pointer_difference(&self, left: ExpressionId, right: ExpressionId, ty: Type) -> Option<Value> {
        let stride = self.stride(left)?;
        match self.binary(BinaryOperator::Subtract, self.value(left)?, self.value(right)?, ty)? {
            Value::Number(bytes) => Some(Value::Number((bytes as i128).checked_div(stride.into())? as u128)),
            between_labels => (stride == 1).then_some(between_labels),
        }
    }

    fn number(&self, expression: ExpressionId) -> Option<u128> {
        match self.value(expression)? {
            Value::Number(bits) => Some(bits),
            _ => None,
        }
    }

    fn stride(&self, pointer: ExpressionId) -> Option<i64> {
        let pointee = self.types.pointee(self.node(pointer).ty)?;
        (!self.types.has_variable_size(pointee)).then(|| self.types.size(pointee) as i64)
    }

    fn condition(&self, expression: ExpressionId) -> Option<bool> {
        self.truth(self.value(expression)?, self.node(expression).ty)
    }

    fn truth(&self, value: Value, ty: Type) -> Option<bool> {
        let part = self.types.element(ty).unwrap_or(ty);
        match value {
            Value::Number(bits) => Some(self.types.is_true(bits, part)),
            Value::Complex(real, imaginary) => {
                Some(self.types.is_true(real, part) || self.types.is_true(imaginary, part))
            }
            Value::Address(AddressBase::LabelDifference(..), _) => None,
            Value::Address(AddressBase::Symbol(symbol), _) => {
                let symbol = &self.unit.symbols[symbol];
                let may_be_null = symbol.attributes.weak && !symbol.is_defined()
                    || matches!(symbol.contents, Contents::WeakReference(_));
                (!may_be_null).then_some(true)
            }
            Value::Address(..) => Some(true),
        }
    }

    fn address(&self, object: ExpressionId) -> Option<Value> {
        match self.node(object).kind {
            ExpressionKind::Symbol(symbol)
                if !self.unit.symbols[symbol].is_thread_local && self.unit.symbols[symbol].nesting.is_none() =>
            {
                Some(Value::Address(AddressBase::Symbol(symbol), 0))
            }
            ExpressionKind::String(string) => Some(Value::Address(AddressBase::String(string), 0)),
            ExpressionKind::Dereference(pointer) => self.value(pointer),
            ExpressionKind::Member { record, field } if !self.types.fields[field].is_reversed => {
                self.offset(self.address(record)?, self.types.fields[field].fixed_offset()? as i64)
            }
            ExpressionKind::ComplexPart { operand, imaginary } => self.offset(
                self.address(operand)?,
                if imaginary { self.types.size(self.node(object).ty) as i64 } else { 0 },
            ),
            _ => None,
        }
    }

    fn offset(&self, address: Value, distance: i64) -> Option<Value> {
        self.binary(BinaryOperator::Add, address, Value::Number(distance as u128), self.types.size_type())
    }

    /// An address survives only in a type as wide as a pointer. The distance between labels fits any that
    /// the assembler can fill.
    fn converted(&self, value: Value, from: Type, to: Type) -> Option<Value> {
        let types = self.types;
        if types.is_bool(to) {
            return self.truth(value, from).map(|is_true| Value::Number(is_true.into()));
        }
        if let Value::Address(base, _) = value {
            let (size, word) = (types.size(to), types.size(types.size_type()));
            let fits = size == word || size < 16 && matches!(base, AddressBase::LabelDifference(..));
            return (fits && types.width(to) > 0).then_some(value);
        }
        let (real, imaginary) = value.parts()?;
        let convert = |bits, to| types.convert_number(bits, types.element(from).unwrap_or(from), to);
        match types.kind(to) {
            TypeKind::Complex(part) => Some(Value::Complex(convert(real, part)?, convert(imaginary, part)?)),
            _ => convert(real, to).map(Value::Number),
        }
    }

    fn unary(&self, operator: UnaryOperator, value: Value, ty: Type) -> Option<Value> {
        let negate = |bits| Some(self.types.unary_number(UnaryOperator::Negate, bits, self.types.element(ty)?)?.bits);
        match (operator, value) {
            (_, Value::Number(bits)) => Some(Value::Number(self.types.unary_number(operator, bits, ty)?.bits)),
            (UnaryOperator::Negate, Value::Complex(real, imaginary)) => {
                Some(Value::Complex(negate(real)?, negate(imaginary)?))
            }
            (_, Value::Complex(real, imaginary)) => Some(Value::Complex(real, negate(imaginary)?)),
            (_, Value::Address(..)) => None,
        }
    }

    fn binary(&self, operator: BinaryOperator, left: Value, right: Value, ty: Type) -> Option<Value> {
        use BinaryOperator::{Add, Subtract};
        use Value::{Address, Number};
        Some(match (operator, left, right) {
            (_, Number(left), Number(right)) => Number(self.types.binary_number(operator, left, right, ty)?.bits),
            (Add, Address(base, addend), Number(more)) | (Add, Number(more), Address(base, addend)) => {
                Address(base, addend.wrapping_add(more as i64))
            }
            (Subtract, Address(base, addend), Number(less)) => Address(base, addend.wrapping_sub(less as i64)),
            (Subtract, Address(base, first), Address(other, second)) => match (base, other) {
                _ if self.is_same_base(base, other) => {
                    Number(integer::wrap(self.types.shape(ty), first.wrapping_sub(second) as u128))
                }
                (AddressBase::Label(to), AddressBase::Label(from)) => {
                    Address(AddressBase::LabelDifference(to, from), first.wrapping_sub(second))
                }
                _ => return None,
            },
            _ => self.complex_binary(operator, left, right, self.types.element(ty)?)?,
        })
    }

    fn is_same_base(&self, first: AddressBase, second: AddressBase) -> bool {
        let bytes = |string| &self.unit.bytes[self.unit.strings[string]];
        first == second
            || matches!((first, second), (AddressBase::String(first), AddressBase::String(second)) if bytes(first) == bytes(second))
    }

    /// A real operand stays real, so that no zero is multiplied by an infinity (C23 G.5.2).
    fn complex_binary(&self, operator: BinaryOperator, left: Value, right: Value, part: Type) -> Option<Value> {
        use BinaryOperator::*;
        let apply = |operator, left, right| Some(self.types.binary_number(operator, left, right, part)?.bits);
        let ((a, b), (c, d)) = (left.parts()?, right.parts()?);
        let products =
            |operator, [w, x, y, z]: [u128; 4]| apply(operator, apply(Multiply, w, x)?, apply(Multiply, y, z)?);
        let (real, imaginary) = match (operator, left, right) {
            (Add | Subtract, _, Value::Number(_)) => (apply(operator, a, c)?, b),
            (Add, Value::Number(_), _) => (apply(Add, a, c)?, d),
            (Subtract, Value::Number(_), _) => {
                (apply(Subtract, a, c)?, self.types.unary_number(UnaryOperator::Negate, d, part)?.bits)
            }
            (Add | Subtract, ..) => (apply(operator, a, c)?, apply(operator, b, d)?),
            (Multiply | Divide, _, Value::Number(_)) => (apply(operator, a, c)?, apply(operator, b, c)?),
            (Multiply, Value::Number(_), _) => (apply(Multiply, a, c)?, apply(Multiply, a, d)?),
            (Multiply, ..) => (products(Subtract, [a, c, b, d])?, products(Add, [a, d, b, c])?),
            (Divide, ..) => {
                let norm = products(Add, [c, c, d, d])?;
                (
                    apply(Divide, products(Add, [a, c, b, d])?, norm)?,
                    apply(Divide, products(Subtract, [b, c, a, d])?, norm)?,
                )
            }
            _ => return None,
        };
        Some(Value::Complex(real, imaginary))
    }

    fn compare(&self, comparison: Comparison, left: ExpressionId, right: ExpressionId) -> Option<bool> {
        let ty = self.node(left).ty;
        let is_equality = matches!(comparison, Comparison::Equal | Comparison::NotEqual);
        let are_equal = match (self.value(left)?, self.value(right)?) {
            (Value::Number(left), Value::Number(right)) => {
                return Some(self.types.compare_numbers(comparison, left, right, ty));
            }
            (Value::Address(base, left), Value::Address(other, right)) if self.is_same_base(base, other) => {
                return Some(comparison.holds(left.cmp(&right)));
            }
            (address @ Value::Address(..), Value::Number(0)) if is_equality || !self.types.is_signed(ty) => {
                return self.truth(address, ty).map(|_| comparison.holds(std::cmp::Ordering::Greater));
            }
            (Value::Number(0), address @ Value::Address(..)) => !self.truth(address, ty)?,
            (Value::Address(AddressBase::Symbol(first), 0), Value::Address(AddressBase::Symbol(second), 0))
                if [first, second].iter().all(|&symbol| self.has_own_address(symbol)) =>
            {
                false
            }
            (Value::Complex(a, b), Value::Complex(c, d)) => {
                let part = self.types.element(ty)?;
                [(a, c), (b, d)]
                    .iter()
                    .all(|&(left, right)| self.types.compare_numbers(Comparison::Equal, left, right, part))
            }
            _ => return None,
        };
        is_equality.then_some(are_equal == (comparison == Comparison::Equal))
    }

    fn has_own_address(&self, symbol: SymbolId) -> bool {
        let symbol = &self.unit.symbols[symbol];
        !symbol.attributes.weak
            && symbol.assembly_name.is_none()
            && !matches!(symbol.contents, Contents::Alias(_) | Contents::WeakReference(_))
    }

    fn readable_data(&self, symbol: SymbolId) -> Option<&'a Data> {
        let symbol = &self.unit.symbols[symbol];
        let is_fixed = (symbol.ty.is_const() || symbol.name.is_none()) && !symbol.attributes.weak;
        match &symbol.contents {
            Contents::Data(data) if symbol.history.is_constexpr || is_fixed && self.reading == Reading::Constants => {
                Some(data)
            }
            _ => None,
        }
    }

    /// Reads a scalar back from an object's initial value.
    fn read(&self, object: ExpressionId) -> Option<Value> {
        let (ty, Value::Address(base, offset)) = (self.node(object).ty, self.address(object)?) else { return None };
        let (offset, size) = (u64::try_from(offset).ok()?, self.types.size(ty));
        let (bytes, addresses, limit) = match base {
            AddressBase::String(string) => {
                let bytes = &self.unit.bytes[self.unit.strings[string]];
                (bytes, &[][..], bytes.len() as u64)
            }
            AddressBase::Symbol(symbol) => {
                self.readable_data(symbol).map(|data| (&data.bytes[..], &data.addresses[..], data.size))?
            }
            _ => return None,
        };
        let after = addresses.partition_point(|address| address.offset + u64::from(address.size) <= offset);
        if let Some(address) = addresses.get(after).filter(|address| address.offset < offset + size) {
            return (address.offset == offset && u64::from(address.size) == size)
                .then_some(Value::Address(address.base, address.addend));
        }
        let load = |offset: u64, size: u64| {
            bytes
                .iter()
                .skip(offset as usize)
                .take(size as usize)
                .rev()
                .fold(0, |bits, &byte| bits << 8 | u128::from(byte))
        };
        let scalar = |offset, ty| integer::wrap(self.types.shape(ty), load(offset, self.types.size(ty)));
        match (self.unit.bit_field(object), self.types.kind(ty)) {
            (Some(BitField { shift, width }), _) => {
                let shape = Shape::Integer { size: 16, bits: width, signed: self.types.is_signed(ty) };
                Some(Value::Number(integer::wrap(shape, load(offset, 16) >> shift)))
            }
            _ if offset + size > limit || !self.types.is_scalar(ty) => None,
            (None, TypeKind::Complex(part)) => {
                Some(Value::Complex(scalar(offset, part), scalar(offset + size / 2, part)))
            }
            (None, _) => Some(Value::Number(scalar(offset, ty))),
        }
    }
}
