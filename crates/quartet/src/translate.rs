//! One job: a source file through the stages that the plan gives it.
//!
//! C goes from tokens to an object with no text in between, unless `-save-temps` or `quartet explain` asks
//! to see it.

use crate::options::Options;
use crate::options::preprocessor::RuleUse;
use crate::plan::{FileType, Job, Stage};
use crate::preprocessing::preprocessor_options;
use crate::{compile, dumping};
use base::diagnostic::WarningOptions;
use base::input::Contents;
use base::output::{self, Kind, Output};
use base::timer::{self, Phase};
use base::{Context, Error, Result};
use explain::{Audience, Dump, Recorder};
use preprocess::{Input, Listing, Preprocessor};
use std::ffi::OsString;
use std::io::Write;
use std::os::unix::ffi::OsStringExt;
use std::path::Path;

pub struct Outcome {
    /// Held back, so that files compiled side by side do not mix theirs.
    pub diagnostics: Vec<u8>,
    /// The object, if it is to be linked.
    pub result: Result<Vec<u8>>,
    /// For `quartet explain`.
    pub record: Option<Box<explain::Unit>>,
}

struct Translation<'a> {
    options: &'a Options,
    job: &'a Job<'a>,
    warnings: WarningOptions,
    diagnostics: Vec<u8>,
    audience: Audience,
    /// No job follows, so memory is left for the end of the process to free.
    is_only_job: bool,
}

pub fn translate(options: &Options, job: &Job, is_only_job: bool) -> Outcome {
    let recorder =
        options.is_explained.then(|| Recorder::new(options.target, job.path, &options.generation.prefix_map));
    let audience = Audience { dumps: options.dumps.iter().map(Dump::new).collect(), recorder };
    let mut translation = Translation {
        options,
        job,
        warnings: options.warnings.clone(),
        diagnostics: Vec::new(),
        audience,
        is_only_job,
    };
    let result = translation.run();
    let record = translation.audience.recorder.map(|recorder| Box::new(recorder.finish(result.is_err())));
    Outcome { diagnostics: translation.diagnostics, result, record }
}

impl Translation<'_> {
    fn run(&mut self) -> Result<Vec<u8>> {
        let Job { path, file_type, .. } = *self.job;
        let product = match (file_type, self.options.stage) {
            (_, Stage::Preprocess) | (FileType::AssemblyWithMacros, Stage::Compile) => {
                return self.write_listing().map(|()| Vec::new());
            }
            (FileType::AssemblyWithMacros, Stage::Check) => self.preprocess_to_memory("s")?,
            (FileType::AssemblyWithMacros, _) => {
                self.preprocess_to_memory("s").and_then(|text| self.assemble(&text))?
            }
            (FileType::Assembly, _) => self.assemble(&Contents::of(path)?)?,
            (FileType::Header, _) => self.precompile()?,
            (FileType::C | FileType::Preprocessed, _) => {
                let product = self.compile_c()?;
                self.audience.dumps.iter().try_for_each(|dump| dumping::write(self.options, self.job, dump))?;
                product
            }
        };
        match &self.job.output {
            Some(output) => timer::time(Phase::Assemble, || output::write(output, Kind::Data, &product))?,
            None if self.options.stage == Stage::Link => self.keep("o", &product)?,
            None => {}
        }
        Ok(product)
    }

    /// Runs `work` with a preprocessor that is at the start of `input`, then writes the rule for make.
    fn with_preprocessor<R>(
        &mut self,
        input: Input,
        file_type: FileType,
        work: impl FnOnce(Preprocessor, &mut Audience) -> Result<R>,
    ) -> Result<R> {
        let options = self.options;
        let settings = preprocessor_options(options, file_type)?;
        let mut context = Context::new(options.language.clone(), self.warnings.clone());
        syntax::prepare(&mut context);
        let features = syntax::features(options.target);
        let preprocessor = Preprocessor::new(&mut context, options.target, &settings, features, input);
        let result = work(preprocessor, &mut self.audience);
        self.diagnostics.extend(context.diagnostics.take_text());
        let result = if context.diagnostics.has_errors() { Err(Error::Reported) } else { result };
        if result.is_ok() && file_type == self.job.file_type {
            self.write_rule(&context)?;
        }
        if self.is_only_job {
            std::mem::forget(context);
        }
        result
    }

    fn write_rule(&self, context: &Context) -> Result<()> {
        let Some(path) = self.job.rule_file(self.options) else { return Ok(()) };
        let mut rule = self.options.preprocessor.dependencies.rule.clone();
        if rule.targets.is_empty() {
            rule.targets.push(base::makefile::quote(&self.job.rule_target(self.options)));
        }
        output::refuse_overwriting(&path, [self.job.path])?;
        output::write(&path, Kind::Data, &rule.text(self.job.path, &context.dependencies))
    }

    /// `-E` and `-M`.
    fn write_listing(&mut self) -> Result<()> {
        let (options, job) = (self.options, self.job);
        if options.preprocessor.dependencies.wanted == Some(RuleUse::Instead) {
            return self.with_preprocessor(Input::File(job.path.into()), job.file_type, |mut preprocessor, _| {
                preprocessor.run_to_end();
                Ok(())
            });
        }
        let path = job.output.as_deref().unwrap_or(Path::new("-"));
        let output = Output::create(path, Kind::Data)?;
        self.print(options.preprocessor.listing, &mut output.file(), path)?;
        output.commit()
    }

    fn print(&mut self, listing: Listing, output: &mut dyn Write, path: &Path) -> Result<()> {
        self.with_preprocessor(Input::File(self.job.path.into()), self.job.file_type, |mut preprocessor, audience| {
            let printed = preprocessor.print(listing, output);
            audience.recorder.iter_mut().for_each(|recorder| recorder.preprocessed(&preprocessor));
            printed.map_err(|cause| Error::io("write", path, &cause))
        })
    }

    fn preprocess_to_memory(&mut self, suffix: &str) -> Result<Vec<u8>> {
        let mut text = Vec::new();
        self.print(Listing::default(), &mut text, self.job.path)?;
        self.keep(suffix, &text).map(|()| text)
    }

    /// `-save-temps`.
    fn keep(&self, suffix: &str, contents: &[u8]) -> Result<()> {
        let Some(path) = self.job.kept_file(self.options, suffix) else { return Ok(()) };
        output::refuse_overwriting(&path, [self.job.path])?;
        output::write(&path, Kind::Data, contents)
    }

    /// A precompiled header holds tokens, but a header that does not compile should be refused now.
    fn precompile(&mut self) -> Result<Vec<u8>> {
        let input = || Input::File(self.job.path.into());
        let (first, second) = (input(), input());
        let saved =
            self.with_preprocessor(first, FileType::Header, |mut preprocessor, _| Ok(preprocessor.precompile()))?;
        // The preprocessor's warnings have been given, and the compiler's come where the header is used.
        self.warnings.silent = true;
        self.compile(second, FileType::Header, Stage::Check).map(|_| saved)
    }

    fn compile_c(&mut self) -> Result<Vec<u8>> {
        let (&Job { path, file_type, .. }, stage) = (self.job, self.options.stage);
        let keeps_temps = self.options.save_temps.is_some();
        let (input, file_type) = match file_type {
            _ if self.options.script.as_deref() == Some(path) => (without_first_line(path)?, file_type),
            FileType::C if keeps_temps => {
                (Input::Text { path: path.into(), text: self.preprocess_to_memory("i")? }, FileType::Preprocessed)
            }
            _ => (Input::File(path.into()), file_type),
        };
        if !keeps_temps && !self.options.is_explained {
            return self.compile(input, file_type, stage);
        }
        let assembly = self.compile(input, file_type, stage.min(Stage::Compile))?;
        if stage <= Stage::Compile {
            return Ok(assembly);
        }
        self.keep("s", &assembly)?;
        self.assemble(&assembly)
    }

    /// Gives nothing, assembly or an object, according to the last `stage`.
    fn compile(&mut self, input: Input, file_type: FileType, stage: Stage) -> Result<Vec<u8>> {
        let (options, source, is_only_job) = (self.options, self.job.path, self.is_only_job);
        let assembler = asm::Options::parse(&assembler_arguments(options, file_type))?;
        self.with_preprocessor(input, file_type, |preprocessor, audience| {
            let mut parser = syntax::Parser::new(preprocessor, options.target);
            let product = compile::compile(&mut parser, options, source, stage, &assembler, audience);
            if is_only_job {
                std::mem::forget(parser);
            }
            product
        })
    }

    fn assemble(&mut self, text: &[u8]) -> Result<Vec<u8>> {
        let (target, path) = (self.options.target, self.job.path);
        let settings = asm::Options::parse(&assembler_arguments(self.options, self.job.file_type))?;
        let Some(recorder) = &mut self.audience.recorder else {
            return timer::time(Phase::Assemble, || asm::assemble(target, &settings, path, text));
        };
        recorder.assembling(text);
        let (object, listing) = asm::assemble_and_list(target, &settings, path, text)?;
        recorder.assembled(&object, &listing).map(|()| object)
    }
}

/// The line is left empty, so that the others keep their numbers.
fn without_first_line(path: &Path) -> Result<Input> {
    let mut text = Contents::of(path)?.to_vec();
    text.drain(..text.iter().position(|&byte| byte == b'\n').unwrap_or(text.len()));
    Ok(Input::Text { path: path.into(), text })
}

/// The options that `as` would be given for a file of this type.
pub fn assembler_arguments(options: &Options, file_type: FileType) -> Vec<OsString> {
    let (generation, mut words) = (&options.generation, Vec::<OsString>::new());
    // The compiler writes its own debug information, with the paths already rewritten.
    let is_handwritten = matches!(file_type, FileType::Assembly | FileType::AssemblyWithMacros);
    if generation.debug_level > 0 && is_handwritten {
        words.push(if generation.dwarf_4 { "--gdwarf-4" } else { "--gdwarf-5" }.into());
    }
    for (old, new) in generation.prefix_map.0.iter().filter(|_| is_handwritten) {
        words.extend(["--debug-prefix-map".into(), OsString::from_vec([old, &b"="[..], new].concat())]);
    }
    for folder in &options.preprocessor.user_folders {
        words.extend(["-I".into(), options.rooted(folder).into()]);
    }
    words.extend(generation.for_assembler(options.target).into_iter().map(OsString::from));
    words.extend(options.assembler.iter().cloned());
    words
}
