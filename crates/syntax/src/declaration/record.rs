//! Structs and unions (C23 6.7.3.2), and the tags that they share with enums.

use super::declarator::Naming;
use super::layout::{Member, Packing};
use super::specifier::{Place, Specifiers};
use super::{Attribute, AttributeList, Subject};
use crate::Parser;
use crate::keyword::Keyword;
use crate::report::{UNSUPPORTED, messages};
use crate::scope::{Meaning, Space};
use crate::tokens::Parsed;
use crate::tree::{FieldId, Record, Type, TypeKind};
use base::diagnostic::Warning;
use base::language::Standard;
use base::name::Name;
use base::source::Position;
use preprocess::Kind;
use smallvec::SmallVec;

messages! {
    pub(super) REDEFINED_TAG = error("redefinition of '{}'");
    WRONG_TAG_KIND = error("'{}' is defined as the wrong kind of tag");
    NOTHING_DECLARED = violation(Unnamed, "declaration does not declare anything");
    MISSING_SEMICOLON = violation(Unnamed, "no semicolon at the end of a struct or union");
    FUNCTION_MEMBER = error("member '{}' is declared as a function");
    INCOMPLETE_MEMBER = error("member '{}' has incomplete type '{}'");
    DUPLICATE_MEMBER = error("duplicate member '{}'");
    MISPLACED_FLEXIBLE = error("flexible array member '{}' is not at the end of a struct with other named members");
    BIT_FIELD_TYPE = error("bit-field '{}' has invalid type '{}'");
    BIT_FIELD_WIDTH = error("the width of bit-field '{}' must be from {} to {}");
    BIT_FIELD_ALIGNED = error("alignment specified for bit-field '{}'");
    NOT_TRANSPARENT = warning(Attributes, "this union cannot be made transparent");
    TOO_MUCH_OVERLAP = fatal("at all depths together, this type has more than {} members that overlap or are empty");
}

/// How many more members than bits a type may have. Passing it by value looks at them all, and a union of two unions
/// of two unions... doubles them at each level without growing.
const OVERLAP_LIMIT: u64 = 1 << 22;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum TagKind {
    Struct,
    Union,
    Enum,
}

/// The way from a struct to one of its members: first the anonymous members that hold it.
pub(crate) type MemberPath = SmallVec<[FieldId; 4]>;

impl Parser<'_> {
    /// record-specifier: ("struct" | "union") attributes (identifier | identifier? "{" member* "}" attributes)
    ///
    /// `struct s;` declares a new tag only if nothing comes before it.
    pub(super) fn record_specifier(&mut self, is_first: bool) -> Parsed<Type> {
        let kind = if self.at_keyword(Keyword::Union) { TagKind::Union } else { TagKind::Struct };
        let (tag, position, attributes) = self.tag()?;
        let ty =
            self.tagged_type(kind, tag, position, self.at(Kind::LeftBrace) || is_first && self.at(Kind::Semicolon));
        if !self.at(Kind::LeftBrace) {
            return Ok(ty);
        }
        if self.types().record(ty).is_some_and(|record| record.fields.is_some() || record.is_being_defined) {
            return self.repeated_record(ty, kind, position, attributes);
        }
        self.nested(|parser| parser.record_body(ty, position, attributes))?;
        Ok(tag.filter(|_| self.standard >= Standard::C23).map_or(ty, |tag| self.unified_with_outer(ty, tag, position)))
    }

    /// In C23, a definition that repeats one in an outer scope gives the same type.
    fn unified_with_outer(&mut self, ty: Type, tag: Name, position: Position) -> Type {
        let Some(Meaning::Tag(outer)) = self.scopes.meanings(Space::Tag, tag).nth(1) else { return ty };
        if !self.types().have_same_members(outer, ty) {
            return ty;
        }
        self.scopes.bind(tag, Meaning::Tag(outer), position);
        outer
    }

    /// Takes `struct`, `union` or `enum`, and the attributes and the tag after it.
    pub(super) fn tag(&mut self) -> Parsed<(Option<Name>, Position, AttributeList)> {
        let position = self.advance();
        let attributes = self.attributes(None)?;
        if attributes.is_some() {
            let is_mention = self.at(Kind::Identifier)
                && !matches!(self.peek().kind, Kind::LeftBrace | Kind::Semicolon | Kind::Colon);
            self.confine_attributes(attributes, if is_mention { Subject::Other } else { Subject::Tag });
        }
        match self.at_identifier() {
            Some(name) => Ok((Some(name), self.advance(), attributes)),
            None if self.at(Kind::LeftBrace) || self.at(Kind::Colon) => Ok((None, position, attributes)),
            None => Err(self.expected("a tag or '{'")),
        }
    }

    /// The type that a tag names, declaring it if need be. One that `declares` hides any in outer scopes.
    pub(super) fn tagged_type(&mut self, kind: TagKind, tag: Option<Name>, position: Position, declares: bool) -> Type {
        let earlier = tag.and_then(|tag| match declares {
            true => self.scopes.find_here(Space::Tag, tag).map(|binding| binding.meaning),
            false => self.scopes.find(Space::Tag, tag),
        });
        if let Some(Meaning::Tag(ty)) = earlier {
            let is_union = self.types().record(ty).map(|record| record.is_union);
            if kind
                == is_union.map_or(TagKind::Enum, |is_union| if is_union { TagKind::Union } else { TagKind::Struct })
            {
                if let Some(tag) = tag.filter(|_| !declares)
                    && let Some(deprecation) = self.deprecation(self.file.tag_attributes.get(&ty).copied())
                {
                    self.report_deprecated(position, tag, deprecation);
                }
                return ty;
            }
            self.report(position, WRONG_TAG_KIND, &[&tag]);
        }
        let ty = self.new_tagged_type(kind, tag, position);
        if let Some(tag) = tag {
            self.scopes.bind(tag, Meaning::Tag(ty), position);
        }
        ty
    }

    pub(super) fn new_tagged_type(&mut self, kind: TagKind, tag: Option<Name>, position: Position) -> Type {
        match kind {
            TagKind::Enum => self.unit.types.new_enum(tag, position),
            _ => self.unit.types.new_record(tag, position, kind == TagKind::Union),
        }
    }

    /// C23 lets a struct be defined again with the same members.
    #[cold]
    fn repeated_record(
        &mut self,
        ty: Type,
        kind: TagKind,
        position: Position,
        attributes: AttributeList,
    ) -> Parsed<Type> {
        let Some((tag, earlier)) = self.types().record(ty).map(|record| (record.tag, record.position)) else {
            return Ok(ty);
        };
        let again = self.new_tagged_type(kind, tag, position);
        self.nested(|parser| parser.record_body(again, position, attributes))?;
        if !(self.standard >= Standard::C23 && self.types().have_same_members(ty, again))
            && self.report(position, REDEFINED_TAG, &[&ty])
            && let Some(tag) = tag
        {
            self.note_earlier(tag, earlier);
        }
        Ok(ty)
    }

    fn record_body(&mut self, ty: Type, position: Position, attributes: AttributeList) -> Parsed<()> {
        let TypeKind::Record(record) = self.types().kind(ty) else { return Ok(()) };
        self.advance();
        self.unit.types.records[record].is_being_defined = true;
        self.unit.types.records[record].position = position;
        let first = self.stacks.members.len();
        while !self.at(Kind::RightBrace) && !self.at(Kind::EndOfInput) {
            if self.member_declaration().is_err() {
                self.skip_item();
            }
        }
        let (limit, is_reversed) = (self.pragmas.pack, self.pragmas.is_big_endian);
        let attributes = self.expect(Kind::RightBrace).and_then(|_| self.type_attributes(attributes));
        let list = attributes.as_ref().copied().unwrap_or_default();
        let packing = Packing {
            limit,
            is_packed: self.has_attribute(list, Attribute::Packed),
            align: self.attribute_alignment(list),
            is_reversed: self.has_attribute(list, Attribute::BigEndian(true))
                || is_reversed && !self.has_attribute(list, Attribute::BigEndian(false)),
        };
        self.check_members(ty, first, position);
        if packing.is_reversed
            && self.stacks.members[first..]
                .iter()
                .any(|member| member.ty.is_atomic() || self.types().is_complex(self.types().innermost(member.ty)))
        {
            self.report(position, UNSUPPORTED, &[&"atomic and complex members in big-endian order are"]);
        }
        if self.stacks.members[first..].iter().any(|member| self.types().has_variable_size(member.ty)) {
            self.lay_out_at_run_time(ty, first, packing);
        } else {
            self.lay_out(ty, first, packing);
        }
        self.check_member_names(ty, ty);
        self.limit_overlap(ty, position);
        self.apply_tag_attributes(ty, list, position);
        attributes.map(drop)
    }

    fn limit_overlap(&mut self, ty: Type, position: Position) {
        let members = self.types().record(ty).map_or(0, |record| record.nested_members);
        if members > self.types().size(ty).saturating_mul(8).saturating_add(OVERLAP_LIMIT) {
            self.report(position, TOO_MUCH_OVERLAP, &[&OVERLAP_LIMIT]);
        }
    }

    pub(super) fn apply_tag_attributes(&mut self, ty: Type, mut list: AttributeList, position: Position) {
        self.file.tag_attributes.extend(list.map(|list| (ty, list)));
        while let Some((attribute, _, rest)) = self.split_attributes(list) {
            match attribute {
                Attribute::TransparentUnion => self.make_transparent(ty, position),
                Attribute::MayAlias => self.unit.types.let_alias(ty),
                Attribute::DesignatedInitializers => self.check_designated(ty, position),
                _ => {}
            }
            list = rest;
        }
    }

    /// member-declaration: static-assertion | specifiers (member-declarator ("," member-declarator)*)? ";"
    fn member_declaration(&mut self) -> Parsed<()> {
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

    fn check_members(&mut self, ty: Type, first: usize, position: Position) {
        let is_union = self.types().record(ty).is_some_and(|record| record.is_union);
        let mut has_named = false;
        for index in first..self.stacks.members.len() {
            let member = self.stacks.members[index];
            if self.types().is_unsized_array(member.ty) {
                self.since(Standard::C99, member.position, "flexible array members");
                if is_union || !has_named || index + 1 < self.stacks.members.len() {
                    self.stacks.members[index].ty =
                        self.fail_type(member.position, MISPLACED_FLEXIBLE, &[&member.name]);
                }
            } else if !is_union && self.warns(Warning::Pedantic) && self.types().holds_flexible_member(member.ty) {
                self.extension(member.position, "nesting a structure with a flexible array member");
            }
            has_named |= member.name.is_some() || member.width.is_none();
        }
        if !has_named {
            self.extension(position, "a struct or union with no named members");
        }
    }

    pub(crate) fn has_flexible_member(&self, ty: Type) -> bool {
        let types = self.types();
        types.fields_of(ty).last().is_some_and(|&last| types.is_unsized_array(types.fields[last].ty))
    }

    /// `record` is `whole`, or an anonymous member of it. Each name's slot remembers the last struct that had it, so
    /// the check is linear.
    fn check_member_names(&mut self, whole: Type, record: Type) {
        for index in 0..self.types().fields_of(record).len() {
            let field = self.types().fields[self.types().fields_of(record)[index]];
            match field.name {
                Some(name) if self.file.member_owners.entry(name).replace(whole) == Some(whole) => {
                    self.report(field.position, DUPLICATE_MEMBER, &[&name]);
                }
                None if field.bits.is_none() => self.check_member_names(whole, field.ty),
                _ => {}
            }
        }
    }

    pub(super) fn make_transparent(&mut self, ty: Type, position: Position) {
        let types = self.types();
        let first = types.fields_of(ty).first().map(|&field| types.fields[field].ty);
        match types.kind(ty) {
            TypeKind::Record(record)
                if types.records[record].is_union
                    && first.is_some_and(|first| types.size(first) == types.size(ty) && !types.is_float(first)) =>
            {
                self.unit.types.records[record].is_transparent = true;
            }
            _ => _ = self.report(position, NOT_TRANSPARENT, &[]),
        }
    }

    /// Finds a member by name, in the anonymous members too.
    pub(crate) fn member_path(&self, record: Type, name: Name) -> Option<MemberPath> {
        if let Some(field) = self.types().field_named(record, name) {
            return Some(smallvec::smallvec![field]);
        }
        let fields = self.types().fields_of(record).iter().map(|&id| (id, &self.types().fields[id]));
        fields.filter(|(_, field)| field.name.is_none()).find_map(|(id, field)| {
            let mut path = self.member_path(field.ty, name)?;
            path.insert(0, id);
            Some(path)
        })
    }
}
