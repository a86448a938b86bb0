//! A `case` whose statements run on into the next, with no attribute or comment to say that they should.

use super::{Flow, Reach};
use base::diagnostic::Warning;
use base::messages;
use base::source::Position;
use syntax::tree::{ExpressionId, ExpressionKind, Spelling, Statement, StatementKind};

messages! {
    FALLS = warning(ImplicitFallthrough, "this statement may fall through");
    HERE = note("to this label");
}

#[derive(Default)]
pub struct State {
    /// The latest statement that did something, or jumped.
    last_statement: Position,
    /// The same, or the `if` that it ends.
    pub culprit: Position,
    /// How many `if (0)` are open. Cases inside one are woven together on purpose.
    pub false_branches: u32,
    /// A statement and the label that it falls to. That is harmless if all that follows is a jump.
    suspect: Option<(Position, Position)>,
}

impl Flow<'_, '_> {
    #[inline]
    pub(super) fn before_statement(&mut self, statement: &Statement) {
        use StatementKind::*;
        match statement.kind {
            Empty if statement.spelling == Spelling::Fallthrough => self.reach = self.reach.min(Reach::Fresh),
            Empty | Block(_) | Label(_) | DoWhile { .. } | DeclareStatic(_) | Declare { initializers: None, .. } => {}
            Expression(value) if self.is_idle(value) => {}
            If { condition, .. } if self.check.unit.constant(condition).is_some() => {}
            Break | Continue | Goto(_) | Return(None) => {
                (self.fall.last_statement, self.fall.suspect) = (statement.position, None)
            }
            _ => self.work(statement.position),
        }
    }

    /// What a macro such as `assert` leaves behind when it is turned off.
    fn is_idle(&self, expression: ExpressionId) -> bool {
        use ExpressionKind::{Integer, Local, Symbol};
        matches!(self.check.node(self.check.uncast(expression)).kind, Integer(_) | Local(_) | Symbol(_))
    }

    fn work(&mut self, position: Position) {
        if let Some((statement, label)) = self.fall.suspect.take() {
            self.check.report_with_note(statement, FALLS, &[], Some((label, HERE)));
        }
        (self.fall.last_statement, self.fall.culprit) = (position, position);
        if self.reach > Reach::Never {
            self.reach = Reach::Worked;
        }
    }

    pub(super) fn case_label(&mut self, label: Position) {
        let statement = self.fall.last_statement;
        if self.reach == Reach::Worked
            && self.fall.false_branches == 0
            && self.check.wants(Warning::ImplicitFallthrough)
            && !self.is_excused(statement, label)
        {
            self.fall.suspect = Some((self.fall.culprit, label));
        }
    }

    pub(super) fn end_of_switch(&mut self) {
        self.fall.suspect = None;
    }

    /// Whether a comment between the two owns up to it.
    fn is_excused(&self, statement: Position, label: Position) -> bool {
        let (sources, level) =
            (&self.check.context.sources, self.check.context.diagnostics.level(Warning::ImplicitFallthrough));
        let (mut start, mut end) = (sources.outermost(statement), sources.outermost(label));
        if start == end {
            (start, end) = (sources.spelling(statement), sources.spelling(label));
        }
        let Some(between) = sources.text().get(start.0 as usize..end.0 as usize) else { return true };
        let has = |text: &str| memchr::memmem::find(between, text.as_bytes()).is_some();
        match level {
            Some(5..) => false,
            Some(1) => has("/*") || has("//"),
            _ => (has("/*") || has("//")) && says_falls_through(&between.to_ascii_lowercase()),
        }
    }
}

/// "fallthrough", "falls through", "fall-thru" and the like.
fn says_falls_through(text: &[u8]) -> bool {
    memchr::memmem::find_iter(text, b"fall").any(|start| {
        let rest = &text[start + "fall".len()..];
        let gap = rest.iter().take_while(|byte| b"s \t-".contains(byte)).count();
        rest[gap..].starts_with(b"thr")
    })
}
