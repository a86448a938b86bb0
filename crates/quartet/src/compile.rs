//! The compiler proper: definitions flow from the parser through lowering to the code generator.
//!
//! Unoptimized code is generated a batch at a time while parsing goes on, on a second thread once there
//! is enough of it. The optimizer needs the whole unit, so with it everything waits for the end.

use crate::options::Options;
use crate::plan::Stage;
use asm::stream::{Directive, Section, SectionKind, Stream};
use base::diagnostic::Warning;
use base::threads::{Permit, STACK_SIZE};
use base::timer::{self, Phase};
use base::{Error, Result};
use codegen::Generator;
use ir::{Item, Level};
use lint::Linter;
use lower::Lowerer;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::sync::mpsc;
use std::thread::{Scope, ScopedJoinHandle};
use syntax::Parser;
use syntax::tree::Definition;

/// A batch has about this many IR values: enough to be worth waking a thread for.
const BATCH: usize = 2000;
/// Starting a thread costs about as much as a batch, which a short file would never win back.
const BATCHES_BEFORE_THREAD: usize = 2;

/// Gives nothing, assembly or an object, according to the last `stage`.
pub fn compile(
    parser: &mut Parser,
    options: &Options,
    source: &Path,
    stage: Stage,
    assembler: &asm::Options,
) -> Result<Vec<u8>> {
    match stage {
        Stage::Check => {
            let mut linter = linter(options);
            while next_definition(parser, &mut linter, options).is_some() {}
            Ok(Vec::new())
        }
        Stage::Compile => {
            let mut printer = asm::TextPrinter::new(options.target);
            generate(parser, options, source, &mut printer)?;
            printer.finish()
        }
        _ => {
            let mut writer = asm::ObjectWriter::new(options.target, assembler);
            generate(parser, options, source, &mut writer)?;
            timer::time(Phase::Assemble, || writer.finish())
        }
    }
}

fn generate(parser: &mut Parser, options: &Options, source: &Path, stream: &mut (dyn Stream + Send)) -> Result<()> {
    let generation = &options.generation;
    let settings = generation.for_codegen(source.as_os_str().as_bytes());
    let mut linter = linter(options);
    let mut lowerer = Lowerer::new(options.target, generation.for_lowering());
    let mut declarations = Vec::new();
    std::thread::scope(|scope| {
        let mut back_end = BackEnd::Here(Generator::new(options.target, &settings, stream));
        let (mut batch, mut size, mut batches) = (Vec::new(), 0, 0);
        while let Some(definition) = next_definition(parser, &mut linter, options) {
            let (unit, context) = parser.parts();
            if !context.diagnostics.has_errors() {
                timer::time(Phase::Lower, || lowerer.define(unit, context, definition));
                batch.extend(ready_items(&mut lowerer, options).inspect(|item| size += item.size()));
            }
            if size >= BATCH && generation.level == Level::None && !context.diagnostics.has_errors() {
                lowerer.objections.report(&batch, context);
                if batches >= BATCHES_BEFORE_THREAD {
                    back_end = back_end.move_aside(scope)?;
                }
                back_end.take(std::mem::take(&mut batch))?;
                (size, batches) = (0, batches + 1);
            }
        }
        if generation.debug_level >= 3 {
            lowerer.describe_macros(parser.preprocessor());
        }
        let (unit, context) = parser.parts();
        if !context.diagnostics.has_errors() {
            timer::time(Phase::Lower, || lowerer.finish(unit, context));
        }
        if context.diagnostics.has_errors() {
            return Err(Error::Reported);
        } else if !options.warnings.is_refused(Warning::LtoTypeMismatch) {
            declarations = timer::time(Phase::Lower, || lowerer.declaration_records(unit, context));
        }
        batch.extend(ready_items(&mut lowerer, options));
        let mut objections = std::mem::take(&mut lowerer.objections);
        if generation.level > Level::None {
            drop((lowerer, linter));
            parser.release_unit();
            batch = optimize(batch, options)?;
        }
        let (_, context) = parser.parts();
        objections.report(&batch, context);
        if context.diagnostics.has_errors() {
            return Err(Error::Reported);
        }
        back_end.finish(batch)
    })?;
    write_declarations(&declarations, stream);
    Ok(())
}

/// They pass by the optimizer and the code generator, which have nothing to say about them.
fn write_declarations(records: &[u8], stream: &mut dyn Stream) {
    if !records.is_empty() {
        let (name, kind) = (base::declarations::SECTION.as_bytes(), SectionKind::Contents);
        stream.directive(Directive::Section(Section { name, flags: Some("e"), kind, entry_size: 0, group: None }));
        stream.directive(Directive::Bytes(records));
    }
}

fn optimize(items: Vec<Item>, options: &Options) -> Result<Vec<Item>> {
    let optimizer = &options.generation.optimizer;
    let settings = optimizer.settings(options.target);
    let mut items = timer::time(Phase::Optimize, || opt::optimize(items, &settings));
    if !optimizer.remarks.is_empty() {
        optimizer.deliver(&settings.remarks)?;
        if options.generation.debug_level == 0 {
            items.retain_mut(Item::forget_lines);
        }
    }
    Ok(items)
}

fn linter(options: &Options) -> Linter {
    Linter::new(options.generation.level > Level::Basic)
}

fn next_definition(parser: &mut Parser, linter: &mut Linter, options: &Options) -> Option<Definition> {
    let definition = timer::time(Phase::Parse, || parser.next_definition());
    let (unit, context) = parser.parts();
    timer::time(Phase::Lint, || match definition {
        Some(definition) => linter.definition(unit, context, definition),
        None => linter.finish(unit, context),
    });
    if let (true, Some(Definition::Function(function))) = (options.announce, definition) {
        unit.symbols[unit.functions[function].symbol].name.inspect(|&name| eprint!(" {}", context.names.show(name)));
    }
    definition
}

/// In an unoptimized unit, a function may still ask for the optimizer.
fn ready_items(lowerer: &mut Lowerer, options: &Options) -> impl Iterator<Item = Item> {
    lowerer.items().map(|mut item| {
        if let (Item::Function(function), Level::None) = (&mut item, options.generation.level)
            && function.traits.level > Level::None
        {
            timer::time(Phase::Optimize, || {
                opt::optimize_alone(function, &options.generation.optimizer.settings(options.target))
            });
        }
        item
    })
}

enum BackEnd<'scope> {
    Here(Generator<'scope>),
    Beside {
        batches: mpsc::Sender<Vec<Item>>,
        /// Batches come back to be freed, so that this thread can use their memory again.
        finished: mpsc::Receiver<Vec<Item>>,
        thread: ScopedJoinHandle<'scope, Result<Generator<'scope>>>,
    },
}

impl<'scope> BackEnd<'scope> {
    /// Moves to a thread of its own, if a core is idle.
    fn move_aside(self, scope: &'scope Scope<'scope, '_>) -> Result<BackEnd<'scope>> {
        match self {
            BackEnd::Here(generator) if let Some(permit) = Permit::acquire() => {
                BackEnd::start(generator, permit, scope)
            }
            _ => Ok(self),
        }
    }

    fn take(&mut self, mut batch: Vec<Item>) -> Result<()> {
        match self {
            BackEnd::Here(generator) => generator.items(&mut batch),
            BackEnd::Beside { batches, finished, .. } => {
                // If the thread has stopped, its error is collected at the end.
                _ = batches.send(batch);
                finished.try_iter().for_each(drop);
                Ok(())
            }
        }
    }

    fn start(
        mut generator: Generator<'scope>,
        permit: Permit,
        scope: &'scope Scope<'scope, '_>,
    ) -> Result<BackEnd<'scope>> {
        let ((batches, waiting), (give_back, finished)) = (mpsc::channel::<Vec<Item>>(), mpsc::channel());
        let work = move || {
            let _permit = permit;
            for mut batch in waiting {
                generator.items(&mut batch)?;
                _ = give_back.send(batch);
            }
            Ok(generator)
        };
        let thread = std::thread::Builder::new().stack_size(STACK_SIZE).spawn_scoped(scope, work);
        Ok(BackEnd::Beside {
            batches,
            finished,
            thread: thread.map_err(|cause| base::error!("cannot start a thread: {cause}"))?,
        })
    }

    fn finish(self, last: Vec<Item>) -> Result<()> {
        let generator = match self {
            BackEnd::Here(generator) => generator,
            BackEnd::Beside { batches, thread, .. } => {
                drop(batches);
                thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?
            }
        };
        generator.finish(last)
    }
}
