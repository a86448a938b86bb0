//! The tags of structs, unions and enums (C23 6.7.3.4).

use super::{Attribute, AttributeList, Subject};
use crate::Parser;
use crate::report::messages;
use crate::scope::{Meaning, Space};
use crate::tokens::Parsed;
use crate::tree::Type;
use base::name::Name;
use base::source::Position;
use preprocess::Kind;

messages! {
    pub(super) REDEFINED_TAG = error("redefinition of '{}'");
    WRONG_TAG_KIND = error("'{}' is defined as the wrong kind of tag");
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum TagKind {
    Struct,
    Union,
    Enum,
}

impl Parser<'_> {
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
}
