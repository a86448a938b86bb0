//! The stack of open files: `#include`, the end of a file, and what is read before the main one.

use crate::directive::Directive;
use crate::event::{Event, Step};
use crate::header_name::HeaderName;
use crate::lex::Cursor;
use crate::precompiled::Mark;
use crate::search::{Found, Start};
use crate::token::{Kind, Token};
use crate::{Definition, Forced, Input, Options, Preprocessor, Syntax, message, scan};
use base::diagnostic::Warning;
use base::language::Standard;
use base::name::Name;
use base::source::{FileId, LineMarker, Position};
use base::{Dependency, Error, as_path};
use std::collections::VecDeque;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

/// The same as gcc's limit.
const DEEPEST: usize = 200;
/// Within that depth, a header that includes itself twice would still never be done.
const MOST_READINGS: usize = 1_000_000;

pub struct Files {
    open: Vec<OpenFile>,
    /// What is still to be read once the open files are done. The main file is last.
    waiting: VecDeque<Waiting>,
    main_path: PathBuf,
    main: Option<FileId>,
    /// The outermost open file is for `-imacros`.
    pub is_discarding: bool,
    /// The C library's headers were looked for, and are not there.
    lacks_library: bool,
    pub records_macros: bool,
    pub events: Vec<Event>,
}

struct OpenFile {
    file: FileId,
    found: Found,
    step: Step,
    /// Where the includer goes on.
    resume: Cursor,
    outer_conditionals: usize,
    /// The first byte that is not white space or in a comment.
    first_token: Position,
}

enum Waiting {
    Predefined,
    Definition(Definition),
    Forced(Forced),
    Main(Input),
}

impl Files {
    pub fn new(options: &Options, input: Input) -> Files {
        let main_path = match &input {
            Input::File(path) if path == Path::new("-") => "<stdin>".into(),
            Input::File(path) | Input::Text { path, .. } => path.clone(),
        };
        let mut waiting = VecDeque::new();
        if options.syntax != Syntax::Preprocessed {
            waiting.push_back(Waiting::Predefined);
            waiting.extend(options.definitions.iter().cloned().map(Waiting::Definition));
            waiting.extend(options.forced.iter().cloned().map(Waiting::Forced));
        }
        waiting.push_back(Waiting::Main(input));
        let (open, events) = (Vec::with_capacity(16), Vec::new());
        let records_macros = options.record_history;
        Files {
            open,
            waiting,
            main_path,
            main: None,
            is_discarding: false,
            lacks_library: false,
            records_macros,
            events,
        }
    }
}

impl Definition {
    fn directive(&self) -> Vec<u8> {
        let (Definition::Define(text) | Definition::Undefine(text)) = self;
        let line = text.split(|&byte| byte == b'\n').next().unwrap_or_default();
        match (self, line.iter().position(|&byte| byte == b'=')) {
            (Definition::Undefine(_), _) => [b"#undef ", line].concat(),
            (_, Some(equals)) => [b"#define ", &line[..equals], b" ", &line[equals + 1..]].concat(),
            (_, None) => [b"#define ", line, b" 1"].concat(),
        }
    }
}

impl Preprocessor<'_> {
    /// The main file, as the command line names it.
    pub fn main_path(&self) -> &Path {
        &self.files.main_path
    }

    /// What has happened to files and macros so far, if [`Options::record_history`] is set.
    pub fn history(&self) -> &[Event] {
        &self.files.events
    }

    #[inline]
    pub(crate) fn in_system_file(&self) -> bool {
        self.files.open.last().is_some_and(|open| open.found.is_system)
    }

    /// Follows every change of [`in_system_file`](Self::in_system_file).
    fn adapt_dialect(&mut self) {
        let language = &self.context.language;
        self.dialect.line_comments = language.gnu || language.standard >= Standard::C99 || self.in_system_file();
    }

    pub(crate) fn current_path(&self) -> &Path {
        self.files.open.last().map_or(Path::new(""), |open| &self.context.sources.file(open.file).path)
    }

    pub(crate) fn next_folder(&self) -> usize {
        self.files.open.last().map_or(0, |open| open.found.next_folder)
    }

    pub(crate) fn outer_conditionals(&self) -> usize {
        self.files.open.last().map_or(0, |open| open.outer_conditionals)
    }

    pub(crate) fn include_level(&self) -> usize {
        (self.files.open.len() + usize::from(self.files.main.is_none())).saturating_sub(1)
    }

    pub(crate) fn is_first_in_file(&self, position: Position) -> bool {
        self.files.open.last().is_some_and(|open| open.first_token == position)
    }

    pub(crate) fn is_in_main_file(&self, position: Position) -> bool {
        self.files.main.is_some_and(|main| self.context.sources.file(main).range.contains(&position.0))
    }

    pub(crate) fn set_guard(&mut self, guard: Name) {
        if let Some(open) = self.files.open.last() {
            self.headers.all[open.found.header].guard = Some(guard);
        }
    }

    /// `#pragma once`.
    pub(crate) fn never_again(&mut self) {
        if let Some(open) = self.files.open.last() {
            self.headers.make_once(&self.context.sources, open.found.header);
        }
    }

    pub(crate) fn record(&mut self, event: Event) {
        if self.is_printing {
            self.ready.push(Token::new(Kind::Event, Position::NOWHERE, self.files.events.len() as u32));
        }
        if self.is_printing || self.options.record_history {
            self.files.events.push(event);
        }
    }

    /// Has the rest of the current file reported as `marker` says.
    pub(crate) fn mark_line(&mut self, marker: LineMarker, step: Step, from: Position) {
        let Some(open) = self.files.open.last_mut() else { return };
        let to = marker.start;
        open.found.is_system = marker.is_system;
        self.context.sources.add_marker(open.file, marker);
        self.adapt_dialect();
        self.record(Event::Move { step, from, to });
    }

    pub(crate) fn include(&mut self, directive: Directive, hash: Token) {
        match directive {
            Directive::IncludeNext if self.include_level() == 0 => {
                self.report(hash.position, message::NEXT_IN_MAIN, &[])
            }
            Directive::Import => self.report(hash.position, message::IMPORT, &[]),
            _ => {}
        }
        let position = Position(scan::indentation_end(self.context.sources.text(), self.cursor.at) as u32);
        let name = self.header_name(hash).inspect(|_| self.expect_end("include"));
        self.end_directive();
        let Some(name) = name else { return };
        let is_next = directive == Directive::IncludeNext && self.include_level() > 0;
        let is_opening = self.files.open.len() == 1 && self.is_first_in_file(hash.position);
        let found = match is_next {
            true => self.find_header(&name.path, Start::Next, position),
            false if is_opening => self.find_first_header(&name.path, Start::of(&name), position),
            false => self.find_header(&name.path, Start::of(&name), position),
        };
        let Some(found) = found else { return self.missing_header(&name, position) };
        if self.files.open.len() >= DEEPEST {
            return self.stop(position, message::INCLUDED_TOO_DEEPLY, &[&DEEPEST]);
        } else if self.context.sources.files().len() > MOST_READINGS {
            return self.stop(position, message::INCLUDED_TOO_OFTEN, &[&MOST_READINGS]);
        }
        let found = Found { is_system: found.is_system || self.in_system_file(), ..found };
        if is_opening && self.load_precompiled(found, Some(position)) {
            return;
        } else if directive != Directive::Import || !self.headers.all[found.header].was_entered {
            self.enter_header(found, Some(position));
        }
        self.headers.all[found.header].is_once |= directive == Directive::Import;
    }

    pub(crate) fn missing_header(&mut self, name: &HeaderName, position: Position) {
        let path = as_path(&name.path);
        if self.options.allow_missing {
            let is_system = name.is_angled || self.in_system_file();
            return self.context.dependencies.push(Dependency { path: path.into(), is_system });
        }
        if self.files.lacks_library && name.is_angled {
            return self.stop(position, message::NO_LIBRARY, &[&path.display(), &self.options.library_package]);
        }
        self.stop(position, message::NOT_FOUND, &[&path.display()]);
    }

    /// Starts on a header, unless it is known to have nothing more to say. Returns whether it did.
    fn enter_header(&mut self, found: Found, from: Option<Position>) -> bool {
        let header = &self.headers.all[found.header];
        let is_guarded = header.guard.is_some_and(|guard| self.macros.named(guard).is_some());
        if is_guarded || self.headers.is_once(&self.context.sources, found.header) {
            return false;
        }
        let header = &self.headers.all[found.header];
        let path = &self.context.sources.file(header.file).path;
        if !header.was_entered && !header.is_built_in {
            self.context.dependencies.push(Dependency { path: path.clone(), is_system: found.is_system });
        }
        if self.options.list_includes && from.is_some() {
            let line = [&b".".repeat(self.files.open.len()), &b" "[..], path.as_os_str().as_bytes(), b"\n"].concat();
            self.context.diagnostics.print(&line);
        }
        self.enter(found, from, Step::Enter);
        true
    }

    fn enter(&mut self, found: Found, from: Option<Position>, step: Step) {
        let header = &mut self.headers.all[found.header];
        let (first_reading, is_repeat) = (header.file, std::mem::replace(&mut header.was_entered, true));
        let file = match is_repeat {
            false => first_reading,
            true => match self.copy_file(first_reading) {
                Ok(copy) => copy,
                Err(cause) => return self.stop(from.unwrap_or_default(), message::OUT_OF_ROOM, &[&cause]),
            },
        };
        let source = self.context.sources.file_mut(file);
        (source.included_from, source.is_system) = (from, found.is_system);
        let cursor = Cursor::at_start_of(source.range.clone());
        let first_token = Position(scan::next_significant(self.context.sources.text(), cursor.at, cursor.end) as u32);
        let (resume, outer_conditionals) = (std::mem::replace(&mut self.cursor, cursor), self.conditionals.len());
        self.files.open.push(OpenFile { file, found, step, resume, outer_conditionals, first_token });
        self.adapt_dialect();
        self.record(Event::Move { step, from: from.unwrap_or_default(), to: cursor.position() });
    }

    /// A second reading needs positions of its own.
    fn copy_file(&mut self, file: FileId) -> std::io::Result<FileId> {
        let source = self.context.sources.file(file);
        let (path, range) = (source.path.clone(), source.range.start as usize..source.range.end as usize);
        self.context.sources.add_file_with(path, |text| {
            text.extend_from_within(range);
            Ok(())
        })
    }

    /// At the end of a file, goes on with whatever is next. Returns whether anything is.
    pub(crate) fn leave_file(&mut self) -> bool {
        self.abandon_conditionals();
        let left = self.files.open.pop();
        if let Some(left) = left.as_ref().filter(|_| !self.files.open.is_empty()) {
            let from = std::mem::replace(&mut self.cursor, left.resume).position();
            self.adapt_dialect();
            self.record(Event::Move { step: Step::Return, from, to: Position(self.cursor.at as u32 + 1) });
            return true;
        }
        if left.is_some_and(|left| left.step == Step::Enter) {
            self.record(Event::Move { step: Step::Return, from: self.cursor.position(), to: Position::NOWHERE });
        }
        self.files.is_discarding = false;
        match self.files.waiting.pop_front() {
            Some(next) => self.start(next),
            None => return self.finish(),
        }
        true
    }

    fn finish(&mut self) -> bool {
        if self.context.diagnostics.is_enabled(Warning::UnusedMacros) {
            for id in self.macros.all.ids() {
                if self.macros.named(self.macros.all[id].name) == Some(id) {
                    self.check_used(id);
                    self.macros.all[id].is_used = true;
                }
            }
        }
        false
    }

    fn start(&mut self, next: Waiting) {
        let (options, main_path) = (self.options, self.files.main_path.clone());
        let (is_system, is_main) = (matches!(next, Waiting::Predefined), matches!(next, Waiting::Main(_)));
        let earlier_mark = self.precompiled.mark;
        self.precompiled.mark = self.mark();
        let header = match next {
            Waiting::Forced(forced) => return self.start_forced(&forced),
            Waiting::Predefined => self.add_header("<built-in>".into(), options.predefined.as_bytes()),
            Waiting::Definition(definition) => self.add_header("<command-line>".into(), &definition.directive()[..]),
            Waiting::Main(Input::Text { text, .. }) => self.add_header(main_path, &text[..]),
            Waiting::Main(Input::File(path)) if path == Path::new("-") => self.add_header(main_path, std::io::stdin()),
            Waiting::Main(Input::File(path)) => self.read_header(&path, false),
        };
        match header {
            Ok(header) => {
                let found = Found { header, next_folder: 0, is_system };
                if is_main && options.is_header {
                    return self.start_main_header(found, earlier_mark);
                }
                self.files.main = is_main.then(|| self.headers.all[header].file);
                self.enter(found, None, Step::Stay);
            }
            Err(cause) => {
                let path = self.files.main_path.clone();
                self.stop(Position::NOWHERE, message::UNREADABLE, &[&path.display(), &Error::reason(&cause)]);
            }
        }
    }

    /// CMake precompiles a header by naming it in `-include`, with a main file that is empty.
    fn start_main_header(&mut self, found: Found, earlier_mark: Mark) {
        let range = self.context.sources.file(self.headers.all[found.header].file).range.clone();
        let (start, end) = (range.start as usize, range.end as usize);
        let is_empty = scan::next_significant(self.context.sources.text(), start, end) >= end;
        if is_empty && matches!(self.options.forced.last(), Some(Forced::Text(_))) {
            self.precompiled.mark = earlier_mark;
        } else {
            self.enter_header(found, None);
        }
    }

    fn start_forced(&mut self, forced: &Forced) {
        let (Forced::Implicit(path) | Forced::Macros(path) | Forced::Text(path)) = forced;
        let name =
            HeaderName { path: path.as_os_str().as_bytes().into(), is_angled: matches!(forced, Forced::Implicit(_)) };
        let start = if name.is_angled { Start::Angled } else { Start::WorkingFolder };
        let may_be_precompiled = matches!(forced, Forced::Text(_));
        let find = if may_be_precompiled { Self::find_first_header } else { Self::find_header };
        match find(self, &name.path, start, Position::NOWHERE) {
            Some(found) if may_be_precompiled && self.load_precompiled(found, None) => {}
            Some(found) => {
                self.files.is_discarding = self.enter_header(found, None) && matches!(forced, Forced::Macros(_))
            }
            None if name.is_angled => {
                self.files.lacks_library = self.find_header(b"stdio.h", start, Position::NOWHERE).is_none()
            }
            None => self.missing_header(&name, Position::NOWHERE),
        }
    }
}
