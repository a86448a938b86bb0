//! `sizeof` and `_Alignof` (C23 6.5.4.4).

use crate::Parser;
use crate::keyword::Keyword;
use crate::report::messages;
use crate::tokens::Parsed;
use crate::tree::*;
use base::language::Standard;
use base::source::Position;
use preprocess::Kind;

messages! {
    INCOMPLETE = error("invalid application of '{}' to the incomplete type '{}'");
    SIZELESS = violation(PointerArith, "invalid application of '{}' to '{}'");
    BIT_FIELD = error("'{}' applied to a bit-field");
    ARRAY_PARAMETER = warning(SizeofArrayArgument, "'sizeof' on the array parameter '{}' gives the size of '{}'");
}

impl Parser<'_> {
    /// measured: "(" type-name ")" | unary-expression
    fn measured(
        &mut self,
        operator: &str,
        is_evaluated: fn(&Types, Type) -> bool,
    ) -> Parsed<(Type, Option<ExpressionId>)> {
        let operand = if self.at_parenthesized_type() {
            let (position, preludes) = (self.advance(), self.stacks.preludes.len());
            let name = self.unevaluated_if(self.scopes.is_file(), Self::literal_type_name)?;
            self.expect(Kind::RightParenthesis)?;
            if !self.at(Kind::LeftBrace) {
                return Ok((name.ty, None));
            }
            self.type_operand(|parser| parser.compound_literal(name, preludes, position), is_evaluated)?
        } else {
            self.type_operand(Self::operand, is_evaluated)?
        };
        if self.is_bit_field(operand) {
            self.report(self.node(operand).position, BIT_FIELD, &[&operator]);
        }
        Ok((self.node(operand).ty, Some(operand)))
    }

    /// "sizeof" measured
    pub(super) fn sizeof_expression(&mut self) -> Parsed<ExpressionId> {
        let (position, preludes) = (self.advance(), self.stacks.preludes.len());
        let records = self.types().records.len();
        let (ty, operand) = self.measured("sizeof", Types::has_variable_size)?;
        if !self.is_measurable("sizeof", ty, position) {
            return Ok(self.error_node(position));
        }
        let size = self.size_of(ty, position);
        if self.types().has_variable_size(ty) {
            let evaluation = operand.map(|operand| self.decayed(operand));
            let size = self.sequence(evaluation, size);
            return Ok(self.after_preludes(preludes, size));
        }
        if let Some(ExpressionKind::Local(local)) = operand.map(|operand| self.node(operand).kind)
            && let Local { is_array_parameter: true, name, .. } = self.unit.bodies.locals[local]
        {
            self.report(position, ARRAY_PARAMETER, &[&name, &ty]);
        }
        self.unit.bodies.expressions[size].origin = operand;
        self.flagged(size, if self.has_folded_size(ty) { Flags::SIZE.and(Flags::LOOSE) } else { Flags::SIZE });
        Ok(self.after_lasting_preludes(preludes, records, size))
    }

    /// A constant answer needs none of the preludes from `first` on. But a struct that was given a tag in the
    /// operand, after the first `records`, outlives it, and needs the lengths in its members' types.
    #[inline]
    fn after_lasting_preludes(&mut self, first: usize, records: usize, answer: ExpressionId) -> ExpressionId {
        let has_tag =
            || self.types().records.iter().skip(records).any(|record| record.tag.is_some() && record.fields.is_some());
        if self.stacks.preludes.len() > first && self.function.symbol.is_some() && has_tag() {
            return self.after_preludes(first, answer);
        }
        self.stacks.preludes.truncate(first);
        answer
    }

    /// GNU C gives `void` and functions a size and an alignment of 1.
    fn is_measurable(&mut self, operator: &str, ty: Type, position: Position) -> bool {
        let is_sizeless = self.types().is_void(ty) || self.types().is_function(ty);
        if !self.types().is_complete(ty) {
            self.report(position, if is_sizeless { SIZELESS } else { INCOMPLETE }, &[&operator, &ty]);
        }
        !ty.is_error() && (is_sizeless || self.types().is_complete(ty))
    }

    pub(crate) fn size_of(&mut self, ty: Type, position: Position) -> ExpressionId {
        match self.types().kind(ty) {
            TypeKind::Array { element, length } if self.types().has_variable_size(ty) => {
                let count = match length {
                    Length::Variable(local) => self.local_node(local, position),
                    _ => self.size_constant(self.types().known_length(ty).unwrap_or(0), position),
                };
                let size = self.size_of(element, position);
                self.binary(BinaryOperator::Multiply, count, size, position)
            }
            TypeKind::Record(id) if let Some(size) = self.types().records[id].variable_size => {
                self.local_node(size, position)
            }
            _ => self.size_constant(self.types().size(ty), position),
        }
    }

    /// "_Alignof" measured
    pub(super) fn alignof_expression(&mut self) -> Parsed<ExpressionId> {
        let is_standard = self.at_keyword(Keyword::Alignof);
        let (position, preludes) = (self.advance(), self.stacks.preludes.len());
        let records = self.types().records.len();
        let (ty, operand) = self.measured("_Alignof", |_, _| false)?;
        if is_standard && operand.is_some() {
            self.extension(position, "'_Alignof' of an expression");
        } else if is_standard {
            self.since(Standard::C11, position, "'_Alignof'");
        }
        let align = match operand.map(|operand| self.node(operand).kind) {
            Some(ExpressionKind::Local(local)) => self.unit.bodies.locals[local].align,
            Some(ExpressionKind::Symbol(symbol)) => self.unit.symbols[symbol].align.max(self.types().align(ty)),
            Some(ExpressionKind::Member { field, .. }) => self.types().fields[field].align,
            _ if !is_standard || operand.is_some() => {
                self.checked_alignment_of(ty, position).max(self.types().preferred_align(ty))
            }
            _ => self.checked_alignment_of(ty, position),
        };
        let align = self.size_constant(align.into(), position);
        Ok(self.after_lasting_preludes(preludes, records, align))
    }

    pub(crate) fn checked_alignment_of(&mut self, ty: Type, position: Position) -> u32 {
        self.is_measurable("_Alignof", ty, position);
        self.types().align(ty)
    }
}
