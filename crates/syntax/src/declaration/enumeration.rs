//! Enumerations (C23 6.7.3.3).

use super::specifier::{Place, Specifiers};
use super::tag::{REDEFINED_TAG, TagKind};
use super::{Attribute, AttributeList, Subject};
use crate::Parser;
use crate::constant::integer;
use crate::report::messages;
use crate::scope::{Constant, ConstantId, Meaning, Space};
use crate::tokens::Parsed;
use crate::tree::{EnumId, Enumerator, Type, TypeKind};
use base::language::Standard;
use base::source::Position;
use preprocess::Kind;

messages! {
    BAD_UNDERLYING = error("'{}' cannot be the underlying type of an enum");
    UNDERLYING_SPECIFIERS = error("an enum's underlying type needs a type specifier, and cannot have an alignment");
    DIFFERENT_UNDERLYING = error("'{}' is redeclared with a different underlying type");
    OUT_OF_RANGE = error("the value of enumerator '{}' is outside the range of '{}'");
    OVERFLOW = error("overflow in enumeration values");
    TOO_WIDE = error("the enumeration's values do not fit its type");
    MISPLACED_UNDERLYING = error("an enum's underlying type may be given only in its definition, or on its own");
}

type Enumerators = Vec<(Enumerator, Option<ConstantId>)>;

impl Parser<'_> {
    /// enum-specifier: "enum" attributes identifier? (":" specifiers)? ("{" enumerator-list "}" attributes)?
    pub(super) fn enum_specifier(&mut self) -> Parsed<Type> {
        let (tag, position, attributes) = self.tag()?;
        let fixed = self.underlying_type()?;
        let declares = self.at(Kind::LeftBrace) || self.at(Kind::Semicolon) && fixed.is_some();
        let mut ty = self.tagged_type(TagKind::Enum, tag, position, declares);
        let TypeKind::Enum(mut id) = self.types().kind(ty) else { return Ok(ty) };
        if let Some(fixed) = fixed {
            self.fix_underlying_type(ty, id, fixed, position);
        }
        if !self.eat(Kind::LeftBrace) {
            if fixed.is_some() && (!declares || tag.is_none()) {
                self.report(position, MISPLACED_UNDERLYING, &[]);
            } else if !self.types().is_complete(ty) {
                self.extension(position, "forward references to enums");
            } else if !declares && self.at(Kind::Semicolon) {
                self.extension(position, "a declaration that only mentions an enum");
            }
            return Ok(ty);
        }
        if fixed.is_none() && self.types().enums[id].has_fixed_type {
            self.report(position, DIFFERENT_UNDERLYING, &[&ty]);
        }
        let repeated = (!self.types().enums[id].enumerators.is_empty()).then_some((ty, id));
        if repeated.is_some() {
            ty = self.new_tagged_type(TagKind::Enum, tag, position);
            id = base::Id::new(self.types().enums.len() - 1);
        }
        let enumerators = self.enumerator_list(ty, fixed, repeated.is_some());
        let attributes = self.type_attributes(attributes)?;
        if !self.types().enums[id].enumerators.is_empty() {
            self.report(position, REDEFINED_TAG, &[&ty]);
        }
        self.apply_tag_attributes(ty, attributes, position);
        self.complete_enum(ty, id, &enumerators, attributes, position);
        Ok(repeated.map_or(ty, |(earlier, earlier_id)| self.check_repeated_enum(earlier, earlier_id, id, position)))
    }

    /// A colon with no type after it belongs to a bit-field or a generic association.
    fn underlying_type(&mut self) -> Parsed<Option<Type>> {
        if !self.at(Kind::Colon)
            || !{
                let next = self.peek();
                self.begins_type_name(next)
            }
        {
            return Ok(None);
        }
        let position = self.advance();
        self.since(Standard::C23, position, "enums with a fixed underlying type");
        let Specifiers { ty, align, is_implicit_int, .. } =
            self.nested(|parser| parser.specifiers(Place::TypeName, None))?;
        if align.is_some() || is_implicit_int {
            self.report(position, UNDERLYING_SPECIFIERS, &[]);
        }
        if matches!(self.types().kind(ty), TypeKind::Integer(_) | TypeKind::Bool) {
            return Ok(Some(self.types().plain(ty)));
        }
        self.report(position, BAD_UNDERLYING, &[&ty]);
        Ok(Some(Type::INT))
    }

    fn fix_underlying_type(&mut self, ty: Type, id: EnumId, underlying: Type, position: Position) {
        let known = &self.types().enums[id];
        if self.types().is_complete(ty) && !(known.has_fixed_type && known.underlying == underlying) {
            self.report(position, DIFFERENT_UNDERLYING, &[&ty]);
        }
        self.unit.types.enums[id].has_fixed_type = true;
        self.set_underlying_type(ty, id, underlying);
    }

    fn set_underlying_type(&mut self, ty: Type, id: EnumId, underlying: Type) {
        let types = &mut self.unit.types;
        types.enums[id].underlying = underlying;
        types.complete(ty, types.shape(underlying), types.size(underlying), types.align(underlying));
    }

    /// enumerator-list: enumerator ("," enumerator)* ","? "}"
    fn enumerator_list(&mut self, ty: Type, fixed: Option<Type>, is_repeated: bool) -> Enumerators {
        let mut enumerators = Enumerators::new();
        let mut previous = None;
        let mut list = || {
            loop {
                let (enumerator, constant) = self.enumerator(fixed.map(|_| ty), previous)?;
                previous = Some(constant.0);
                let is_new = !is_repeated || self.scopes.find_here(Space::Ordinary, enumerator.name).is_none();
                let id = is_new.then(|| self.scopes.constants.push(constant.0));
                id.into_iter().for_each(|id| self.declare(enumerator.name, Meaning::Constant(id), constant.1));
                enumerators.push((enumerator, id));
                let comma = self.position();
                if !self.eat(Kind::Comma) {
                    return self.expect(Kind::RightBrace).map(drop);
                } else if self.eat(Kind::RightBrace) {
                    self.since(Standard::C99, comma, "a comma at the end of an enumerator list");
                    return Ok(());
                }
            }
        };
        if list().is_err() {
            self.skip_past(Kind::RightBrace);
        }
        enumerators
    }

    /// enumerator: identifier attributes ("=" constant-expression)?
    fn enumerator(
        &mut self,
        fixed: Option<Type>,
        previous: Option<Constant>,
    ) -> Parsed<(Enumerator, (Constant, Position))> {
        let (name, position) = self.identifier()?;
        let attributes = self.attributes(None)?;
        self.confine_attributes(attributes, Subject::OtherDeclaration);
        let (value, given) = if self.eat(Kind::Equal) {
            let expression = self.conditional_expression()?;
            let value = self.required_integer(expression, "an enumerator's value");
            value.map_or((0, Type::INT), |value| (value, self.types().promoted(self.type_of(expression))))
        } else {
            previous.map_or((0, Type::INT), |previous| (previous.value.wrapping_add(1), previous.ty))
        };
        let fits = |ty| integer::fits(self.types().shape(ty), value);
        let ty = match fixed {
            Some(ty) if !fits(ty) => self.fail_type(position, OUT_OF_RANGE, &[&name, &self.types().underlying(ty)]),
            Some(ty) => ty,
            None if fits(Type::INT) => Type::INT,
            None if fits(given) => {
                self.since(Standard::C23, position, "enumerator values outside the range of 'int'");
                given
            }
            None if self.standard >= Standard::C23 && fits(Type::LONG_LONG) => Type::LONG_LONG,
            None => self.fail_type(position, OVERFLOW, &[]),
        };
        Ok((Enumerator { name, value }, (Constant { value, ty, deprecation: self.deprecation(attributes) }, position)))
    }

    /// Unless it is fixed, the underlying type is the smallest from `int` up that holds every value,
    /// and unsigned if it can be.
    fn complete_enum(
        &mut self,
        ty: Type,
        id: EnumId,
        enumerators: &Enumerators,
        attributes: AttributeList,
        position: Position,
    ) {
        self.unit.types.enums[id].enumerators = self.unit.types.enumerators.add(enumerators.iter().map(|pair| pair.0));
        if self.types().enums[id].has_fixed_type {
            return;
        }
        let types = self.types();
        let hold_all = |&ty: &Type| enumerators.iter().all(|pair| integer::fits(types.shape(ty), pair.0.value));
        let is_signed = enumerators.iter().any(|pair| pair.0.value < 0);
        let is_small = self.has_attribute(attributes, Attribute::Packed) || self.context().language.short_enums;
        let sizes = self.mode_size(attributes).map_or(if is_small { 1..=16 } else { 4..=16 }, |size| size..=size);
        let underlying = sizes.filter_map(|size| types.integer_of_size(size, is_signed)).find(hold_all);
        let all_are_int = hold_all(&Type::INT);
        if underlying.is_none() {
            self.report(position, TOO_WIDE, &[]);
        } else if underlying.is_some_and(|ty| self.types().size(ty) > 8) {
            self.extension(position, "enumerations that are wider than 'long long'");
        }
        self.set_underlying_type(ty, id, underlying.unwrap_or(Type::INT));
        for &(_, constant) in enumerators.iter().filter(|_| !all_are_int) {
            let Some(constant) = constant.map(|id| &mut self.scopes.constants[id]) else { continue };
            if constant.ty != Type::INT || self.standard >= Standard::C23 {
                constant.ty = ty;
            }
        }
    }

    /// C23 lets an enum be defined again with the same enumerators.
    #[cold]
    fn check_repeated_enum(&mut self, ty: Type, earlier: EnumId, again: EnumId, position: Position) -> Type {
        let types = self.types();
        let list =
            |id: EnumId| types.enumerators[types.enums[id].enumerators].iter().map(|each| (each.name, each.value));
        if self.standard < Standard::C23 || !list(earlier).eq(list(again)) {
            self.report(position, REDEFINED_TAG, &[&ty]);
        }
        ty
    }
}
