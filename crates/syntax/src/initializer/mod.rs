//! Initializers (C23 6.7.11).
//!
//! Inside a pair of braces, a stack of [`Level`]s leads from the object that the braces belong to down
//! to the part that the next value fills. A designator rebuilds the stack; a value that does not suit an
//! aggregate pushes a level, which is how braces can be left out; a level that is full is popped.
//!
//! What is found goes to a [`Sink`]: bytes for a static object, a list of stores for an automatic one.

mod data;
mod designator;
mod level;
mod runs;
mod sink;

pub(crate) use data::NOT_CONSTANT;

use crate::Parser;
use crate::expression::Purpose;
use crate::report::messages;
use crate::tokens::Parsed;
use crate::tree::*;
use base::List;
use base::diagnostic::Warning;
use base::language::Standard;
use base::source::Position;
use level::{Level, Levels, Slot};
use preprocess::Kind;
use sink::{Destination, Sink};

messages! {
    INVALID = error("invalid initializer for '{}'");
    VARIABLE_SIZE = error("a variable-sized object may be initialized only with '{}'");
    EXCESS = violation(Unnamed, "excess elements in the initializer of '{}'");
    BRACED_SCALAR = violation(Unnamed, "too many braces around a scalar initializer");
    MISSING_BRACES = warning(MissingBraces, "missing braces around an initializer");
    MISSING_FIELD = warning(MissingFieldInitializers, "missing initializer for member '{}' of '{}'");
    STRING_TYPE = error("an array of '{}' cannot be initialized from a string of '{}'");
    STRING_TOO_LONG = violation(Unnamed, "the string is too long for '{}'");
    FLEXIBLE = error("a flexible array member can be initialized only at the end of a static object");
    EXTRA_BRACES = error("extra brace group at the end of the initializer of '{}'");
    AFTER_STRING = error("excess elements after the string that initializes '{}'");
}

/// What has been seen in one pair of braces.
#[derive(Default)]
struct Progress {
    /// How many elements the outermost level has needed.
    extent: u64,
    values: u64,
    is_designated: bool,
    /// Where a level was entered without a brace.
    elision: Option<Position>,
    /// The last value is a constant 0, as in `{0}`, the idiom for any type.
    is_zero: bool,
}

impl Parser<'_> {
    /// Returns the type, with an array's length filled in, and the contents. `given` is an initializer
    /// that has already been read.
    pub(crate) fn static_initializer(
        &mut self,
        ty: Type,
        is_constexpr: bool,
        given: Option<ExpressionId>,
    ) -> Parsed<(Type, Data)> {
        let mut sink = Sink::new(Destination::Static(data::Image::new(is_constexpr)));
        sink.tail = self.types().fields_of(ty).last().map(|&last| self.types().fields[last].offset);
        let ty = self.initializer(&mut sink, ty, given)?;
        let size = self.types().size(ty).max(sink.end);
        Ok((ty, if let Destination::Static(image) = sink.destination { image.finish(size) } else { Data::default() }))
    }

    #[inline]
    pub(crate) fn automatic_initializer(
        &mut self,
        ty: Type,
        given: Option<ExpressionId>,
    ) -> Parsed<(Type, List<Initializer>)> {
        if self.types().is_scalar(ty) && !self.at(Kind::LeftBrace) {
            let value = given.map_or_else(|| self.assignment_expression(), Ok).map(|value| self.value(value))?;
            let value = self.assigned(value, ty, Purpose::Initialization);
            return Ok((ty, self.unit.bodies.initializers.add([Initializer::at(0, value)])));
        }
        self.automatic_aggregate(ty, given)
    }

    fn automatic_aggregate(&mut self, mut ty: Type, given: Option<ExpressionId>) -> Parsed<(Type, List<Initializer>)> {
        if self.types().has_variable_size(ty) && !self.at_empty_braces() {
            ty = self.fail_type(self.position(), VARIABLE_SIZE, &[&"{}"]);
        }
        let mut sink = Sink::new(Destination::Automatic(Vec::new()));
        let (is_braced, ty) = (self.at(Kind::LeftBrace), self.initializer(&mut sink, ty, given)?);
        let Destination::Automatic(stores) = sink.destination else { return Ok((ty, List::EMPTY)) };
        let stores = self.unit.bodies.initializers.add(stores);
        if self.standard < Standard::C99 && self.warns(Warning::Pedantic) && is_braced && !self.types().is_scalar(ty) {
            self.check_c89_list(stores);
        }
        Ok((ty, stores))
    }

    /// C89 wants constants in the braces of even an automatic aggregate.
    #[cold]
    fn check_c89_list(&mut self, stores: List<Initializer>) {
        if let Some(position) = self.first_varying(stores) {
            return self.since(Standard::C99, position, "values that are not constant in an initializer list");
        }
        for index in 0..stores.len() {
            self.check_proper_constant(self.unit.bodies.initializers[stores][index].value, false);
        }
    }

    pub(crate) fn at_empty_braces(&mut self) -> bool {
        self.at(Kind::LeftBrace) && self.peek().kind == Kind::RightBrace
    }

    /// Reads an initializer that has nothing to initialize.
    pub(crate) fn skip_initializer(&mut self) -> Parsed<()> {
        self.initializer(&mut Sink::new(Destination::Nowhere), Type::ERROR, None).map(drop)
    }

    /// initializer: assignment-expression | braced-initializer
    fn initializer(&mut self, sink: &mut Sink, ty: Type, given: Option<ExpressionId>) -> Parsed<Type> {
        let (slot, position) =
            (Slot { ty, offset: 0, bit_field: None, is_reversed: false, is_last: true }, self.position());
        let extent = if given.is_none() && self.at(Kind::LeftBrace) {
            self.braced_initializer(sink, slot)?
        } else {
            let value = given.map_or_else(|| self.assignment_expression(), Ok)?;
            if self.types().is_array(ty) && !self.suits(ty, value) {
                return Ok(self.fail_type(position, INVALID, &[&ty, &self.type_of(value)]));
            }
            self.fill(sink, slot, value)
        };
        let element = self.types().element(ty).filter(|_| self.types().is_unsized_array(ty));
        if element.is_some() && extent == 0 {
            self.extension(position, "zero-size arrays");
        }
        Ok(element.map_or(ty, |element| self.array_type(element, Length::Known(extent), position)))
    }

    /// braced-initializer: "{" (element ("," element)* ","?)? "}"
    ///
    /// Returns how many elements it gives an array.
    fn braced_initializer(&mut self, sink: &mut Sink, slot: Slot) -> Parsed<u64> {
        let position = self.advance();
        self.clear(sink, slot, position);
        let (mut levels, mut progress): (Levels, _) =
            (smallvec::smallvec![Level { whole: slot, index: 0 }], Progress::default());
        let followed_designator = sink.follows_designator;
        let elements = self.nested(|parser| {
            while !parser.at(Kind::RightBrace) {
                parser.element(sink, &mut levels, &mut progress)?;
                if !parser.eat(Kind::Comma) {
                    break;
                } else if parser.at(Kind::Number) {
                    parser.take_numbers(sink, &mut levels, &mut progress);
                }
            }
            parser.expect(Kind::RightBrace)
        });
        match elements {
            Ok(_) => self.check_braces(&mut levels, &progress, sink, position),
            Err(_) => self.skip_past(Kind::RightBrace),
        }
        sink.follows_designator = followed_designator;
        Ok(progress.extent)
    }

    fn check_braces(&mut self, levels: &mut Levels, progress: &Progress, sink: &mut Sink, position: Position) {
        if progress.values == 0 {
            return self.since(Standard::C23, position, "empty initializer braces");
        } else if progress.values == 1 && progress.is_zero {
            return;
        }
        if let Some(elision) = progress.elision.filter(|_| !std::mem::replace(&mut sink.has_missed_braces, true)) {
            self.report(elision, MISSING_BRACES, &[]);
        }
        let types = self.types();
        if let [level] = &mut levels[..]
            && !sink.follows_designator
            && level.slot(types).is_some_and(|next| types.size(next.ty) > 0)
            && let Some(&field) = types.fields_of(level.whole.ty).get(level.index as usize)
        {
            self.report(position, MISSING_FIELD, &[&{ types.fields[field].name }, &level.whole.ty]);
        }
    }

    /// element: designation? initializer
    #[inline]
    fn element(&mut self, sink: &mut Sink, levels: &mut Levels, progress: &mut Progress) -> Parsed<()> {
        let (ranges, expressions) = (sink.ranges.len(), self.unit.bodies.expressions.len());
        progress.values += 1;
        let is_designated = self.at_designation();
        progress.is_designated |= is_designated;
        sink.follows_designator |= is_designated;
        if is_designated && levels[0].index == u64::MAX && self.types().is_array(levels[0].whole.ty) {
            self.extension(self.position(), "a designator after the string that initializes an array");
        }
        if is_designated && !self.designation(sink, levels)? {
            sink.ranges.truncate(ranges);
            return self.skip_initializer();
        }
        let is_taken = self.next_value(sink, levels, progress)?;
        sink.ranges.truncate(ranges);
        if is_taken {
            progress.extent = progress.extent.max(levels[0].index.saturating_add(1));
            levels.iter().for_each(|level| sink.note_extent(level, &self.unit.types));
            levels.last_mut().into_iter().for_each(|level| level.step(&self.unit.types));
        }
        // A large table would otherwise leave millions of nodes behind.
        if sink.is_static() {
            self.unit.bodies.expressions.truncate(expressions);
        }
        Ok(())
    }

    /// The part that a value with no designator goes to, after leaving the levels that are full.
    #[inline]
    fn next_slot(&self, levels: &mut Levels) -> Option<Slot> {
        loop {
            let slot = levels.last_mut()?.slot(self.types());
            if slot.is_some() || levels.len() == 1 {
                return slot;
            }
            levels.pop();
            levels.last_mut()?.step(self.types());
        }
    }

    /// Returns whether the last level's current part took the value.
    #[inline]
    fn next_value(&mut self, sink: &mut Sink, levels: &mut Levels, progress: &mut Progress) -> Parsed<bool> {
        let (position, whole) = (self.position(), levels[0].whole);
        let Some(mut slot) = self.next_slot(levels) else {
            let message = match self.types().kind(whole.ty) {
                TypeKind::Record(_) if self.at(Kind::LeftBrace) => EXTRA_BRACES,
                TypeKind::Array { .. } if levels[0].index == u64::MAX => AFTER_STRING,
                _ => EXCESS,
            };
            self.report(position, message, &[&whole.ty]);
            return self.skip_initializer().map(|()| false);
        };
        if self.at(Kind::LeftBrace) {
            if self.types().is_scalar(whole.ty) {
                self.report(position, BRACED_SCALAR, &[&whole.ty]);
            }
            let is_empty = self.peek().kind == Kind::RightBrace;
            self.check_flexible(sink, slot, is_empty, position);
            return self.braced_initializer(sink, slot).map(|_| true);
        } else if self.at(Kind::Embedded) && self.take_embedded(sink, levels, slot) {
            return Ok(true);
        }
        let value = self.assignment_expression()?;
        progress.is_zero = matches!(self.node(value).kind, ExpressionKind::Integer(0));
        if progress.values == 1
            && !progress.is_designated
            && self.types().is_array(whole.ty)
            && self.is_string_for(whole.ty, value)
        {
            progress.extent = self.fill(sink, whole, value);
            levels[0].index = u64::MAX;
            return Ok(false);
        }
        while !self.suits(slot.ty, value) {
            self.check_flexible(sink, slot, false, position);
            progress.elision.get_or_insert(position);
            let mut level = Level { whole: slot, index: 0 };
            let Some(first) = level.slot(self.types()) else {
                self.report(position, EXCESS, &[&slot.ty]);
                return Ok(true);
            };
            levels.push(level);
            slot = first;
        }
        // gcc lets a string fill a flexible array even in a nested struct.
        self.check_flexible(sink, slot, slot.is_last && sink.is_static(), position);
        self.fill(sink, slot, value);
        Ok(true)
    }

    #[inline]
    fn check_flexible(&mut self, sink: &Sink, slot: Slot, is_harmless: bool, position: Position) {
        if self.types().is_unsized_array(slot.ty) {
            self.extension(position, "initializing a flexible array member");
            if !is_harmless && (!sink.is_static() || sink.tail != Some(slot.offset)) {
                self.report(position, FLEXIBLE, &[]);
            }
        }
    }

    fn is_string_for(&self, array: Type, value: ExpressionId) -> bool {
        matches!(self.node(value).kind, ExpressionKind::String(_))
            && self
                .types()
                .element(array)
                .is_some_and(|element| matches!(self.types().kind(element), TypeKind::Integer(_)))
    }

    /// Whether a value is meant for the whole of a part, and not for the first thing in it.
    #[inline]
    fn suits(&self, ty: Type, value: ExpressionId) -> bool {
        let (types, node) = (self.types(), self.node(value));
        match types.kind(ty) {
            TypeKind::Array { .. } => {
                let is_literal = match node.kind {
                    ExpressionKind::Symbol(symbol) => self.unit.symbols[symbol].name.is_none(),
                    kind => matches!(kind, ExpressionKind::CompoundLiteral { .. }),
                };
                self.is_string_for(ty, value) || is_literal && types.are_compatible_unqualified(ty, node.ty)
            }
            TypeKind::Record(_) => types.are_compatible_unqualified(ty, node.ty),
            TypeKind::Vector { .. } => types.is_vector(node.ty),
            _ => true,
        }
    }

    /// Puts a value into a part that it suits. Returns how many elements it gives an array.
    #[inline]
    fn fill(&mut self, sink: &mut Sink, slot: Slot, value: ExpressionId) -> u64 {
        if self.types().is_array(slot.ty) {
            return self.fill_array(sink, slot, value);
        }
        let written = self.value(value);
        let value = self.assigned(written, slot.ty, Purpose::Initialization);
        if sink.is_constexpr() {
            self.check_constexpr_value(written, value, slot.bit_field);
        }
        self.store(sink, slot, value);
        0
    }

    /// From a string, whose terminator may be dropped, or in GNU C from a compound literal.
    fn fill_array(&mut self, sink: &mut Sink, slot: Slot, value: ExpressionId) -> u64 {
        let (Expression { kind, ty, position, .. }, types) = (*self.node(value), self.types());
        let (Some(element), Some(given), Some(length)) =
            (types.element(slot.ty), types.element(ty), types.known_length(ty))
        else {
            return 0;
        };
        let room = types.known_length(slot.ty).unwrap_or(length);
        let is_narrow = types.size(given) == 1 && types.size(element) == 1;
        if !is_narrow && !types.are_compatible_unqualified(element, given) {
            self.report(position, STRING_TYPE, &[&element, &given]);
            return length;
        } else if slot.is_reversed || !sink.is_static() && !matches!(kind, ExpressionKind::String(_)) {
            self.report(position, INVALID, &[&slot.ty]);
            return length;
        } else if length > room.saturating_add(1) {
            self.report(position, STRING_TOO_LONG, &[&slot.ty]);
        }
        if let (ExpressionKind::String(string), true) = (kind, sink.is_constexpr()) {
            self.check_constexpr_string(string, given, element, position);
        }
        if self.node(value).flags.has(Flags::PARENTHESIZED) {
            self.extension(position, "initializing an array from a string in parentheses");
        }
        self.clear(sink, slot, position);
        let ty = self.unit.types.array_of(given.unqualified(), Length::Known(length.min(room)));
        let value = self.add(kind, ty, position);
        self.store(sink, Slot { ty, ..slot }, value);
        length
    }
}
