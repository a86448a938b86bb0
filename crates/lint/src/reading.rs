//! Questions about the tree. It records what a program means, while warnings are about what was
//! written, so many of these see through the parser's work.

use crate::check::Check;
use base::name::Name;
use base::source::Position;
use syntax::tree::ExpressionKind::*;
use syntax::tree::{Expression, ExpressionId, Flags, Symbol, UnaryOperator};

/// How far down a question about an expression looks. It bounds the work for each node.
pub const HORIZON: u32 = 8;

/// A conversion with one of these flags stands for something that the program wrote.
const AS_WRITTEN: Flags = Flags::CAST.and(Flags::SIZE).and(Flags::PARENTHESIZED).and(Flags::SYNTHETIC);

impl<'a> Check<'a> {
    #[inline]
    pub fn node(&self, expression: ExpressionId) -> &'a Expression {
        &self.bodies.expressions[expression]
    }

    /// What the parser converted to make this node, if the program did not ask it to.
    #[inline]
    pub fn unconverted(&self, node: &Expression) -> Option<ExpressionId> {
        match node.kind {
            _ if node.flags.has(AS_WRITTEN) => None,
            Convert(operand) => Some(operand),
            _ => node.origin,
        }
    }

    /// The operand without its implicit conversions.
    #[inline]
    pub fn written(&self, mut expression: ExpressionId) -> ExpressionId {
        while let Some(operand) = self.unconverted(self.node(expression)) {
            expression = operand;
        }
        expression
    }

    /// The operand without any conversions, even casts.
    pub fn uncast(&self, mut expression: ExpressionId) -> ExpressionId {
        while let Convert(operand) = self.node(expression).kind {
            expression = operand;
        }
        expression
    }

    /// The source text from a token on.
    pub fn text_at(&self, position: Position) -> &'a [u8] {
        let sources = &self.context.sources;
        sources.text().get(sources.spelling(position).0 as usize..).unwrap_or_default()
    }

    /// Whether the program has this operator here. The parser spells out builtins with operators of its own.
    pub fn is_spelt(&self, node: &Expression, operator: &str) -> bool {
        self.text_at(node.position).starts_with(operator.as_bytes())
    }

    /// Whether evaluating it may do more than give a value.
    pub fn has_effects(&mut self, expression: ExpressionId) -> bool {
        let mut waiting = std::mem::take(&mut self.memory.operands);
        waiting.clear();
        waiting.push(expression);
        while let Some(node) = waiting.last().map(|&last| self.node(last)).filter(|node| !self.acts(node)) {
            waiting.pop();
            self.bodies.for_each_operand(node, |operand| waiting.push(operand));
        }
        self.memory.operands = waiting;
        !self.memory.operands.is_empty()
    }

    /// Whether the node has an effect of its own, apart from its operands'.
    pub fn acts(&self, node: &Expression) -> bool {
        let is_pure = |function: &Symbol| function.attributes.reads_nothing || function.attributes.writes_nothing;
        match node.kind {
            Assign { .. } | Update { .. } | Builtin { .. } | Block { .. } | Error => true,
            Call { callee, .. } => !self.called(callee).is_some_and(is_pure),
            _ => node.ty.is_volatile() || node.ty.is_atomic(),
        }
    }

    #[inline]
    pub fn called(&self, callee: ExpressionId) -> Option<&'a Symbol> {
        self.unit.called_symbol(callee).map(|symbol| &self.unit.symbols[symbol])
    }

    /// The name of the variable, function or member that the node is.
    pub fn name_of(&self, node: &Expression) -> Option<Name> {
        match node.kind {
            Local(local) => self.bodies.locals[local].name,
            Symbol(symbol) => self.unit.symbols[symbol].name,
            Member { field, .. } => self.types.fields[field].name,
            _ => None,
        }
    }

    /// The array that decayed to make this pointer.
    #[inline]
    pub fn decayed_array(&self, pointer: ExpressionId) -> Option<ExpressionId> {
        let pointer = self.node(pointer);
        let AddressOf(array) = pointer.kind else { return None };
        (self.types.is_array(self.node(array).ty) && !self.is_spelt(pointer, "&")).then_some(array)
    }

    /// The array and the index of `array[index]`.
    #[inline]
    pub fn subscript(&self, node: &Expression) -> Option<(ExpressionId, ExpressionId)> {
        let (Dereference(address), true) = (node.kind, node.flags.has(Flags::SUBSCRIPT)) else { return None };
        let PointerOffset { pointer, index, .. } = self.node(address).kind else { return None };
        Some((self.decayed_array(pointer)?, index))
    }

    /// The object of which `part` is a member or an element, at any depth.
    pub fn whole_object(&self, part: ExpressionId) -> &'a Expression {
        let mut node = self.node(part);
        loop {
            node = match (node.kind, self.subscript(node)) {
                (Member { record: whole, .. } | ComplexPart { operand: whole, .. }, _) | (_, Some((whole, _))) => {
                    self.node(whole)
                }
                _ => return node,
            };
        }
    }

    /// Whether two expressions plainly name the same object or value.
    pub fn are_same(&self, first: ExpressionId, second: ExpressionId) -> bool {
        self.are_same_within(first, second, HORIZON)
    }

    fn are_same_within(&self, first: ExpressionId, second: ExpressionId, depth: u32) -> bool {
        let same = |first, second| depth > 0 && self.are_same_within(first, second, depth - 1);
        let (first, second) = (self.node(first), self.node(second));
        match (first.kind, second.kind) {
            (Local(ours), Local(theirs)) => ours == theirs,
            (Symbol(ours), Symbol(theirs)) => ours == theirs,
            (Integer(ours), Integer(theirs)) => ours == theirs,
            (Member { record, field }, Member { record: other, field: theirs }) => {
                field == theirs && same(record, other)
            }
            (Dereference(ours), Dereference(theirs))
            | (AddressOf(ours), AddressOf(theirs))
            | (Convert(ours), Convert(theirs)) => first.ty == second.ty && same(ours, theirs),
            (
                PointerOffset { pointer, index, subtract: false },
                PointerOffset { pointer: other, index: theirs, subtract: false },
            ) => same(pointer, other) && same(index, theirs),
            _ => false,
        }
    }

    /// Whether it is a `_Bool`, or the result of an operator that gives only 0 and 1.
    pub fn is_boolean(&self, node: &Expression) -> bool {
        match node.kind {
            Compare(..) => !self.types.is_vector(node.ty),
            And(..) | Or(..) | Unary(UnaryOperator::Not, _) => true,
            _ => self.types.is_bool(node.ty),
        }
    }
}
