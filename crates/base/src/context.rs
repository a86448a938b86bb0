//! What the stages of one compilation share.

use crate::diagnostic::{Diagnostics, Message, WarningOptions};
use crate::language::Language;
use crate::name::Names;
use crate::source::{Position, SourceMap};
use std::fmt::Display;

pub struct Context {
    pub language: Language,
    pub names: Names,
    pub sources: SourceMap,
    pub diagnostics: Diagnostics,
    /// The files that the result depends on, apart from the main one, in order of first use.
    pub dependencies: Vec<Dependency>,
}

pub struct Dependency {
    pub path: std::path::PathBuf,
    pub is_system: bool,
}

impl Context {
    pub fn new(language: Language, warnings: WarningOptions) -> Context {
        // Room for the names in a few system headers, so that the table seldom has to grow.
        let names = Names::with_capacity(4096);
        Context {
            language,
            names,
            sources: SourceMap::default(),
            diagnostics: Diagnostics::new(warnings),
            dependencies: Vec::new(),
        }
    }

    #[cold]
    pub fn report(&mut self, position: Position, message: Message, arguments: &[&dyn Display]) {
        self.diagnostics.report_naming(&self.sources, Some(&self.names), position, message, arguments);
    }
}
