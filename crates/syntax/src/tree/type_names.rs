//! Types and operators written as C, for messages.

use super::*;
use base::name::{Name, Names};

impl IntegerKind {
    pub fn name(self) -> &'static str {
        match self {
            IntegerKind::Char => "char",
            IntegerKind::SignedChar => "signed char",
            IntegerKind::UnsignedChar => "unsigned char",
            IntegerKind::Short => "short",
            IntegerKind::UnsignedShort => "unsigned short",
            IntegerKind::Int => "int",
            IntegerKind::UnsignedInt => "unsigned int",
            IntegerKind::Long => "long",
            IntegerKind::UnsignedLong => "unsigned long",
            IntegerKind::LongLong => "long long",
            IntegerKind::UnsignedLongLong => "unsigned long long",
            IntegerKind::Int128 => "__int128",
            IntegerKind::UnsignedInt128 => "unsigned __int128",
        }
    }
}

impl FloatKind {
    pub fn name(self) -> &'static str {
        match self {
            FloatKind::Float => "float",
            FloatKind::Double => "double",
            FloatKind::LongDouble => "long double",
            FloatKind::Float16 => "_Float16",
            FloatKind::Float32 => "_Float32",
            FloatKind::Float64 => "_Float64",
            FloatKind::Float128 => "_Float128",
            FloatKind::Float32x => "_Float32x",
            FloatKind::Float64x => "_Float64x",
        }
    }
}

impl BinaryOperator {
    pub fn spelling(self) -> &'static str {
        ["+", "-", "*", "/", "%", "&", "|", "^", "<<", ">>"][self as usize]
    }
}

impl Comparison {
    pub fn spelling(self) -> &'static str {
        ["==", "!=", "<", "<=", ">", ">="][self as usize]
    }
}

impl Qualifiers {
    /// The keywords, each followed by a space.
    pub fn show(self) -> String {
        let all = [
            (Qualifiers::ATOMIC, "_Atomic "),
            (Qualifiers::CONST, "const "),
            (Qualifiers::VOLATILE, "volatile "),
            (Qualifiers::RESTRICT, "restrict "),
        ];
        all.into_iter().filter(|&(qualifier, _)| self.has(qualifier)).map(|(_, word)| word).collect()
    }
}

impl Types {
    /// As in a cast: `const char *(*)[3]`.
    pub fn show(&self, ty: Type, names: &Names) -> String {
        self.show_declaration(ty, "", names)
    }

    /// As in a declaration of `name`. Typedef names are kept.
    pub fn show_declaration(&self, mut ty: Type, name: &str, names: &Names) -> String {
        let mut declarator = name.to_owned();
        while self.typedef(ty).is_none()
            && let Some(inner) = self.wrap_declarator(ty, &mut declarator, names)
        {
            ty = inner;
        }
        let inherited = self.typedef(ty).map_or(Qualifiers::NONE, |typedef| typedef.meaning.qualifiers());
        let gap = if declarator.is_empty() || declarator.starts_with('[') { "" } else { " " };
        format!("{}{}{gap}{declarator}", ty.qualifiers().without(inherited).show(), self.show_base(ty, names))
    }

    /// Adds the outermost derivation of `ty` to `declarator`, and returns the type it derives from.
    fn wrap_declarator(&self, ty: Type, declarator: &mut String, names: &Names) -> Option<Type> {
        if (self.is_array(ty) || self.is_function(ty)) && declarator.starts_with('*') {
            *declarator = format!("({declarator})");
        }
        match self.kind(ty) {
            TypeKind::Pointer(pointee) => {
                *declarator = format!("*{}{declarator}", ty.qualifiers().show()).trim_end().to_owned();
                Some(pointee)
            }
            TypeKind::Array { length, .. } => {
                *declarator += &match length {
                    Length::Known(length) => format!("[{length}]"),
                    Length::Unknown => "[]".to_owned(),
                    Length::Variable(_) => "[*]".to_owned(),
                };
                self.element(ty)
            }
            TypeKind::Function(signature) => {
                *declarator += &format!("({})", self.show_parameters(self.signatures[signature], names));
                Some(self.signatures[signature].result)
            }
            _ => None,
        }
    }

    fn show_parameters(&self, signature: Signature, names: &Names) -> String {
        let mut parts: Vec<_> = self.type_lists[signature.parameters].iter().map(|&ty| self.show(ty, names)).collect();
        if signature.is_variadic {
            parts.push("...".to_owned());
        } else if signature.has_prototype && parts.is_empty() {
            parts.push("void".to_owned());
        }
        parts.join(", ")
    }

    fn show_base(&self, ty: Type, names: &Names) -> String {
        if let Some(typedef) = self.typedef(ty) {
            return names.show(typedef.name).into_owned();
        }
        let tagged = |keyword: &str, tag: Option<Name>| {
            format!("{keyword} {}", tag.map_or("<anonymous>".into(), |tag| names.show(tag)))
        };
        match self.kind(ty) {
            TypeKind::Void => "void".to_owned(),
            TypeKind::Bool => "_Bool".to_owned(),
            TypeKind::Integer(kind) => kind.name().to_owned(),
            TypeKind::BitInt { bits, signed } => format!("{}_BitInt({bits})", if signed { "" } else { "unsigned " }),
            TypeKind::Float(kind) => kind.name().to_owned(),
            TypeKind::Complex(element) => format!("_Complex {}", self.show(element, names)),
            TypeKind::NullPointer => "nullptr_t".to_owned(),
            TypeKind::Vector { element, length } => format!("__vector({length}) {}", self.show(element, names)),
            TypeKind::Record(id) => {
                tagged(if self.records[id].is_union { "union" } else { "struct" }, self.records[id].tag)
            }
            TypeKind::Enum(id) => tagged("enum", self.enums[id].tag),
            _ => "<invalid>".to_owned(),
        }
    }
}
