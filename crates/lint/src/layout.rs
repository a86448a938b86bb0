//! Statements whose layout says one thing and whose grammar says another.

use crate::check::Check;
use base::messages;
use base::source::{Position, SourceFile};
use syntax::tree::{Spelling, Statement, StatementId, StatementKind};

messages! {
    EMPTY_BODY = warning(EmptyBody, "suggest braces around the empty body of {} statement");
    DANGLING_ELSE = warning(DanglingElse, "suggest explicit braces to avoid an ambiguous 'else'");
    MISLEADING = warning(MisleadingIndentation, "this '{}' clause does not guard...");
    MISLED = note("...this statement, which is laid out as if the '{}' guarded it");
    SPLIT_MACRO = warning(MultistatementMacros, "macro expands to several statements, and this '{}' guards only the first");
}

/// Lines longer than this are not laid out for people.
const LONGEST_LINE: usize = 400;
const TAB_STOP: usize = 8;

/// A keyword, and the statement that it controls.
#[derive(Clone, Copy)]
struct Guard<'a> {
    keyword: &'static str,
    position: Position,
    body: &'a Statement,
}

/// Where a token stands on the page.
#[derive(Clone, Copy)]
struct Place {
    /// The offset of its line in the source text.
    line: usize,
    indentation: usize,
    starts_line: bool,
}

fn indentation(line: &[u8]) -> usize {
    let blanks = line.iter().take_while(|&&byte| byte == b' ' || byte == b'\t');
    blanks.fold(0, |column, &byte| if byte == b'\t' { (column + 1).next_multiple_of(TAB_STOP) } else { column + 1 })
}

impl<'a> Check<'a> {
    #[inline]
    pub fn empty_body(&mut self, body: StatementId, owner: &str) {
        if let Statement { kind: StatementKind::Empty, spelling: Spelling::Plain, position } =
            self.bodies.statements[body]
        {
            self.report(position, EMPTY_BODY, &[&owner]);
        }
    }

    /// `then` is the body of an `if` that has no `else` of its own.
    pub fn dangling_else(&mut self, position: Position, then: StatementId) {
        let mut inner = self.unwrapped(then);
        while let StatementKind::Loop { body, .. } | StatementKind::Switch { body, .. } = inner.kind {
            inner = self.unwrapped(body);
        }
        if let StatementKind::If { otherwise: Some(_), .. } = inner.kind {
            self.report(position, DANGLING_ELSE, &[]);
        }
    }

    /// Sees through the block that the parser puts around a `for` and its first clause.
    fn unwrapped(&self, statement: StatementId) -> &'a Statement {
        let statement = &self.bodies.statements[statement];
        match (statement.kind, statement.spelling) {
            (StatementKind::Block(parts), Spelling::Implicit) => {
                let last = self.bodies.statement_lists[parts].last().map(|&last| &self.bodies.statements[last]);
                last.filter(|last| last.position == statement.position).unwrap_or(statement)
            }
            _ => statement,
        }
    }

    /// Checks whether `next` looks like a part of the statement before it.
    pub fn unguarded_successor(&mut self, statement: StatementId, next: StatementId) {
        use StatementKind::*;
        let (mut statement, next) = (self.unwrapped(statement), self.unwrapped(next));
        if matches!(next.kind, Empty | Label(_) | Declare { .. } | DeclareStatic(_)) || next.spelling != Spelling::Plain
        {
            return;
        }
        while let Some((guard, body)) = self.last_guard(statement) {
            if self.splits_macro(guard, next) {
                return self.report(guard.position, SPLIT_MACRO, &[&guard.keyword]);
            } else if self.misleads(guard, next) == Some(true) {
                return self.report_with_note(
                    guard.position,
                    MISLEADING,
                    &[&guard.keyword],
                    Some((next.position, MISLED)),
                );
            }
            statement = self.unwrapped(body);
        }
    }

    /// The last clause of a statement, if that has no braces and is not in a macro.
    fn last_guard(&self, mut statement: &'a Statement) -> Option<(Guard<'a>, StatementId)> {
        let statements = &self.bodies.statements;
        while let StatementKind::If { otherwise: Some(next), .. } = statement.kind
            && let StatementKind::If { .. } = statements[next].kind
        {
            statement = &statements[next];
        }
        let (keyword, id) = match statement.kind {
            StatementKind::If { otherwise: Some(body), .. } => ("else", body),
            StatementKind::If { then, .. } => ("if", then),
            StatementKind::Loop { body, .. } if self.text_at(statement.position).starts_with(b"for") => ("for", body),
            StatementKind::Loop { body, .. } => ("while", body),
            _ => return None,
        };
        let body = self.unwrapped(id);
        if matches!(body.kind, StatementKind::Block(_)) || statement.position.is_in_macro() {
            return None;
        }
        let position = if keyword == "else" { self.else_before(body)? } else { statement.position };
        Some((Guard { keyword, position, body }, id))
    }

    /// The tree has no place for the keyword, so it is looked for in the text.
    fn else_before(&self, body: &Statement) -> Option<Position> {
        let (text, end) = (self.context.sources.text(), self.context.sources.outermost(body.position).0 as usize);
        let first = end.saturating_sub(LONGEST_LINE);
        let keyword = first + memchr::memmem::rfind(&text[first..end], b"else")?;
        let follows_statement = matches!(text[..keyword].trim_ascii_end().last(), Some(b';' | b'}'));
        follows_statement.then_some(Position(keyword as u32))
    }

    /// Statements from one use of a macro do not start at rising places in the file, as others do.
    fn splits_macro(&self, guard: Guard, next: &Statement) -> bool {
        let [body, next] = [guard.body, next].map(|statement| self.context.sources.outermost(statement.position));
        guard.position < next
            && next <= body
            && self.is_one_file(guard.position, body)
            && !matches!(guard.body.kind, StatementKind::Empty)
    }

    /// Whether both are in one file, which no program has laid out.
    fn is_one_file(&self, start: Position, end: Position) -> bool {
        let files: &[SourceFile] = self.context.sources.files();
        let file = files[..files.partition_point(|file| file.range.start <= start.0)].last();
        file.is_some_and(|file| start < end && end.0 < file.range.end && file.markers().is_empty())
    }

    /// `None` if the layout cannot be judged.
    fn misleads(&self, guard: Guard, next: &Statement) -> Option<bool> {
        let sources = &self.context.sources;
        let (start, end) = (sources.outermost(guard.body.position), sources.outermost(next.position));
        let (head, body, successor) = (self.place(guard.position)?, self.place(start)?, self.place(end)?);
        let is_empty = matches!(guard.body.kind, StatementKind::Empty);
        let looks_guarded = if successor.line == body.line {
            let is_plain = !next.position.is_in_macro() && !guard.body.position.is_in_macro();
            is_plain && (head.starts_line || head.line < body.line)
        } else if is_empty {
            let is_block = matches!(next.kind, StatementKind::Block(_));
            let is_deeper = successor.indentation + usize::from(is_block) > head.indentation;
            body.line == head.line && head.starts_line && successor.starts_line && is_deeper
        } else {
            let is_aligned = body.starts_line && successor.starts_line && body.indentation == successor.indentation;
            is_aligned && body.indentation > head.indentation
        };
        Some(looks_guarded && self.is_plain_stretch(guard.position, end, successor.indentation))
    }

    /// Whether no directive or outdented line stands between two places.
    fn is_plain_stretch(&self, start: Position, end: Position, least_indentation: usize) -> bool {
        let between = self.context.sources.text().get(start.0 as usize..end.0 as usize).unwrap_or_default();
        let is_plain = |line: &[u8]| match line.trim_ascii_start() {
            [] => true,
            [first, ..] => *first != b'#' && indentation(line) >= least_indentation,
        };
        self.is_one_file(start, end) && between.split(|&byte| byte == b'\n').skip(1).all(is_plain)
    }

    fn place(&self, position: Position) -> Option<Place> {
        let (text, offset) = (self.context.sources.text(), position.0 as usize);
        let first = offset.saturating_sub(LONGEST_LINE);
        let line = first + memchr::memrchr2(b'\n', 0, text.get(first..offset)?)? + 1;
        let before = &text[line..offset];
        Some(Place { line, indentation: indentation(before), starts_line: before.trim_ascii_start().is_empty() })
    }
}
