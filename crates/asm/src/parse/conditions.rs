//! `.if` and its family.

use super::cursor::Cursor;
use super::macro_text::without_needless_spaces;
use super::{Parser, lowered, word_after_labels};
use crate::object::Origin;
use base::{Result, bail, error};

#[derive(Default)]
pub struct Conditions {
    open: Vec<Condition>,
    /// An `.if`'s expression is being read.
    pub is_testing: bool,
}

struct Condition {
    progress: Progress,
    has_else: bool,
    origin: Origin,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Progress {
    /// No branch has been true yet.
    Seeking,
    Assembling,
    /// One has, or the whole `.if` is in text that is skipped.
    Done,
}

impl Conditions {
    #[inline]
    pub fn is_skipping(&self) -> bool {
        self.open.last().is_some_and(|condition| condition.progress != Progress::Assembling)
    }

    pub fn depth(&self) -> usize {
        self.open.len()
    }

    pub fn close_down_to(&mut self, depth: usize) {
        self.open.truncate(depth);
    }
}

const TESTS: [&str; 16] =
    ["", "ne", "eq", "lt", "le", "gt", "ge", "def", "ndef", "notdef", "b", "nb", "c", "nc", "eqs", "nes"];

impl Parser<'_> {
    /// In text that is skipped, only the conditions are followed.
    pub(super) fn skipped_statement(&mut self, cursor: &mut Cursor) -> Result<()> {
        let Some(name) = word_after_labels(cursor).0.strip_prefix(b".") else { return Ok(()) };
        self.condition_directive(lowered(name, &mut [0; 24]), cursor).unwrap_or(Ok(()))
    }

    pub(super) fn condition_directive(&mut self, name: &[u8], cursor: &mut Cursor) -> Option<Result<()>> {
        Some(match name {
            b"else" | b"elsec" => self.next_branch(None),
            b"elseif" => self.next_branch(Some(cursor)),
            b"endif" | b"endc" => {
                self.state.conditions.open.pop().map(drop).ok_or_else(|| error!(".endif without .if"))
            }
            _ => {
                let test =
                    name.strip_prefix(b"if").and_then(|name| TESTS.into_iter().find(|test| test.as_bytes() == name))?;
                self.open_condition(test, cursor)
            }
        })
    }

    fn open_condition(&mut self, test: &str, cursor: &mut Cursor) -> Result<()> {
        let is_skipping = self.state.conditions.is_skipping();
        self.state.conditions.open.push(Condition {
            progress: Progress::Done,
            has_else: false,
            origin: self.out.report.origin,
        });
        if is_skipping { Ok(()) } else { self.decide(test, cursor) }
    }

    /// `.else`, or with an expression, `.elseif`.
    fn next_branch(&mut self, expression: Option<&mut Cursor>) -> Result<()> {
        let Some(condition) = self.state.conditions.open.last_mut().filter(|condition| !condition.has_else) else {
            bail!(".else or .elseif without .if");
        };
        condition.has_else = expression.is_none();
        match (condition.progress, expression) {
            (Progress::Seeking, Some(cursor)) => return self.decide("", cursor),
            (Progress::Seeking, None) => condition.progress = Progress::Assembling,
            (_, expression) => {
                condition.progress = Progress::Done;
                expression.map(Cursor::take_rest);
            }
        }
        Ok(())
    }

    fn decide(&mut self, test: &str, cursor: &mut Cursor) -> Result<()> {
        self.state.conditions.is_testing = true;
        let holds = self.holds(test, cursor);
        self.state.conditions.is_testing = false;
        let progress = if holds? { Progress::Assembling } else { Progress::Seeking };
        self.state.conditions.open.last_mut().into_iter().for_each(|condition| condition.progress = progress);
        Ok(())
    }

    fn holds(&mut self, test: &str, cursor: &mut Cursor) -> Result<bool> {
        Ok(match test {
            "" | "ne" => self.constant(cursor)? != 0,
            "eq" => self.constant(cursor)? == 0,
            "lt" => self.constant(cursor)? < 0,
            "le" => self.constant(cursor)? <= 0,
            "gt" => self.constant(cursor)? > 0,
            "ge" => self.constant(cursor)? >= 0,
            "def" | "ndef" | "notdef" => self.is_defined(&cursor.name()?) == (test == "def"),
            "b" | "nb" => cursor.take_rest().is_empty() == (test == "b"),
            "c" | "nc" => {
                let first = without_needless_spaces(cursor.take_while(|byte| byte != b','));
                cursor.expect(b',')?;
                (first == without_needless_spaces(cursor.take_rest())) == (test == "c")
            }
            _ => {
                let first = cursor.string()?;
                cursor.expect(b',')?;
                (first == cursor.string()?) == (test == "eqs")
            }
        })
    }

    pub(super) fn check_conditions_closed(&mut self) {
        if let Some(condition) = self.state.conditions.open.last() {
            self.out.report.error_at(condition.origin, ".if without .endif");
        }
    }
}
