//! The declarations of the members of a struct or a union (C23 6.7.3.2).

use super::declarator::Naming;
use super::layout::Member;
use super::specifier::{Place, Specifiers};
use super::{Attribute, AttributeList, Subject};
use crate::Parser;
use crate::keyword::Keyword;
use crate::report::messages;
use crate::tokens::Parsed;
use crate::tree::{Record, Type};
use base::language::Standard;
use preprocess::Kind;

messages! {
    NOTHING_DECLARED = violation(Unnamed, "declaration does not declare anything");
    MISSING_SEMICOLON = violation(Unnamed, "no semicolon at the end of a struct or union");
    FUNCTION_MEMBER = error("member '{}' is declared as a function");
    INCOMPLETE_MEMBER = error("member '{}' has incomplete type '{}'");
    BIT_FIELD_TYPE = error("bit-field '{}' has invalid type '{}'");
    BIT_FIELD_WIDTH = error("the width of bit-field '{}' must be from {} to {}");
    BIT_FIELD_ALIGNED = error("alignment specified for bit-field '{}'");
}

impl Parser<'_> {
    /// member-declaration: static-assertion | specifiers (member-declarator ("," member-declarator)*)? ";"
    pub(super) fn member_declaration(&mut self) -> Parsed<()> {
        if self.eat_keyword(Keyword::Extension) {
            return self.excused(|parser| parser.nested(Self::member_declaration));
        } else if self.at_keyword(Keyword::StaticAssert) {
            return self.static_assertion();
        } else if self.at(Kind::Semicolon) {
            let position = self.advance();
            self.extension(position, "an extra ';' in a struct or union");
            return Ok(());
        }
        let specifiers = self.specifiers(Place::Member, None)?;
        if specifiers.is_empty && !specifiers.has_attributes {
            return Err(self.expected("a member's type"));
        }
        if self.at(Kind::Semicolon) || self.at(Kind::RightBrace) {
            self.anonymous_member(&specifiers);
        } else {
            self.member_declarator(&specifiers)?;
            while self.eat(Kind::Comma) {
                self.member_declarator(&specifiers)?;
            }
        }
        if self.at(Kind::RightBrace) {
            self.report(self.position(), MISSING_SEMICOLON, &[]);
            return Ok(());
        }
        self.expect(Kind::Semicolon).map(drop)
    }

    fn anonymous_member(&mut self, specifiers: &Specifiers) {
        let (ty, position) = (specifiers.ty, specifiers.position);
        let is_untagged = |record: &Record| record.tag.is_none() && self.types().typedef(ty).is_none();
        if self.types().record(ty).is_some_and(|record| is_untagged(record) || self.context().language.microsoft) {
            self.since(Standard::C11, position, "anonymous structs and unions");
            self.confine_attributes(specifiers.attributes, Subject::Other);
            if self.has_attribute(specifiers.attributes, Attribute::Brackets) {
                self.extension(position, "attributes on a declaration with no declarator");
            }
            self.add_member(Member::plain(None, position, ty), specifiers, specifiers.attributes);
        } else if !ty.is_error() {
            self.report(position, NOTHING_DECLARED, &[]);
        }
    }

    /// member-declarator: declarator | declarator? ":" constant-expression attributes
    fn member_declarator(&mut self, specifiers: &Specifiers) -> Parsed<()> {
        let naming = if self.at(Kind::Colon) { Naming::Abstract } else { Naming::Member };
        let declarator = self.declarator(specifiers, naming)?;
        self.check_implicit_int(specifiers, &declarator);
        let (mut member, mut attributes) =
            (Member::plain(declarator.name, declarator.position, declarator.ty), declarator.attributes);
        if self.eat(Kind::Colon) {
            let width = self.integer_constant_expression("the width of a bit-field")?;
            attributes = self.attributes(attributes)?;
            member.ty = self.with_declared_attributes(member.ty, attributes);
            member.width = self.bit_field_width(&member, width.unwrap_or(1));
            if specifiers.align.is_some() {
                self.report(member.position, BIT_FIELD_ALIGNED, &[&member.name]);
            }
        }
        self.add_member(member, specifiers, attributes);
        Ok(())
    }

    fn bit_field_width(&mut self, member: &Member, width: i128) -> Option<u8> {
        let (ty, types) = (member.ty, self.types());
        if !types.is_integer(ty) || ty.is_atomic() || !types.is_complete(ty) {
            self.report(member.position, BIT_FIELD_TYPE, &[&member.name, &ty]);
            return None;
        }
        let (least, most) = (u32::from(member.name.is_some()), types.width(ty));
        if !matches!(types.plain(ty), Type::INT | Type::UNSIGNED | Type::BOOL) && self.standard < Standard::C99 {
            self.extension(member.position, "bit-fields of types other than 'int'");
        }
        if !(least.into()..=most.into()).contains(&width) {
            self.report(member.position, BIT_FIELD_WIDTH, &[&member.name, &least, &most]);
            return None;
        }
        Some(width as u8)
    }

    fn add_member(&mut self, mut member: Member, specifiers: &Specifiers, attributes: AttributeList) {
        let (Member { name, position, ty, .. }, types) = (member, self.types());
        if types.is_function(ty) {
            member.ty = self.fail_type(position, FUNCTION_MEMBER, &[&name]);
        } else if !types.is_complete(ty) && !types.is_unsized_array(ty) {
            member.ty = self.fail_type(position, INCOMPLETE_MEMBER, &[&name, &ty]);
        } else if types.is_variably_modified(ty) || self.is_derived_from_folded(ty) {
            self.extension(position, "members of variably modified type");
        }
        member.align = self.requested_alignment(member.ty, specifiers, attributes, position);
        (member.is_packed, member.attributes) = (self.has_attribute(attributes, Attribute::Packed), attributes);
        self.stacks.members.push(member);
    }
}
