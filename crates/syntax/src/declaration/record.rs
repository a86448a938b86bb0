//! Structs and unions (C23 6.7.3.2), each taken as a whole.

use super::layout::Packing;
use super::tag::{REDEFINED_TAG, TagKind};
use super::{Attribute, AttributeList};
use crate::Parser;
use crate::keyword::Keyword;
use crate::report::{UNSUPPORTED, messages};
use crate::scope::{Meaning, Space};
use crate::tokens::Parsed;
use crate::tree::{FieldId, Type, TypeKind};
use base::diagnostic::Warning;
use base::language::Standard;
use base::name::Name;
use base::source::Position;
use preprocess::Kind;
use smallvec::SmallVec;

messages! {
    DUPLICATE_MEMBER = error("duplicate member '{}'");
    MISPLACED_FLEXIBLE = error("flexible array member '{}' is not at the end of a struct with other named members");
    NOT_TRANSPARENT = warning(Attributes, "this union cannot be made transparent");
    TOO_MUCH_OVERLAP = fatal("at all depths together, this type has more than {} members that overlap or are empty");
}

/// How many more members than bits a type may have. Passing it by value looks at them all, and a union of two unions
/// of two unions... doubles them at each level without growing.
const OVERLAP_LIMIT: u64 = 1 << 22;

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
                    && first.is_some_and(|first| {
                        types.size(first) == types.size(ty) && !types.is_floating_inside(first)
                    }) =>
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
