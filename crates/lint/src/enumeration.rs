//! Values of one enumeration used as those of another.
//!
//! An enumerator has type `int`, and the tree holds only its value. Its enumeration is found again from
//! the name that the source has at its place.

use crate::check::Check;
use base::diagnostic::Warning;
use base::name::Name;
use base::{HashMap, Id, messages};
use syntax::tree::{EnumId, Expression, ExpressionId, ExpressionKind, Flags, Type, TypeKind};

messages! {
    COMPARED = warning(EnumCompare, "comparison between 'enum {}' and 'enum {}'");
    CONVERTED = warning(EnumConversion, "implicit conversion from 'enum {}' to 'enum {}'");
}

/// Tables about the unit's enumerations, filled when they are first needed.
#[derive(Default)]
pub struct Index {
    /// `None` for a name that several scopes use.
    owners: HashMap<Name, Option<EnumId>>,
    /// How many enumerations `owners` covers.
    covered: usize,
    sorted_values: HashMap<EnumId, Vec<i128>>,
}

impl Check<'_> {
    pub fn compared_enumerations(&mut self, node: &Expression, operands: [ExpressionId; 2]) {
        let [left, right] = operands.map(|operand| self.written(operand));
        if self.wants(Warning::EnumCompare)
            && [left, right].iter().any(|&operand| self.enumeration(self.node(operand).ty).is_some())
            && let Some((ours, theirs)) = self.source_enumeration(left).zip(self.source_enumeration(right))
            && ours != theirs
        {
            self.report(node.position, COMPARED, &[&self.show_tag(ours), &self.show_tag(theirs)]);
        }
    }

    #[inline]
    pub fn converted_enumeration(&mut self, operand: ExpressionId, to: Type) {
        if let Some(to) = self.enumeration(to).filter(|_| self.wants(Warning::EnumConversion))
            && let Some(from) = self.source_enumeration(operand).filter(|&from| from != to)
        {
            self.report(self.node(operand).position, CONVERTED, &[&self.show_tag(from), &self.show_tag(to)]);
        }
    }

    #[inline]
    pub fn enumeration(&self, ty: Type) -> Option<EnumId> {
        if let TypeKind::Enum(enumeration) = self.types.kind(ty) { Some(enumeration) } else { None }
    }

    pub fn has_enumerator(&mut self, enumeration: EnumId, value: i128) -> bool {
        let values = self.memory.enumerations.sorted_values.entry(enumeration).or_insert_with(|| {
            let enumerators = &self.types.enumerators[self.types.enums[enumeration].enumerators];
            let mut values: Vec<i128> = enumerators.iter().map(|enumerator| enumerator.value).collect();
            values.sort_unstable();
            values
        });
        values.binary_search(&value).is_ok()
    }

    fn show_tag(&self, enumeration: EnumId) -> String {
        self.show_name(self.types.enums[enumeration].tag).into_owned()
    }

    /// The enumeration that is an operand's type, or that declares the enumerator which it is.
    fn source_enumeration(&mut self, operand: ExpressionId) -> Option<EnumId> {
        let node = self.node(operand);
        if node.flags.has(Flags::SYNTHETIC) {
            return None;
        }
        self.enumeration(node.ty).or_else(|| {
            let ExpressionKind::Integer(_) = node.kind else { return None };
            let text = self.text_at(node.position);
            let length = text.iter().position(|&byte| !byte.is_ascii_alphanumeric() && byte != b'_')?;
            let owner = self.owner(self.context.names.get(&text[..length])?)?;
            self.has_enumerator(owner, self.unit.integer(operand)?).then_some(owner)
        })
    }

    fn owner(&mut self, enumerator: Name) -> Option<EnumId> {
        let Index { owners, covered, .. } = &mut self.memory.enumerations;
        for id in (std::mem::replace(covered, self.types.enums.len())..self.types.enums.len()).map(EnumId::new) {
            for enumerator in &self.types.enumerators[self.types.enums[id].enumerators] {
                owners.entry(enumerator.name).and_modify(|owner| *owner = None).or_insert(Some(id));
            }
        }
        *owners.get(&enumerator)?
    }
}
