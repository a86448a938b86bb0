//! Checking the attributes that number a function's parameters. With the wrong numbers, calls would be
//! checked against the wrong argument, or not at all.

use super::attribute::{Attribute, AttributeNode, IGNORED, Positions};
use crate::Parser;
use crate::report::messages;
use crate::tree::{Format, Signature, Type, Types};
use base::diagnostic::{Kind, Message};

messages! {
    WRONG_PARAMETER = warning(Attributes, "the '{}' attribute names parameter {}, which is not {}");
    NO_PARAMETER = warning(Attributes, "the '{}' attribute names parameter {}, but the function has only {}");
    WRONG_RESULT = warning(Attributes, "the '{}' attribute needs a function that returns {}");
    NOT_VARIADIC = warning(Attributes, "the '{}' attribute needs a variadic function");
    NO_PROTOTYPE = error("with no arguments, the '{}' attribute needs a prototype");
}

/// What a type has to be: in words, and as a test.
type Requirement = (&'static str, fn(&Types, Type) -> bool);

const INTEGER: Requirement = ("an integer", Types::is_integer);
const POINTER: Requirement =
    ("a pointer", |types, ty| types.is_pointer(ty) || types.record(ty).is_some_and(|record| record.is_transparent));
const OBJECT: Requirement =
    ("a pointer to an object", |types, ty| types.pointee(ty).is_some_and(|object| !types.is_function(object)));
const WRITABLE: Requirement = ("a pointer to something writable", |types, ty| {
    OBJECT.1(types, ty) && !types.pointee(ty).is_some_and(Type::is_const)
});
const STRING: Requirement =
    ("a string", |types, ty| types.pointee(ty).is_some_and(|unit| types.is_integer(unit) && types.size(unit) == 1));

/// One attribute of one function.
#[derive(Clone, Copy)]
struct Claim {
    node: AttributeNode,
    signature: Signature,
    /// gcc refuses some mistakes, and only warns of others.
    is_strict: bool,
}

impl Claim {
    fn message(&self, message: Message) -> Message {
        if self.is_strict { Message { kind: Kind::Error, ..message } } else { message }
    }
}

impl Parser<'_> {
    /// Returns false after reporting that the attribute does not suit the function.
    #[inline]
    pub(super) fn check_function_attribute(&mut self, node: AttributeNode, signature: Signature) -> bool {
        let (lenient, strict) =
            (&Claim { node, signature, is_strict: false }, &Claim { node, signature, is_strict: true });
        match node.attribute {
            Attribute::Nonnull(Positions::ALL) => signature.has_prototype || self.deny(node, NO_PROTOTYPE),
            Attribute::Nonnull(positions) => self.check_parameters(lenient, positions, POINTER),
            Attribute::Allocation(positions) => {
                self.check_result(lenient, POINTER) && self.check_parameters(lenient, positions, INTEGER)
            }
            Attribute::FormatArgument(positions) => {
                self.check_parameters(strict, positions, STRING) && self.check_result(strict, STRING)
            }
            Attribute::Access { writes, pointer, size } => {
                self.check_parameter(strict, pointer, if writes { WRITABLE } else { OBJECT })
                    && size.is_none_or(|size| self.check_parameter(strict, size, INTEGER))
            }
            Attribute::Format(format) => !signature.has_prototype || self.check_format(strict, format),
            Attribute::Sentinel(_) => signature.is_variadic || self.deny(node, NOT_VARIADIC),
            _ => true,
        }
    }

    #[cold]
    fn deny(&mut self, node: AttributeNode, message: Message) -> bool {
        self.report(node.position, message, &[&node.name]);
        false
    }

    fn check_result(&mut self, claim: &Claim, (words, test): Requirement) -> bool {
        let is_right = test(self.types(), claim.signature.result);
        if !is_right {
            self.report(
                claim.node.position,
                claim.message(WRONG_RESULT),
                &[&claim.node.name, &words, &claim.signature.result],
            );
        }
        is_right
    }

    fn check_parameters(
        &mut self,
        claim: &Claim,
        Positions { mask, last }: Positions,
        requirement: Requirement,
    ) -> bool {
        let mut earlier = (1..last.min(u16::BITS as u16)).filter(|number| mask >> (number - 1) & 1 != 0);
        earlier.all(|number| self.check_parameter(claim, number, requirement))
            && self.check_parameter(claim, last, requirement)
    }

    fn check_parameter(&mut self, claim: &Claim, number: u16, (words, test): Requirement) -> bool {
        let (Claim { node, signature, .. }, number) = (claim, usize::from(number));
        match self.types().type_lists[signature.parameters].get(number - 1) {
            Some(&ty) if test(self.types(), ty) => return true,
            None if !signature.has_prototype || signature.is_variadic => return true,
            Some(&ty) => {
                self.report(node.position, claim.message(WRONG_PARAMETER), &[&node.name, &number, &words, &ty])
            }
            None => self.report(
                node.position,
                claim.message(NO_PARAMETER),
                &[&node.name, &number, &signature.parameters.len()],
            ),
        };
        false
    }

    fn check_format(&mut self, claim: &Claim, Format { template, first_value, .. }: Format) -> bool {
        let (Claim { node, signature, .. }, first_value) = (*claim, usize::from(first_value));
        if !(1..=signature.parameters.len()).contains(&template.into()) {
            return self.deny(node, IGNORED);
        } else if !self.check_parameter(claim, template.into(), STRING) {
            return false;
        }
        let is_right = first_value == 0 || signature.is_variadic && first_value == signature.parameters.len() + 1;
        if !is_right {
            self.report(node.position, claim.message(WRONG_PARAMETER), &[&node.name, &first_value, &"'...'"]);
        }
        is_right
    }
}
