//! Making and reading nodes, with no checks.

use crate::Parser;
use crate::constant::Reading;
use crate::tree::*;
use base::source::Position;

impl Parser<'_> {
    #[inline(always)]
    pub(crate) fn node(&self, expression: ExpressionId) -> &Expression {
        &self.unit.bodies.expressions[expression]
    }

    /// The type of its value, which has no qualifiers.
    #[inline(always)]
    pub(crate) fn type_of(&self, expression: ExpressionId) -> Type {
        self.node(expression).ty.unqualified()
    }

    #[inline(always)]
    pub(crate) fn add(&mut self, kind: ExpressionKind, ty: Type, position: Position) -> ExpressionId {
        self.add_flagged(kind, ty, position, Flags::NONE)
    }

    #[inline(always)]
    pub(crate) fn add_flagged(
        &mut self,
        kind: ExpressionKind,
        ty: Type,
        position: Position,
        flags: Flags,
    ) -> ExpressionId {
        self.unit.bodies.expressions.push(Expression { kind, ty, position, flags, origin: None })
    }

    #[inline]
    pub(crate) fn flagged(&mut self, expression: ExpressionId, flags: Flags) -> ExpressionId {
        let node = &mut self.unit.bodies.expressions[expression];
        node.flags = node.flags.and(flags);
        expression
    }

    #[cold]
    pub(crate) fn error_node(&mut self, position: Position) -> ExpressionId {
        self.add_flagged(ExpressionKind::Error, Type::ERROR, position, Flags::LVALUE)
    }

    /// A constant of any real or pointer type.
    #[inline(always)]
    pub(crate) fn number(&mut self, bits: u128, ty: Type, position: Position) -> ExpressionId {
        let kind = match self.types().shape(ty) {
            Shape::Integer { size: ..=8, .. } => ExpressionKind::Integer(bits as u64),
            _ => ExpressionKind::WideConstant(self.unit.bodies.wide_constants.push(bits)),
        };
        self.add(kind, ty, position)
    }

    /// For a constant of type `ty` that an operator gives. An integer constant expression may hold a floating constant
    /// only as the immediate operand of a cast.
    #[inline]
    pub(super) fn looseness_of(&self, ty: Type) -> Flags {
        if self.types().is_float(ty) { Flags::LOOSE } else { Flags::NONE }
    }

    /// A constant computed from others, which is as loose as the loosest of them.
    #[inline]
    pub(crate) fn folded(
        &mut self,
        bits: u128,
        ty: Type,
        position: Position,
        operands: [ExpressionId; 2],
    ) -> ExpressionId {
        let inherited = |operand| {
            let flags = self.node(operand).flags.only(Flags::INHERITED);
            if self.types().is_integer(self.type_of(operand)) { flags } else { flags.and(Flags::LOOSE) }
        };
        let flags = inherited(operands[0]).and(inherited(operands[1]));
        let constant = self.number(bits, ty, position);
        self.flagged(constant, flags)
    }

    #[inline]
    pub(crate) fn int(&mut self, value: i32, position: Position) -> ExpressionId {
        self.add(ExpressionKind::Integer(value as u64), Type::INT, position)
    }

    pub(crate) fn size_constant(&mut self, size: u64, position: Position) -> ExpressionId {
        self.add(ExpressionKind::Integer(size), self.types().size_type(), position)
    }

    #[inline]
    pub(crate) fn local_node(&mut self, local: LocalId, position: Position) -> ExpressionId {
        self.add_flagged(ExpressionKind::Local(local), self.unit.bodies.locals[local].ty, position, Flags::LVALUE)
    }

    #[inline]
    pub(crate) fn symbol_node(&mut self, id: SymbolId, position: Position) -> ExpressionId {
        self.mention(id);
        let symbol = &self.unit.symbols[id];
        let flags = if symbol.history.is_constexpr { Flags::LVALUE.and(Flags::CONSTEXPR) } else { Flags::LVALUE };
        self.add_flagged(ExpressionKind::Symbol(id), symbol.ty, position, flags)
    }

    #[inline]
    pub(crate) fn mention(&mut self, id: SymbolId) {
        let symbol = &mut self.unit.symbols[id];
        symbol.mentions += 1;
        if symbol.history.is_deferred {
            self.file.wanted.push(id);
        }
        if symbol.mentions == 1 || symbol.history.is_only_measured {
            symbol.history.is_only_measured = false;
            self.recognize_function(id);
        }
    }

    /// `bytes` includes the terminator.
    pub(crate) fn add_string(&mut self, bytes: &[u8]) -> StringId {
        self.unit.strings.push(self.unit.bytes.add(bytes.iter().copied()))
    }

    pub(crate) fn string_node(
        &mut self,
        string: StringId,
        element: Type,
        length: u64,
        position: Position,
    ) -> ExpressionId {
        let ty = self.unit.types.array_of(element, Length::Known(length));
        self.add_flagged(ExpressionKind::String(string), ty, position, Flags::LVALUE)
    }

    /// The literal that an expression is, or points to the start of.
    pub(crate) fn string_of(&self, expression: ExpressionId) -> Option<StringId> {
        match self.node(expression).kind {
            ExpressionKind::String(string) => Some(string),
            ExpressionKind::AddressOf(operand) => self.string_of(operand),
            _ => None,
        }
    }

    #[inline]
    pub(crate) fn is_bit_field(&self, expression: ExpressionId) -> bool {
        matches!(self.node(expression).kind, ExpressionKind::Member { field, .. } if self.types().fields[field].bits.is_some())
    }

    /// The first node of an expression that passes a test. Statements inside it are not searched.
    pub(crate) fn find_node(&self, root: ExpressionId, test: impl Fn(&Expression) -> bool) -> Option<ExpressionId> {
        let mut waiting = vec![root];
        while let Some(next) = waiting.pop() {
            if test(self.node(next)) {
                return Some(next);
            }
            self.unit.bodies.for_each_operand(self.node(next), |operand| waiting.push(operand));
        }
        None
    }

    /// A hidden local.
    pub(crate) fn temporary(&mut self, ty: Type, position: Position) -> LocalId {
        self.unit.bodies.locals.push(Local::new(None, position, ty, self.types().align(ty)))
    }

    /// `value` has the local's type.
    pub(crate) fn set_temporary(&mut self, local: LocalId, value: ExpressionId) -> ExpressionId {
        let position = self.node(value).position;
        let target = self.local_node(local, position);
        self.add_flagged(ExpressionKind::Assign { target, value }, self.type_of(target), position, Flags::SYNTHETIC)
    }

    /// Readies a value to be used more than once: what to evaluate first, and what then stands for it.
    pub(crate) fn saved(&mut self, value: ExpressionId) -> (Option<ExpressionId>, ExpressionId) {
        if self.unit.evaluate(value, Reading::Literals).is_some() {
            return (None, value);
        }
        let position = self.node(value).position;
        let local = self.temporary(self.type_of(value), position);
        (Some(self.set_temporary(local, value)), self.local_node(local, position))
    }
}
