//! Conversions between scalar types (C17 6.3.1).

use super::double_word::integer_mode;
use super::float::float_mode;
use crate::body::Body;
use crate::operand::{Integer, Operand, float_type};
use ir::{Binary, Condition, Type, Unary, Value};
use syntax::tree::{self, ExpressionId, Shape};
use target::{Architecture, FloatFormat};

impl Body<'_> {
    #[inline]
    pub fn convert(&mut self, operand: Operand, from: tree::Type, to: tree::Type) -> Operand {
        match (self.types.shape(from), self.types.shape(to)) {
            (_, Shape::Void) => Operand::Void,
            (Shape::Integer { signed, .. }, Shape::Integer { size, bits, .. }) if bits == 8 * size => {
                self.resize_integer(operand, signed, size)
            }
            shapes => self.convert_otherwise(operand, from, to, shapes),
        }
    }

    fn convert_otherwise(
        &mut self,
        operand: Operand,
        from: tree::Type,
        to: tree::Type,
        shapes: (Shape, Shape),
    ) -> Operand {
        match shapes {
            (Shape::Complex, Shape::Complex) => self.convert_complex(operand, from, to),
            (source, target) if source == target => operand,
            _ if self.types.is_bool(to) => {
                let truth = self.is_nonzero(operand, from);
                self.builder.resize(truth, Type::I8, false).into()
            }
            (Shape::Complex, _) | (_, Shape::Complex) => self.convert_complex(operand, from, to),
            (Shape::Float(source), Shape::Float(target)) => {
                self.float_to_float(operand.scalar(), source, target).into()
            }
            (Shape::Float(format), _) => {
                let converted = self.float_to_integer(operand.scalar(), format, self.integer(to));
                self.narrow(converted, self.integer(to))
            }
            (_, Shape::Float(format)) => self.integer_to_float(operand, self.integer(from), format).into(),
            _ => {
                let resized = self.resize_integer(operand, self.integer(from).signed, self.integer(to).size);
                self.narrow(resized, self.integer(to))
            }
        }
    }

    pub(super) fn reinterpret(&mut self, id: ExpressionId, to: tree::Type) -> Operand {
        let (operand, from) = self.typed(id);
        if self.vector_register(from).is_some() && self.vector_register(to).is_some() {
            return operand;
        }
        let bytes = self.in_memory(operand, from).punned();
        self.load(bytes, to)
    }

    /// The narrowest integer that the machine or libgcc converts, and that holds every value of this one.
    fn convertible(&self, Integer { size, signed, .. }: Integer) -> Integer {
        match size {
            ..4 => Integer::INT,
            4 if !signed && !self.is_double_word(8) => Integer::of(8, true),
            _ => Integer::of(size, signed),
        }
    }

    fn integer_to_float(&mut self, operand: Operand, integer: Integer, format: FloatFormat) -> Value {
        if format == FloatFormat::Half {
            // A double holds exactly every integer that does not overflow a half.
            let exact = self.integer_to_float(operand, integer, FloatFormat::Double);
            return self.float_to_float(exact, FloatFormat::Double, format);
        }
        let wide = self.convertible(integer);
        match self.resize_integer(operand, integer.signed, wide.size) {
            Operand::Scalar(value) if format != FloatFormat::Quad && wide.signed => {
                self.builder.unary(Unary::IntegerToFloat, float_type(format), value)
            }
            Operand::Scalar(value) if format != FloatFormat::Quad => {
                let direct = self.builder.follow(&format!("from_unsigned.f{}", float_type(format).bits()), &[value]);
                direct.unwrap_or_else(|| self.unsigned_word_to_float(value, float_type(format)))
            }
            pair if self.has_long_conversions(wide, format) => {
                let bits = self.carried(pair);
                self.builder.unary(Unary::LongToFloat, float_type(format), bits)
            }
            pair if self.lowerer.target.architecture == Architecture::Arm => self.eabi_to_float(pair, wide, format),
            operand => {
                let name = format!(
                    "__float{}{}{}f",
                    if wide.signed { "" } else { "un" },
                    integer_mode(wide.size),
                    float_mode(format)
                );
                self.compute_with(&name, &[(operand, wide.shape())], Shape::Float(format)).scalar()
            }
        }
    }

    /// The x87 converts a signed pair of words by itself.
    fn has_long_conversions(&self, integer: Integer, format: FloatFormat) -> bool {
        self.lowerer.target.architecture == Architecture::I686
            && integer == Integer::of(8, true)
            && format != FloatFormat::Quad
    }

    /// Arm's run-time ABI passes floats as integers, whatever the program's own convention is.
    fn eabi_to_float(&mut self, pair: Operand, integer: Integer, format: FloatFormat) -> Value {
        let (ty, sign) = (float_type(format), if integer.signed { "" } else { "u" });
        let name = format!("__aeabi_{sign}l2{}", if ty == Type::F32 { 'f' } else { 'd' });
        match self.compute_with(&name, &[(pair, integer.shape())], Integer::of(ty.size() as u8, false).shape()) {
            Operand::Scalar(bits) => self.integer_as(bits, ty),
            bits => self.carried(bits),
        }
    }

    fn eabi_to_integer(&mut self, value: Value, integer: Integer) -> Operand {
        let (ty, sign) = (self.builder.ty(value), if integer.signed { "" } else { "u" });
        let (letter, bits) =
            if ty == Type::F32 { ('f', self.as_integer(value).into()) } else { ('d', self.uncarried(value)) };
        let argument = (bits, Integer::of(ty.size() as u8, false).shape());
        self.compute_with(&format!("__aeabi_{letter}2{sign}lz"), &[argument], integer.shape())
    }

    /// A word with its top bit set is halved, converted and doubled. The lost bit is ORed back in, to
    /// round as the whole would; or added back, if the format is wide enough to hold it.
    fn unsigned_word_to_float(&mut self, value: Value, ty: Type) -> Value {
        let is_large = self.builder.compare_with(Condition::Less, value, 0);
        let large = |body: &mut Self| {
            let builder = &mut body.builder;
            let (half, odd) =
                (builder.binary_with(Binary::UnsignedShiftRight, value, 1), builder.binary_with(Binary::And, value, 1));
            let is_exact = ty.size() > body.word.size();
            let half = if is_exact { half } else { builder.binary(Binary::Or, half, odd) };
            let [half, odd] = [half, odd].map(|part| builder.unary(Unary::IntegerToFloat, ty, part));
            let doubled = builder.binary(Binary::FloatAdd, half, half);
            Operand::from(if is_exact { builder.binary(Binary::FloatAdd, doubled, odd) } else { doubled })
        };
        self.choose(is_large, large, |body| body.builder.unary(Unary::IntegerToFloat, ty, value).into()).scalar()
    }

    fn float_to_integer(&mut self, value: Value, format: FloatFormat, integer: Integer) -> Operand {
        let (wide, usable) = (self.convertible(integer), format.max(FloatFormat::Single));
        let value = self.float_to_float(value, format, usable);
        let converted = if self.has_long_conversions(wide, usable) {
            let bits = self.builder.unary(Unary::FloatToLong, Type::F64, value);
            self.uncarried(bits)
        } else if self.is_double_word(wide.size) && self.lowerer.target.architecture == Architecture::Arm {
            self.eabi_to_integer(value, wide)
        } else if self.is_double_word(wide.size) || usable == FloatFormat::Quad {
            let name = format!(
                "__fix{}{}f{}",
                if wide.signed { "" } else { "uns" },
                float_mode(usable),
                integer_mode(wide.size)
            );
            self.compute_with(&name, &[(value.into(), Shape::Float(usable))], wide.shape())
        } else if wide.signed {
            self.builder.unary(Unary::FloatToInteger, Type::integer(wide.size.into()), value).into()
        } else {
            let direct = self.builder.follow(&format!("to_unsigned.f{}", float_type(usable).bits()), &[value]);
            direct.map_or_else(|| self.float_to_unsigned_word(value), Operand::Scalar)
        };
        self.resize_integer(converted, wide.signed, integer.size)
    }

    /// A value past the signed range is moved down into it, and the top bit is put back afterwards.
    fn float_to_unsigned_word(&mut self, value: Value) -> Operand {
        let (word, ty, top_bit) = (self.word, self.builder.ty(value), 1 << (self.word.bits() - 1));
        let most_negative = self.word_constant(top_bit);
        let step = self.builder.unary(Unary::IntegerToFloat, ty, most_negative);
        let limit = self.builder.unary(Unary::FloatNegate, ty, step);
        let is_large = self.builder.compare(Condition::FloatAtMost, limit, value);
        let large = |body: &mut Self| {
            let lowered = body.builder.binary(Binary::FloatAdd, value, step);
            let converted = body.builder.unary(Unary::FloatToInteger, word, lowered);
            body.builder.binary_with(Binary::Xor, converted, top_bit).into()
        };
        self.choose(is_large, large, |body| body.builder.unary(Unary::FloatToInteger, word, value).into())
    }
}
