//! The compiler proper: definitions flow from the parser through lowering to the code generator.
//!
//! Unoptimized code is generated a batch at a time while parsing goes on, on a second thread once there
//! is enough of it. The optimizer needs the whole unit, so with it everything waits for the end.

use crate::front_end::{FrontEnd, Memory, linter, lowerer};
use crate::options::Options;
use crate::plan::Stage;
use asm::stream::{Directive, Section, SectionKind, Stream};
use base::threads::{Permit, STACK_SIZE};
use base::timer::{self, Phase};
use base::{Error, Result};
use codegen::Generator;
use explain::Audience;
use ir::{Item, Level};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::sync::mpsc;
use std::thread::{Scope, ScopedJoinHandle};
use syntax::Parser;

/// A batch has about this many IR values: enough to be worth waking a thread for.
const BATCH: usize = 2000;
/// Starting a thread costs about as much as a batch, which a short file would never win back.
const BATCHES_BEFORE_THREAD: usize = 2;
/// With this many names, and values still to be compiled, it pays to free the front end.
const LARGE_UNIT: usize = 50_000;

/// Gives nothing, assembly or an object, according to the last `stage`.
pub fn compile(
    parser: &mut Parser,
    options: &Options,
    source: &Path,
    stage: Stage,
    assembler: &asm::Options,
    audience: &mut Audience,
) -> Result<Vec<u8>> {
    let mut front_end = FrontEnd { parser, options, audience };
    match stage {
        Stage::Check => {
            let mut linter = linter(options);
            while front_end.next_definition(&mut linter).is_some() {}
            Ok(Vec::new())
        }
        Stage::Compile => {
            let mut printer = asm::TextPrinter::new(options.target);
            let keeps_directives = options.generation.debug_level > 0;
            printer.notes = options.is_explained.then(|| asm::LineNotes { keeps_directives, ..Default::default() });
            generate(&mut front_end, source, &mut printer)?;
            let (notes, text) = (printer.notes.take(), printer.finish()?);
            if let Some((recorder, notes)) = audience.recorder.as_mut().zip(notes) {
                recorder.compiled(&text, &notes);
            }
            Ok(text)
        }
        _ => {
            let mut writer = asm::ObjectWriter::new(options.target, assembler);
            generate(&mut front_end, source, &mut writer)?;
            timer::time(Phase::Assemble, || writer.finish())
        }
    }
}

fn generate(front_end: &mut FrontEnd, source: &Path, stream: &mut (dyn Stream + Send)) -> Result<()> {
    let (options, generation) = (front_end.options, &front_end.options.generation);
    let settings = generation.for_codegen(source.as_os_str().as_bytes(), &options.language);
    let (mut linter, mut lowerer) = (linter(options), lowerer(options));
    // A page shows the whole file as parsed, even if generating code for the start of it fails.
    let goes_in_batches = generation.level == Level::None && !options.is_explained;
    let mut declarations = Vec::new();
    std::thread::scope(|scope| {
        let mut back_end = BackEnd::Here(Generator::new(options.target, &settings, stream));
        let (mut batch, mut size, mut batches) = (Vec::new(), 0, 0);
        while let Some(definition) = front_end.next_definition(&mut linter) {
            if size >= BATCH && goes_in_batches {
                lowerer.objections.report(&batch, front_end.parser.parts().1);
                if batches >= BATCHES_BEFORE_THREAD {
                    back_end = back_end.move_aside(scope)?;
                }
                front_end.audience.optimized(&batch);
                back_end.take(std::mem::take(&mut batch))?;
                (size, batches) = (0, batches + 1);
            }
            size += front_end.lower(&mut lowerer, definition, &mut batch);
        }
        let is_large = size + front_end.parser.parts().1.names.all().len() >= LARGE_UNIT;
        let memory = if is_large || generation.level > Level::None { Memory::Freed } else { Memory::Kept };
        declarations = front_end.finish(&mut lowerer, &mut batch, memory)?;
        let mut objections = std::mem::take(&mut lowerer.objections);
        if memory == Memory::Freed {
            drop((lowerer, linter));
        }
        if generation.level > Level::None {
            batch = optimize(batch, options, &front_end.optimizer_options())?;
        }
        let (_, context) = front_end.parser.parts();
        objections.report(&batch, context);
        if context.diagnostics.has_errors() {
            return Err(Error::Reported);
        }
        front_end.audience.optimized(&batch);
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

fn optimize(items: Vec<Item>, options: &Options, settings: &opt::Options) -> Result<Vec<Item>> {
    let optimizer = &options.generation.optimizer;
    let mut items = timer::time(Phase::Optimize, || opt::optimize(items, settings));
    if !optimizer.remarks.is_empty() {
        optimizer.deliver(&settings.remarks)?;
        if options.generation.debug_level == 0 && !options.is_explained {
            items.retain_mut(Item::forget_lines);
        }
    }
    Ok(items)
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
