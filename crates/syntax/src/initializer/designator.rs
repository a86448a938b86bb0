//! Designators: `.member =`, `[index] =`, and GNU's `[first ... last] =` and `member:`.

use super::sink::{Repetition, Sink};
use super::{Level, Levels};
use crate::Parser;
use crate::report::messages;
use crate::tokens::Parsed;
use base::language::Standard;
use base::name::Name;
use base::source::Position;
use preprocess::Kind;

messages! {
    NOT_ARRAY = error("an array index cannot designate part of '{}'");
    OUT_OF_BOUNDS = error("array index in an initializer is outside the bounds of '{}'");
    EMPTY_RANGE = error("empty index range in an initializer");
}

impl Parser<'_> {
    #[inline]
    pub(super) fn at_designation(&mut self) -> bool {
        self.at(Kind::Dot)
            || self.at(Kind::LeftBracket)
            || self.at_identifier().is_some() && self.peek().kind == Kind::Colon
    }

    /// designation: designator+ "=" | identifier ":"
    ///
    /// Makes the levels lead to the part that it names. Returns whether there is such a part.
    pub(super) fn designation(&mut self, sink: &mut Sink, levels: &mut Levels) -> Parsed<bool> {
        let position = self.position();
        self.since(Standard::C99, position, "designated initializers");
        levels.truncate(1);
        if let Some(name) = self.at_identifier() {
            self.extension(position, "the obsolete 'member:' designator");
            self.advance();
            self.advance();
            return Ok(self.designate_member(sink, levels, name, position));
        }
        let (mut is_valid, mut is_lone_index) = (true, self.at(Kind::LeftBracket));
        loop {
            is_valid &= self.designator(sink, levels, is_valid)?;
            if !self.at(Kind::Dot) && !self.at(Kind::LeftBracket) {
                break;
            }
            is_lone_index = false;
            is_valid = is_valid && self.descend(sink, levels);
        }
        if is_lone_index && !self.at(Kind::Equal) {
            self.extension(position, "a designator with no '='");
            return Ok(is_valid);
        }
        self.expect(Kind::Equal).map(|_| is_valid)
    }

    /// designator: "." identifier | "[" constant-expression ("..." constant-expression)? "]"
    fn designator(&mut self, sink: &mut Sink, levels: &mut Levels, is_valid: bool) -> Parsed<bool> {
        let (is_member, position) = (self.at(Kind::Dot), self.advance());
        if is_member {
            let (name, position) = self.identifier()?;
            return Ok(is_valid && self.designate_member(sink, levels, name, position));
        }
        let first = self.integer_constant_expression("an array designator")?;
        let mut last = first;
        if self.eat(Kind::Ellipsis) {
            self.extension(position, "designating a range of elements");
            last = self.integer_constant_expression("an array designator")?;
        }
        self.expect(Kind::RightBracket)?;
        Ok(is_valid
            && first
                .zip(last)
                .is_some_and(|(first, last)| self.designate_elements(sink, levels, first, last, position)))
    }

    fn descend(&mut self, sink: &Sink, levels: &mut Levels) -> bool {
        let Some(whole) = levels.last_mut().and_then(|level| level.slot(&self.unit.types)) else { return false };
        self.check_flexible(sink, whole, false, self.position());
        levels.push(Level { whole, index: 0 });
        true
    }

    fn designate_member(&mut self, sink: &mut Sink, levels: &mut Levels, name: Name, position: Position) -> bool {
        let ty = levels[levels.len() - 1].whole.ty;
        let Some(path) = self.member_path(ty, name) else {
            self.report_missing_member(ty, name, position);
            return false;
        };
        for (depth, field) in path.into_iter().enumerate() {
            if depth > 0 {
                self.descend(sink, levels);
            }
            let Some(level) = levels.last_mut() else { return false };
            level.index = self.types().fields_of(level.whole.ty).binary_search(&field).unwrap_or(0) as u64;
            self.choose_member(sink, *level, position);
        }
        true
    }

    /// The list goes on after the last element of a range, so the value goes there and is repeated backward.
    fn designate_elements(
        &mut self,
        sink: &mut Sink,
        levels: &mut Levels,
        first: i128,
        last: i128,
        position: Position,
    ) -> bool {
        let Some(level) = levels.last_mut() else { return false };
        let (ty, types) = (level.whole.ty, self.types());
        let stride = types.element(ty).map_or(1, |element| types.size(element));
        let length = types.known_length(ty).unwrap_or(types.size_limit() / stride.max(1));
        let complaint = if !types.is_array(ty) {
            NOT_ARRAY
        } else if first < 0 || last >= length.into() {
            OUT_OF_BOUNDS
        } else if first > last {
            EMPTY_RANGE
        } else {
            level.index = last as u64;
            if first < last && stride > 0 {
                sink.ranges.push(Repetition { count: (last - first + 1) as u64, stride });
            }
            return true;
        };
        self.report(position, complaint, &[&ty]);
        false
    }
}
