//! The `fallthrough` attribute. C23 6.7.13.6 wants a `case` or `default` to be the next thing that runs, which may
//! be several closing braces away. So a function that has the attribute is walked once it is complete.

use crate::Parser;
use crate::declaration::{Attribute, AttributeList, Subject};
use crate::report::messages;
use crate::tree::*;
use base::diagnostic::Message;
use base::source::Position;

messages! {
    STRAY = error("'fallthrough' is not inside a switch statement");
    IDLE = violation(Unnamed, "'fallthrough' is not followed by a 'case' or 'default' label");
    // For what gcc lets pass, such as a macro that wraps the attribute in `do ... while (0)`.
    NOT_DIRECT = violation(Pedantic, "'fallthrough' is not directly followed by a 'case' or 'default' label");
}

impl Parser<'_> {
    #[cold]
    pub(super) fn apply_statement_attributes(&mut self, id: StatementId, list: AttributeList, position: Position) {
        let is_empty = matches!(self.unit.bodies.statements[id].kind, StatementKind::Empty);
        self.confine_attributes(list, if is_empty { Subject::EmptyStatement } else { Subject::Other });
        if !self.has_attribute(list, Attribute::Fallthrough) {
            return;
        }
        self.unit.bodies.statements[id].spelling = Spelling::Fallthrough;
        if self.function.targets.switch.is_none() {
            self.report(position, STRAY, &[]);
        } else if self.starts_with_standard_attribute(list) {
            self.function.fallthroughs.push(id);
        }
    }

    #[inline]
    pub(crate) fn check_fallthroughs(&mut self, body: StatementId) {
        if !self.function.fallthroughs.is_empty() {
            self.fall_into(body, &mut Vec::new());
        }
    }

    /// `falling` holds the attributes from which control comes to the statement, and then those from which it leaves.
    fn fall_into(&mut self, id: StatementId, falling: &mut Vec<Position>) {
        let Statement { kind, position, .. } = self.unit.bodies.statements[id];
        match kind {
            StatementKind::Block(list) => {
                (0..list.len()).for_each(|index| self.fall_into(self.unit.bodies.statement_lists[list][index], falling))
            }
            StatementKind::Label(label) if self.unit.bodies.labels[label].name.is_none() => falling.clear(),
            StatementKind::Label(_) | StatementKind::Empty => {
                self.report_falling(falling, NOT_DIRECT);
                falling.extend(self.function.fallthroughs.binary_search(&id).is_ok().then_some(position));
            }
            StatementKind::If { .. } => self.fall_into_branches(id, falling),
            StatementKind::Loop { body, .. }
            | StatementKind::DoWhile { body, .. }
            | StatementKind::Switch { body, .. } => {
                self.report_falling(falling, IDLE);
                self.fall_into(body, falling);
                self.report_falling(falling, NOT_DIRECT);
            }
            _ => self.report_falling(falling, IDLE),
        }
    }

    fn fall_into_branches(&mut self, first: StatementId, falling: &mut Vec<Position>) {
        self.report_falling(falling, IDLE);
        let (mut next, mut leaving) = (Some(first), Vec::new());
        while let Some(id) = next {
            let (branch, rest) = match self.unit.bodies.statements[id].kind {
                StatementKind::If { then, otherwise, .. } => (then, otherwise),
                _ => (id, None),
            };
            self.fall_into(branch, &mut leaving);
            falling.append(&mut leaving);
            next = rest;
        }
    }

    fn report_falling(&mut self, falling: &mut Vec<Position>, message: Message) {
        falling.drain(..).for_each(|position| _ = self.report(position, message, &[]));
    }
}
