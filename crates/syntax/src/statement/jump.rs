//! Labels, and the statements that jump (C23 6.8.2, 6.8.7).
//!
//! No jump may enter a statement expression, or the scope of a variably modified type. Each of those
//! raises a barrier, which notes the numbers of the jumps made while it stands. A jump is valid if it was
//! made behind the innermost barrier around its label.

use crate::Parser;
use crate::declaration::{Attribute, AttributeList};
use crate::expression::Purpose;
use crate::keyword::Keyword;
use crate::report::messages;
use crate::scope::{Meaning, Space};
use crate::tokens::Parsed;
use crate::tree::*;
use base::diagnostic::{self, Message};
use base::language::Standard;
use base::name::Name;
use base::source::Position;
use base::{HashMap, Id, IdVec, define_id};
use preprocess::Kind;
use std::ops::Range;

messages! {
    INTO_VARIABLE_SCOPE = error("jump into the scope of an identifier with a variably modified type");
    INTO_FOLDED_SCOPE = violation(Pedantic, "jump into the scope of an array size that is not an integer constant expression");
    INTO_EXPRESSION = error("jump into a statement expression");
    DUPLICATE_LABEL = error("duplicate label '{}'");
    UNDEFINED_LABEL = error("label '{}' is used but not defined");
    LABEL_OUTSIDE_FUNCTION = error("label '{}' is referred to outside a function");
    OUTER_LABEL = error("label '{}' belongs to an enclosing function, so an 'asm goto' cannot reach it");
    STRAY_BREAK = error("'break' is not within a loop or a switch");
    STRAY_CONTINUE = error("'continue' is not within a loop");
    NOT_POINTER = error("a computed goto needs a pointer, not '{}'");
    MISSING_VALUE = violation(ReturnMismatch, "'return' with no value, in a function returning '{}'");
    UNWANTED_VALUE = violation(ReturnMismatch, "'return' with a value, in a function returning 'void'");
    NO_RETURN = warning(Unnamed, "a function declared 'noreturn' has a 'return' statement");
}

define_id! {
    pub(super) struct BarrierId;
}

struct Barrier {
    outer: Option<BarrierId>,
    jumps: Range<usize>,
    complaint: Message,
}

#[derive(Clone, Copy, Default)]
struct Placement {
    is_defined: bool,
    barrier: Option<BarrierId>,
}

#[derive(Default)]
pub(super) struct Jumps {
    pub barrier: Option<BarrierId>,
    barriers: IdVec<BarrierId, Barrier>,
    named: HashMap<Name, LabelId>,
    /// For each label from the function's first on.
    placements: Vec<Placement>,
    first_label: usize,
    gotos: Vec<(LabelId, Position)>,
}

impl Jumps {
    pub(super) fn reset(&mut self, first_label: usize) {
        (self.barrier, self.first_label) = (None, first_label);
        self.barriers.clear();
        self.placements.clear();
        self.gotos.clear();
        if !self.named.is_empty() {
            self.named = HashMap::default();
        }
    }

    /// A nested function has checked its own labels.
    pub(super) fn pass_over_labels(&mut self, end: usize) {
        self.placements.resize(end - self.first_label, Placement { is_defined: true, barrier: None });
    }

    fn raise_barrier(&mut self, complaint: Message) {
        self.barrier =
            Some(self.barriers.push(Barrier { outer: self.barrier, jumps: self.gotos.len()..usize::MAX, complaint }));
    }

    #[inline]
    pub(super) fn lower_barriers_to(&mut self, outer: Option<BarrierId>) {
        while let Some(barrier) = self.barrier.filter(|_| self.barrier != outer) {
            self.barriers[barrier].jumps.end = self.gotos.len();
            self.barrier = self.barriers[barrier].outer;
        }
    }

    /// What to say of a jump to here from a place whose innermost barrier is `start`, which still stands.
    pub(super) fn complaint_from(&self, start: Option<BarrierId>) -> Option<Message> {
        self.complaint(self.barrier, |barrier| Some(barrier) != start)
    }

    /// What to say of a jump that crosses some of the barriers from `innermost` outward. An error outweighs pedantry.
    fn complaint(&self, innermost: Option<BarrierId>, is_crossed: impl Fn(BarrierId) -> bool) -> Option<Message> {
        let crossed = std::iter::successors(innermost, |&id| self.barriers[id].outer).take_while(|&id| is_crossed(id));
        let mut complaints = crossed.map(|id| self.barriers[id].complaint).peekable();
        let first = complaints.peek().copied();
        complaints.find(|complaint| matches!(complaint.kind, diagnostic::Kind::Error)).or(first)
    }

    fn placement(&mut self, label: LabelId) -> &mut Placement {
        &mut self.placements[label.index() - self.first_label]
    }
}

impl Parser<'_> {
    /// Raises a barrier if an identifier of type `ty`, whose scope begins here, calls for one.
    #[inline]
    pub(crate) fn forbid_jumps_past(&mut self, ty: Type) {
        if self.types().is_variably_modified(ty) {
            self.function.jumps.raise_barrier(INTO_VARIABLE_SCOPE);
        } else if self.is_derived_from_folded(ty) {
            self.function.jumps.raise_barrier(INTO_FOLDED_SCOPE);
        }
    }

    pub(super) fn forbid_entering_expression(&mut self) {
        self.function.jumps.raise_barrier(INTO_EXPRESSION);
    }

    pub(super) fn new_label(&mut self, name: Option<Name>, position: Position) -> LabelId {
        self.function.jumps.placements.push(Placement::default());
        self.unit.bodies.labels.push(Label {
            name,
            position,
            function: self.function.symbol,
            is_captured: false,
            guard: None,
            address_taken: false,
            is_jumped_to: false,
            may_be_unused: false,
        })
    }

    fn label_named(&mut self, name: Name, position: Position) -> LabelId {
        if let Some(Meaning::Label(label)) = self.scopes.find(Space::Label, name)
            && self.outer_label(name).is_none()
        {
            return label;
        }
        self.function.jumps.named.get(&name).copied().unwrap_or_else(|| {
            let label = self.new_label(Some(name), position);
            self.function.jumps.named.insert(name, label);
            label
        })
    }

    /// A label that an enclosing function has declared with `__label__`.
    fn outer_label(&self, name: Name) -> Option<LabelId> {
        let Some(Meaning::Label(label)) = self.scopes.find(Space::Label, name) else { return None };
        (self.unit.bodies.labels[label].function != self.function.symbol).then_some(label)
    }

    /// The label that an `asm goto` names, or a `goto` that stays in its function.
    fn own_label(&mut self, name: Name, position: Position) -> LabelId {
        if self.outer_label(name).is_some() {
            self.report(position, OUTER_LABEL, &[&name]);
        }
        self.label_named(name, position)
    }

    fn goto_target(&mut self) -> Parsed<LabelId> {
        let Some(id) = self.at_identifier().and_then(|name| self.outer_label(name)) else { return self.jump_target() };
        self.advance();
        let label = &mut self.unit.bodies.labels[id];
        (label.is_jumped_to, label.is_captured) = (true, true);
        Ok(id)
    }

    /// label-declaration: "__label__" identifier ("," identifier)* ";"
    pub(super) fn label_declaration(&mut self) -> Parsed<()> {
        let position = self.advance();
        self.extension(position, "label declarations");
        loop {
            let (name, position) = self.identifier()?;
            if let Some(earlier) = self.scopes.find_here(Space::Label, name) {
                self.report_clash(position, DUPLICATE_LABEL, name, earlier.position);
            }
            let label = self.new_label(Some(name), position);
            self.scopes.bind(name, Meaning::Label(label), position);
            if !self.eat(Kind::Comma) {
                return self.expect(Kind::Semicolon).map(drop);
            }
        }
    }

    /// label: identifier ":" | "case" constant-expression ":" | "default" ":"
    ///
    /// Returns whether there was one.
    #[inline]
    pub(super) fn label(&mut self, attributes: AttributeList) -> Parsed<bool> {
        let keyword = self.keyword;
        match keyword {
            Some(Keyword::Case | Keyword::Default) => self.switch_label()?,
            None if self.at(Kind::Identifier) && self.peek().kind == Kind::Colon => self.named_label(attributes)?,
            _ => return Ok(false),
        }
        Ok(true)
    }

    #[inline(never)]
    fn named_label(&mut self, mut attributes: AttributeList) -> Parsed<()> {
        let (name, position) = self.identifier()?;
        self.advance();
        if self.at_keyword(Keyword::Attribute) {
            attributes = self.attributes(attributes)?;
        }
        let label = self.label_named(name, position);
        if self.function.jumps.placement(label).is_defined {
            self.report_clash(position, DUPLICATE_LABEL, name, self.unit.bodies.labels[label].position);
        }
        self.unit.bodies.labels[label].may_be_unused = self.has_attribute(attributes, Attribute::Unused);
        self.place_label(label, position);
        if self.has_attribute(attributes, Attribute::Fallthrough) {
            let mark = self.spelt_statement(StatementKind::Empty, position, Spelling::Fallthrough);
            self.stacks.statements.push(mark);
        }
        Ok(())
    }

    pub(super) fn place_label(&mut self, label: LabelId, position: Position) {
        *self.function.jumps.placement(label) = Placement { is_defined: true, barrier: self.function.jumps.barrier };
        let place = &mut self.unit.bodies.labels[label];
        (place.position, place.guard) = (position, self.function.guard);
        self.push_statement(StatementKind::Label(label), position);
    }

    /// The identifier after `goto`, or in the label list of an `asm goto`.
    pub(super) fn jump_target(&mut self) -> Parsed<LabelId> {
        let (name, position) = self.identifier()?;
        let label = self.own_label(name, position);
        self.unit.bodies.labels[label].is_jumped_to = true;
        self.function.jumps.gotos.push((label, position));
        Ok(label)
    }

    /// "&&" identifier
    pub(crate) fn label_address(&mut self) -> Parsed<ExpressionId> {
        let position = self.advance();
        let (name, _) = self.identifier()?;
        if self.function.symbol.is_none() {
            return Ok(self.fail(position, LABEL_OUTSIDE_FUNCTION, &[&name]));
        }
        self.extension(position, "taking the address of a label");
        let label = self.outer_label(name).unwrap_or_else(|| self.label_named(name, position));
        let ty = self.unit.types.pointer_to(Type::VOID);
        self.unit.bodies.labels[label].address_taken = true;
        Ok(self.add(ExpressionKind::LabelAddress(label), ty, position))
    }

    /// jump: ("goto" (identifier | "*" expression) | "break" | "continue" | "return" expression?) ";"
    #[inline(never)]
    pub(super) fn jump_statement(&mut self) -> Parsed<StatementKind> {
        let (keyword, position, targets) = (self.keyword, self.advance(), self.function.targets);
        let (kind, complaint) = match keyword {
            Some(Keyword::Return) => (StatementKind::Return(self.returned_value(position)?), None),
            Some(Keyword::Break) => {
                (StatementKind::Break, (!targets.is_in_loop && targets.switch.is_none()).then_some(STRAY_BREAK))
            }
            Some(Keyword::Continue) => (StatementKind::Continue, (!targets.is_in_loop).then_some(STRAY_CONTINUE)),
            _ if self.eat(Kind::Star) => (StatementKind::ComputedGoto(self.computed_target(position)?), None),
            _ => (StatementKind::Goto(self.goto_target()?), None),
        };
        if let Some(complaint) = complaint {
            self.report(position, complaint, &[]);
        }
        self.expect(Kind::Semicolon).map(|_| kind)
    }

    fn computed_target(&mut self, position: Position) -> Parsed<ExpressionId> {
        self.extension(position, "computed goto");
        let (target, pointer) = (self.discarded_expression()?, self.unit.types.pointer_to(Type::VOID));
        let ty = self.type_of(target);
        let is_valid = self.types().is_pointer(ty) || self.is_null_constant(target);
        Ok(if is_valid { self.convert(target, pointer) } else { self.fail(position, NOT_POINTER, &[&ty]) })
    }

    fn returned_value(&mut self, position: Position) -> Parsed<Option<ExpressionId>> {
        let result = self.function.result;
        let is_void = self.types().is_void(result);
        if self.function.symbol.is_some_and(|symbol| self.unit.symbols[symbol].attributes.no_return) {
            self.report(position, NO_RETURN, &[]);
        }
        if self.at(Kind::Semicolon) {
            if !is_void && self.standard >= Standard::C99 {
                self.report(position, MISSING_VALUE, &[&result]);
            }
            return Ok(None);
        }
        let value = self.discarded_expression()?;
        match (is_void, self.types().is_void(self.type_of(value))) {
            (false, _) => return Ok(Some(self.assigned(value, result, Purpose::Return))),
            (true, true) => self.extension(position, "'return' with an expression, in a function returning 'void'"),
            (true, false) => _ = self.report(position, UNWANTED_VALUE, &[&self.type_of(value)]),
        }
        Ok(Some(self.convert(value, result)))
    }

    /// At the end of a function, when all its labels are known.
    pub(crate) fn check_jumps(&mut self) {
        let jumps = std::mem::take(&mut self.function.jumps);
        for (index, _) in jumps.placements.iter().enumerate().filter(|(_, placement)| !placement.is_defined) {
            let label = self.unit.bodies.labels[LabelId::new(jumps.first_label + index)];
            if label.is_jumped_to || label.address_taken {
                self.report(label.position, UNDEFINED_LABEL, &[&label.name]);
            }
        }
        for (number, &(label, position)) in jumps.gotos.iter().enumerate() {
            let barrier = jumps.placements[label.index() - jumps.first_label].barrier;
            if let Some(complaint) = jumps.complaint(barrier, |id| !jumps.barriers[id].jumps.contains(&number)) {
                self.report(position, complaint, &[]);
            }
        }
        self.function.jumps = jumps;
    }
}
