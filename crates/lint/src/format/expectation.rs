//! The type of argument that each conversion takes.

use super::directive::Directive;
use crate::check::Check;
use base::diagnostic::Warning;
use syntax::tree::{ExpressionId, FormatStyle, IntegerKind, Type, TypeKind};

#[derive(Clone, Copy)]
pub enum Expectation {
    Value(Type),
    /// A pointer to characters, which are only read.
    Text(Type),
    /// A pointer to an object that is stored into.
    Destination(Type),
    AnyPointer,
    /// Where a pointer is stored.
    PointerDestination,
}

impl Check<'_> {
    /// `None` if the directive takes no value, and an error if it has no meaning.
    pub(super) fn expectation(&self, style: FormatStyle, directive: &Directive) -> Result<Option<Expectation>, String> {
        use Expectation::*;
        let conversion = directive.conversion.ok_or("conversion is incomplete")?;
        let (length, is_printing) = (directive.length, style == FormatStyle::Printf);
        let number = |ty| if is_printing { Value(self.types.promoted_argument(ty)) } else { Destination(ty) };
        let expectation = match conversion {
            b'%' => return Ok(None),
            b'm' if is_printing => return Ok(None),
            b'd' | b'i' => self.integer_type(length, true).map(number),
            b'o' | b'u' | b'x' | b'X' | b'b' | b'B' => self.integer_type(length, false).map(number),
            b'a' | b'A' | b'e' | b'E' | b'f' | b'F' | b'g' | b'G' => floating_type(length).map(number),
            b'n' => self.integer_type(length, true).map(Destination),
            b'p' => length.is_empty().then_some(if is_printing { AnyPointer } else { PointerDestination }),
            b'c' | b'C' if is_printing => self.character_type(conversion, length).map(|_| Value(Type::INT)),
            b's' | b'S' if is_printing => self.character_type(conversion, length).map(Text),
            b'c' | b'C' | b's' | b'S' | b'[' if !is_printing => {
                let character = self.character_type(conversion, length);
                character.map(|ty| if directive.allocates { PointerDestination } else { Destination(ty) })
            }
            _ => return Err(format!("unknown conversion '{}'", conversion.escape_ascii())),
        };
        let expectation = expectation.ok_or("length modifier does not suit the conversion")?;
        Ok((!directive.flags.contains(&b'*')).then_some(expectation))
    }

    fn integer_type(&self, length: &[u8], is_signed: bool) -> Option<Type> {
        let ty = match length {
            b"" => Type::INT,
            b"hh" => Type::CHAR,
            b"h" => Type::integer(IntegerKind::Short),
            b"l" => Type::LONG,
            b"j" => self.types.integer_of_size(8, true)?,
            b"z" | b"Z" => self.types.size_type(),
            b"t" => self.types.ptrdiff_type(),
            _ => Type::LONG_LONG,
        };
        Some(self.types.with_sign(ty, is_signed))
    }

    fn character_type(&self, conversion: u8, length: &[u8]) -> Option<Type> {
        let wide = if self.context.language.short_wchar { Type::integer(IntegerKind::Short) } else { Type::INT };
        match (length, conversion.is_ascii_uppercase()) {
            (b"", false) => Some(Type::CHAR),
            (b"", true) | (b"l", false) => Some(wide),
            _ => None,
        }
    }

    pub(super) fn meets(&self, given: Type, wanted: Expectation) -> bool {
        let pointee = self.types.pointee(given);
        match wanted {
            Expectation::Value(ty) => self.is_alike(given, ty),
            Expectation::Text(ty) => pointee.is_some_and(|pointee| self.is_alike(pointee, ty)),
            Expectation::Destination(ty) => {
                pointee.is_some_and(|pointee| self.is_alike(pointee, ty) && !pointee.is_const())
            }
            Expectation::AnyPointer => pointee.is_some() || self.types.kind(given) == TypeKind::NullPointer,
            Expectation::PointerDestination => pointee.is_some_and(|pointee| self.types.is_pointer(pointee)),
        }
    }

    /// The same type but for its sign. `long` is not `long long`, even on a target where they agree.
    fn is_alike(&self, given: Type, wanted: Type) -> bool {
        let types = self.types;
        let given = types.plain(types.underlying(given));
        match types.kind(given) {
            TypeKind::Integer(_) => {
                types.is_integer(wanted) && types.with_sign(given, false) == types.with_sign(wanted, false)
            }
            TypeKind::BitInt { .. } => types.is_integer(wanted) && types.size(given) == types.size(wanted),
            _ => given == wanted,
        }
    }

    pub(super) fn has_other_sign(&self, directive: &Directive, argument: ExpressionId, wanted: Expectation) -> bool {
        let (types, given) = (self.types, self.node(argument).ty);
        match wanted {
            _ if !self.wants(Warning::FormatSignedness) => false,
            _ if matches!(directive.conversion, Some(b'c' | b'C')) || self.unit.constant(argument).is_some() => false,
            // An unsigned type that is promoted to `int` suits either sign.
            Expectation::Value(ty) if types.is_integer(ty) => {
                let written = self.node(self.written(argument)).ty;
                types.is_signed(given) != types.is_signed(ty) && types.is_signed(written) != types.is_signed(ty)
            }
            Expectation::Destination(ty) if types.size(ty) > 1 => {
                types.pointee(given).is_some_and(|pointee| types.is_signed(pointee) != types.is_signed(ty))
            }
            _ => false,
        }
    }

    pub(super) fn show_expectation(&self, expectation: Expectation) -> String {
        match expectation {
            Expectation::Value(ty) => self.show_type(ty),
            Expectation::Text(ty) | Expectation::Destination(ty) => self.show_type(ty) + " *",
            Expectation::AnyPointer => "void *".to_owned(),
            Expectation::PointerDestination => "void **".to_owned(),
        }
    }
}

fn floating_type(length: &[u8]) -> Option<Type> {
    match length {
        b"" => Some(Type::FLOAT),
        b"l" => Some(Type::DOUBLE),
        b"L" => Some(Type::LONG_DOUBLE),
        _ => None,
    }
}
