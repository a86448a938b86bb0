//! The compiler's first half: each definition is parsed, checked for warnings and lowered to IR.

use crate::options::Options;
use base::diagnostic::Warning;
use base::timer::{self, Phase};
use base::{Error, Result};
use explain::Audience;
use ir::{Item, Level};
use lint::Linter;
use lower::{Detail, Lowerer};
use syntax::Parser;
use syntax::tree::Definition;

pub fn linter(options: &Options) -> Linter {
    Linter::new(options.generation.level > Level::Basic)
}

/// A page needs each instruction's source line, with or without `-g`.
pub fn lowerer(options: &Options) -> Lowerer {
    let mut settings = options.generation.for_lowering();
    if options.is_explained && settings.debug == Detail::None {
        settings.debug = Detail::Lines;
    }
    Lowerer::new(options.target, settings)
}

pub struct FrontEnd<'a, 'source> {
    pub parser: &'a mut Parser<'source>,
    pub options: &'a Options,
    pub audience: &'a mut Audience,
}

/// What the front end frees serves the later stages. For a short unoptimized file, that is not worth the time.
#[derive(Clone, Copy, PartialEq)]
pub enum Memory {
    Kept,
    Freed,
}

impl<'source> FrontEnd<'_, 'source> {
    pub fn next_definition(&mut self, linter: &mut Linter) -> Option<Definition> {
        let definition = timer::time(Phase::Parse, || self.parser.next_definition());
        let (unit, context) = self.parser.parts();
        let Some(definition) = definition else {
            timer::time(Phase::Lint, || linter.finish(unit, context));
            self.audience.recorder.iter_mut().for_each(|recorder| recorder.parsed(self.parser));
            return None;
        };
        timer::time(Phase::Lint, || linter.definition(unit, context, definition));
        self.audience.defined(unit, context, definition);
        if let (true, Definition::Function(function)) = (self.options.announce, definition) {
            unit.symbols[unit.functions[function].symbol]
                .name
                .inspect(|&name| base::stderr::print(format!(" {}", context.names.show(name))));
        }
        Some(definition)
    }

    /// Returns how much the batch has grown. After an error, nothing more is lowered.
    pub fn lower(&mut self, lowerer: &mut Lowerer, definition: Definition, batch: &mut Vec<Item>) -> usize {
        let (unit, context) = self.parser.parts();
        if !context.diagnostics.has_errors() {
            timer::time(Phase::Lower, || lowerer.define(unit, context, definition));
        }
        if context.diagnostics.has_errors() { 0 } else { self.collect(lowerer, batch) }
    }

    /// Lowers the rest. Returns the records by which the linker checks types across files.
    pub fn finish(&mut self, lowerer: &mut Lowerer, batch: &mut Vec<Item>, memory: Memory) -> Result<Vec<u8>> {
        if self.options.generation.debug_level >= 3 {
            lowerer.describe_macros(self.parser.preprocessor());
        }
        self.release(memory, Parser::release_scopes);
        let (unit, context) = self.parser.parts();
        if !context.diagnostics.has_errors() {
            timer::time(Phase::Lower, || lowerer.finish(unit, context));
        }
        if context.diagnostics.has_errors() {
            return Err(Error::Reported);
        }
        let declarations = (!self.options.warnings.is_refused(Warning::LtoTypeMismatch))
            .then(|| timer::time(Phase::Lower, || lowerer.declaration_records(unit, context)));
        self.release(memory, Parser::release_symbols);
        let (unit, context) = self.parser.parts();
        timer::time(Phase::Lower, || lowerer.describe_unit(&unit.types, context));
        self.release(memory, Parser::release_unit);
        self.collect(lowerer, batch);
        Ok(declarations.unwrap_or_default())
    }

    fn release(&mut self, memory: Memory, part: fn(&mut Parser<'source>)) {
        if memory == Memory::Freed {
            part(self.parser);
        }
    }

    /// In an unoptimized unit, a function may still ask for the optimizer.
    fn collect(&mut self, lowerer: &mut Lowerer, batch: &mut Vec<Item>) -> usize {
        let mut size = 0;
        for mut item in lowerer.items() {
            self.audience.lowered(&item);
            if let (Item::Function(function), Level::None) = (&mut item, self.options.generation.level)
                && function.traits.level > Level::None
            {
                timer::time(Phase::Optimize, || opt::optimize_alone(function, &self.optimizer_options()));
            }
            size += item.size();
            batch.push(item);
        }
        size
    }

    pub fn optimizer_options(&self) -> opt::Options {
        opt::Options {
            watcher: self.audience.pass_watcher(),
            ..self.options.generation.optimizer.settings(self.options.target)
        }
    }
}
