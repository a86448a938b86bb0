//! Each function's IR as it was lowered, and the edits that each pass made to it.
//!
//! A row of text is stored once, however many versions hold it, so a history takes little more room than its
//! first version.

use super::source::{Place, Source};
use crate::json::{Json, json};
use base::{HashMap, IdVec};
use imara_diff::{Algorithm, Diff, Interner, Token};
use ir::text::{Names, Numbers, RowKind};
use ir::{Function, Item, Symbol};
use opt::Moment;
use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;

/// The IR's number for a file, and a line in it.
type Line = (u32, u32);

#[derive(Default)]
pub struct History {
    names: Names,
    files: HashMap<u32, PathBuf>,
    functions: IdVec<Symbol, Option<Versions>>,
}

struct Versions {
    numbers: Numbers,
    rows: Interner<Row>,
    latest: Vec<Token>,
    /// The lowering, then each pass that changed something.
    changes: Vec<Json>,
    first_size: usize,
    passes_run: usize,
    is_kept: bool,
}

#[derive(PartialEq, Eq, Hash)]
struct Row {
    text: String,
    line: Option<Line>,
    kind: RowKind,
}

/// Sums over the functions of a unit.
#[derive(Default)]
pub struct Totals {
    pub functions: usize,
    pub lowered: usize,
    pub optimized: usize,
    pub passes_run: usize,
    pub passes_that_changed: usize,
}

impl History {
    pub fn add(&mut self, item: &Item) {
        match item {
            Item::Declare(name) => _ = self.names.push(name.clone()),
            Item::File { number, path } => _ = self.files.insert(*number, OsStr::from_bytes(path).into()),
            Item::Function(function) => {
                *self.functions.entry(function.definition.symbol) = Some(Versions::new(function, &self.names));
            }
            _ => {}
        }
    }

    pub fn see(&mut self, function: &Function, moment: Moment) {
        let Some(versions) = self.functions.entry(function.definition.symbol) else { return };
        match moment {
            Moment::After(pass) => {
                versions.passes_run += 1;
                versions.add(function, &self.names, pass);
            }
            Moment::Compacted => versions.numbers.carry_over(function),
        }
    }

    /// Notes which functions are left at the end.
    pub fn keep(&mut self, items: &[Item]) {
        for item in items {
            if let Item::Function(function) = item
                && let Some(versions) = self.functions.entry(function.definition.symbol)
            {
                versions.is_kept = true;
            }
        }
    }

    pub fn place(&self, (file, line): Line, source: &Source) -> Place {
        self.files.get(&file).map_or(Place::NOWHERE, |path| source.place_of(path, line))
    }

    /// The functions of system headers that were only there to be inlined are left out.
    fn shown<'a>(&'a self, source: &'a Source) -> impl Iterator<Item = (Symbol, &'a Versions)> {
        let functions = self.functions.enumerate().filter_map(|(symbol, versions)| Some((symbol, versions.as_ref()?)));
        functions.filter(|(_, versions)| {
            versions.is_kept
                || versions.rows[Token(0)].line.is_some_and(|line| self.place(line, source) != Place::NOWHERE)
        })
    }

    pub fn totals(&self, source: &Source) -> Totals {
        self.shown(source).fold(Totals::default(), |totals, (_, versions)| Totals {
            functions: totals.functions + 1,
            lowered: totals.lowered + versions.first_size,
            optimized: totals.optimized + if versions.is_kept { versions.size() } else { 0 },
            passes_run: totals.passes_run + versions.passes_run,
            passes_that_changed: totals.passes_that_changed + versions.changes.len() - 1,
        })
    }

    pub fn json(&self, source: &Source) -> Json {
        let row = |Row { text, line, kind }: &Row| {
            let place = line.map_or(Place::NOWHERE, |line| self.place(line, source)).0;
            match kind {
                RowKind::Heading => json!([text, place, "heading"]),
                RowKind::Label(block) => json!([text, place, "label", [block]]),
                RowKind::Instruction => json!([text, place]),
                RowKind::Exit(targets) => json!([text, place, "exit", targets]),
            }
        };
        let function = |(symbol, versions): (Symbol, &Versions)| {
            json!({
                "name": crate::text(self.names[symbol].as_deref().unwrap_or(b"<unnamed>")),
                "isKept": versions.is_kept,
                "passesRun": versions.passes_run,
                "rows": (0..versions.rows.num_tokens()).map(|id| row(&versions.rows[Token(id)])).collect::<Json>(),
                "changes": Json::array::<Json>(&versions.changes),
            })
        };
        self.shown(source).map(function).collect()
    }
}

impl Versions {
    fn new(function: &Function, names: &Names) -> Versions {
        let (numbers, latest, changes, first_size, passes_run, is_kept) = Default::default();
        let rows = Interner::new(function.values.len());
        let mut versions = Versions { numbers, rows, latest, changes, first_size, passes_run, is_kept };
        versions.add(function, names, "lower");
        Versions { first_size: versions.size(), ..versions }
    }

    fn size(&self) -> usize {
        self.latest
            .iter()
            .filter(|&&row| matches!(self.rows[row].kind, RowKind::Instruction | RowKind::Exit(_)))
            .count()
    }

    fn add(&mut self, function: &Function, names: &Names, pass: &str) {
        let intern = |ir::text::Row { text, line, kind }| {
            self.rows.intern(Row { text, line: line.map(|line| (line.file, line.line)), kind })
        };
        let rows: Vec<Token> = crate::dump::rows(function, names, &mut self.numbers).into_iter().map(intern).collect();
        if rows != self.latest {
            self.changes.push(json!({ "pass": pass, "edits": self.edits_to(&rows) }));
            self.latest = rows;
        }
    }

    fn edits_to(&self, rows: &[Token]) -> Json {
        let mut diff = Diff::default();
        diff.compute_with(Algorithm::Myers, &self.latest, rows, self.rows.num_tokens());
        let edit = |hunk: imara_diff::Hunk| {
            let added: Json =
                rows[hunk.after.start as usize..hunk.after.end as usize].iter().map(|row| row.0).collect();
            json!([hunk.before.start, hunk.before.len(), added])
        };
        diff.hunks().map(edit).collect()
    }
}
