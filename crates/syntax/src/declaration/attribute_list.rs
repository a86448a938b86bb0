//! Asking what a list of attributes holds, and finding the lists of things declared earlier.

use super::attribute::{Attribute, AttributeNode};
use super::attribute_table::without_underscores;
use super::specifier::Specifiers;
use crate::Parser;
use crate::report::{UNSUPPORTED, messages};
use crate::tokens::Parsed;
use crate::tree::{AttributeList, Deprecation, ExpressionId, ExpressionKind, Type};
use base::source::Position;
use preprocess::Kind;

messages! {
    REDUCED_ALIGNMENT = error("'_Alignas' cannot reduce the alignment of '{}'");
}

impl Parser<'_> {
    /// The first attribute of a list, where it was written, and the rest of the list.
    #[inline]
    pub(super) fn split_attributes(&self, list: AttributeList) -> Option<(Attribute, Position, AttributeList)> {
        list.map(|id| self.file.attributes[id]).map(|node| (node.attribute, node.position, node.next))
    }

    #[inline]
    pub(super) fn each_attribute(&self, mut list: AttributeList) -> impl Iterator<Item = (Attribute, Position)> {
        std::iter::from_fn(move || {
            let (attribute, position, rest) = self.split_attributes(list)?;
            list = rest;
            Some((attribute, position))
        })
    }

    #[inline]
    pub(crate) fn has_attribute(&self, list: AttributeList, wanted: Attribute) -> bool {
        self.each_attribute(list).any(|(attribute, _)| attribute == wanted)
    }

    #[inline]
    pub(crate) fn deprecation(&self, list: AttributeList) -> Option<Deprecation> {
        self.each_attribute(list).find_map(|(attribute, _)| match attribute {
            Attribute::Deprecated(deprecation) => Some(deprecation),
            _ => None,
        })
    }

    #[inline]
    pub(super) fn attribute_alignment(&self, list: AttributeList) -> Option<u32> {
        let requests = self.each_attribute(list).map(|(attribute, _)| match attribute {
            Attribute::Aligned(align) => Some(align),
            _ => None,
        });
        requests.max().flatten()
    }

    /// The alignment that `_Alignas` and `aligned` ask for, for an object or a member of type `ty`.
    #[inline]
    pub(super) fn requested_alignment(
        &mut self,
        ty: Type,
        specifiers: &Specifiers,
        list: AttributeList,
        position: Position,
    ) -> Option<u32> {
        let specified = specifiers.align.filter(|&align| align != 0);
        if let Some(align) = specified {
            self.check_specified_alignment(ty, align, position);
        }
        specified.max(self.attribute_alignment(list))
    }

    #[cold]
    pub(super) fn check_specified_alignment(&mut self, ty: Type, align: u32, position: Position) {
        if align < self.types().align(ty) {
            self.report(position, REDUCED_ALIGNMENT, &[&ty]);
        } else if !self.types().is_complete(ty) {
            self.file.early_alignments.push((ty, align, position));
        }
    }

    pub(super) fn attribute_nodes(&self, list: AttributeList) -> impl Iterator<Item = AttributeNode> {
        let node = |list: AttributeList| list.map(|id| self.file.attributes[id]);
        std::iter::successors(node(list), move |previous| node(previous.next))
    }

    /// `list`, and copies of those in `more` that are `wanted` and that it lacks.
    pub(super) fn joined_attributes(
        &mut self,
        mut list: AttributeList,
        mut more: AttributeList,
        wanted: fn(Attribute) -> bool,
    ) -> AttributeList {
        while let Some(node) = more.map(|id| self.file.attributes[id]) {
            let is_same = |known: AttributeNode| (known.name, known.attribute) == (node.name, node.attribute);
            if wanted(node.attribute) && !self.attribute_nodes(list).any(is_same) {
                list = Some(self.file.attributes.push(AttributeNode { next: list, is_standard: false, ..node }));
            }
            more = node.next;
        }
        list
    }

    /// Those of its typedef names and of its tag.
    fn attributes_of_type(&mut self, mut list: AttributeList, mut ty: Type) -> AttributeList {
        while let Some((attributes, meaning)) = self.types().typedef(ty).map(|name| (name.attributes, name.meaning)) {
            (list, ty) = (self.joined_attributes(list, attributes, |_| true), meaning);
        }
        let tagged = self.file.tag_attributes.get(&self.types().plain(ty)).copied();
        self.joined_attributes(list, tagged, |_| true)
    }

    /// Those of the thing that an expression names or points to, and of its type.
    pub(super) fn attributes_of(&mut self, expression: ExpressionId) -> AttributeList {
        let node = *self.node(expression);
        let own = match node.kind {
            ExpressionKind::Symbol(symbol) => self.unit.symbols[symbol].history.attributes,
            ExpressionKind::Local(local) => self.unit.bodies.locals[local].attributes,
            ExpressionKind::Member { field, .. } => self.types().fields[field].attributes,
            ExpressionKind::AddressOf(object) => return self.attributes_of(object),
            ExpressionKind::Dereference(pointer) if let ExpressionKind::AddressOf(object) = self.node(pointer).kind => {
                return self.attributes_of(object);
            }
            _ => None,
        };
        self.attributes_of_type(own, node.ty)
    }

    /// The arguments of `__builtin_has_attribute`: (type-name | assignment-expression) "," attribute
    pub(crate) fn attribute_question(&mut self) -> Parsed<bool> {
        let list = if self.at_type_name() {
            self.type_name().map(|ty| self.attributes_of_type(None, ty))?
        } else {
            self.alternative(false).map(|subject| self.attributes_of(subject))?
        };
        self.expect(Kind::Comma)?;
        let (position, has_arguments) = (self.position(), self.peek().kind == Kind::LeftParenthesis);
        let name = self.word()?;
        let wanted = if has_arguments { self.gnu_attribute(name, position)? } else { None };
        if wanted == Some(Attribute::Hint) {
            self.report(position, UNSUPPORTED, &[&"asking about the arguments of this attribute is"]);
        }
        let spelling = |name| without_underscores(self.bytes(name));
        let mut found = self.attribute_nodes(list).filter(|node| spelling(node.name) == spelling(name));
        Ok(found.any(|node| wanted.is_none_or(|wanted| node.attribute.includes(wanted))))
    }
}
