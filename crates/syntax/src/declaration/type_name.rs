//! Type names (C23 6.7.8): a type as a cast, a compound literal or `sizeof` writes it.

use super::declarator::{Declarator, Naming};
use super::specifier::{NOT_ALLOWED, Place, Specifiers};
use crate::Parser;
use crate::keyword::Storage;
use crate::tokens::Parsed;
use crate::tree::Type;
use base::language::Standard;
use preprocess::Kind;

/// The type name of a compound literal, which in C23 may have a storage class.
pub(crate) struct LiteralType {
    pub ty: Type,
    pub storage: Option<Storage>,
    pub is_constexpr: bool,
    pub is_thread_local: bool,
}

impl Parser<'_> {
    /// type-name: specifiers abstract-declarator
    pub(crate) fn type_name(&mut self) -> Parsed<Type> {
        Ok(self.type_name_in(Place::TypeName)?.ty)
    }

    /// The type name after the parenthesis that opens a cast or a compound literal.
    pub(crate) fn literal_type_name(&mut self) -> Parsed<LiteralType> {
        let has_storage = self.standard >= Standard::C23 && !self.at_type_name();
        self.type_name_in(if has_storage { Place::Declaration } else { Place::TypeName })
    }

    fn type_name_in(&mut self, place: Place) -> Parsed<LiteralType> {
        self.nested(|parser| {
            let specifiers = parser.specifiers(place, None)?;
            if specifiers.is_empty && !specifiers.has_attributes {
                return Err(parser.expected("a type"));
            }
            let declarator = parser.declarator(&specifiers, Naming::Abstract)?;
            parser.check_implicit_int(&specifiers, &declarator);
            if place == Place::Declaration {
                parser.check_literal_specifiers(&specifiers, &declarator);
            }
            let mut ty = parser.with_typedef_attributes(declarator.ty, declarator.attributes);
            if let Some(align) = specifiers.align {
                // Only a compound literal may ask for an alignment.
                if !parser.at(Kind::RightParenthesis) || parser.peek().kind != Kind::LeftBrace {
                    parser.report(specifiers.position, NOT_ALLOWED, &[&"_Alignas"]);
                } else if align != 0 {
                    parser.check_specified_alignment(ty, align, specifiers.position);
                }
                ty = parser.unit.types.aligned(ty, align.max(parser.types().align(ty)));
            }
            let Specifiers { is_constexpr, is_thread_local, .. } = specifiers;
            Ok(LiteralType { ty, storage: specifiers.storage, is_constexpr, is_thread_local })
        })
    }

    /// C23 6.5.3.6
    #[cold]
    fn check_literal_specifiers(&mut self, specifiers: &Specifiers, declarator: &Declarator) {
        let word = match specifiers.storage {
            Some(Storage::Extern) => Some("extern"),
            Some(Storage::Typedef) => Some("typedef"),
            storage if storage == Some(Storage::Auto) || specifiers.is_inferred => Some("auto"),
            _ => specifiers.function_word(),
        };
        if let Some(word) = word {
            self.report(specifiers.position, NOT_ALLOWED, &[&word]);
        } else if specifiers.is_constexpr {
            self.check_constexpr(specifiers, declarator, true);
        }
    }
}
