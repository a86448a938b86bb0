//! From options to a plan: which stages each input goes through, and what each output is called.

use crate::options::preprocessor::RuleUse;
use crate::options::{Operand, Options, TempsPlace};
use base::output::refuse_overwriting;
use base::{HashSet, Result, bail};
use std::ffi::OsString;
use std::path::{Path, PathBuf};

/// The points at which a build can stop, in order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stage {
    Preprocess,
    /// `-fsyntax-only`.
    Check,
    Compile,
    Assemble,
    Link,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum FileType {
    C,
    Header,
    Preprocessed,
    AssemblyWithMacros,
    Assembly,
}

impl FileType {
    /// What `-x` calls each.
    pub const NAMES: [(&str, FileType); 5] = [
        ("c", FileType::C),
        ("c-header", FileType::Header),
        ("cpp-output", FileType::Preprocessed),
        ("assembler-with-cpp", FileType::AssemblyWithMacros),
        ("assembler", FileType::Assembly),
    ];

    /// A file with any other suffix is for the linker.
    pub fn of(path: &Path) -> Result<Option<FileType>> {
        Ok(Some(match path.extension().and_then(|suffix| suffix.to_str()).unwrap_or_default() {
            "c" => FileType::C,
            "h" => FileType::Header,
            "i" => FileType::Preprocessed,
            "S" | "sx" => FileType::AssemblyWithMacros,
            "s" => FileType::Assembly,
            "cc" | "cpp" | "cxx" | "c++" | "C" | "ii" | "m" | "mm" => {
                bail!("{}: only C and assembly are supported", path.display())
            }
            _ => return Ok(None),
        }))
    }

    fn first_stage(self) -> Stage {
        match self {
            FileType::C | FileType::Header | FileType::AssemblyWithMacros => Stage::Preprocess,
            FileType::Preprocessed => Stage::Check,
            FileType::Assembly => Stage::Assemble,
        }
    }
}

/// One source file to translate.
pub struct Job<'a> {
    pub path: &'a Path,
    pub file_type: FileType,
    /// Where the result goes. `None` if it goes to the linker, or if there is none.
    pub output: Option<PathBuf>,
}

pub enum LinkInput<'a> {
    Word(&'a std::ffi::OsStr),
    /// The object that this job makes.
    Job(usize),
}

pub struct Plan<'a> {
    pub jobs: Vec<Job<'a>>,
    /// Empty if there is nothing to link.
    pub link_inputs: Vec<LinkInput<'a>>,
}

impl<'a> Plan<'a> {
    pub fn new(options: &'a Options) -> Result<Plan<'a>> {
        let mut plan = Plan { jobs: Vec::new(), link_inputs: Vec::new() };
        if options.operands.is_empty() {
            bail!("no input files");
        }
        for operand in &options.operands {
            match operand {
                Operand::File { path, file_type } => plan.add_file(options, path, *file_type)?,
                Operand::ForLinker(word) => plan.link_inputs.push(LinkInput::Word(word)),
            }
        }
        if options.stage != Stage::Link {
            plan.link_inputs.clear();
        }
        plan.check_outputs(options)?;
        plan.discard_superseded_outputs();
        Ok(plan)
    }

    fn add_file(&mut self, options: &Options, path: &'a Path, given: Option<FileType>) -> Result<()> {
        let file_type = match given {
            Some(file_type) => Some(file_type),
            None if path != Path::new("-") => FileType::of(path)?,
            None if options.stage == Stage::Preprocess => Some(FileType::C),
            None => bail!("-E or -x is required when the input is standard input"),
        };
        match file_type.filter(|file_type| file_type.first_stage() <= options.stage) {
            Some(file_type) => {
                if file_type != FileType::Header {
                    self.link_inputs.push(LinkInput::Job(self.jobs.len()));
                }
                self.jobs.push(Job { path, file_type, output: output_for(options, path, file_type) });
            }
            None if options.stage == Stage::Link => self.link_inputs.push(LinkInput::Word(path.as_os_str())),
            None if !path.exists() => bail!("{}: No such file or directory", path.display()),
            None if file_type.is_some() => {}
            None => {
                let warning = format!("quartet: warning: {}: unused, because linking is not done\n", path.display());
                base::stderr::print(warning);
            }
        }
        Ok(())
    }

    fn check_outputs(&self, options: &Options) -> Result<()> {
        let Some(output) = &options.output else {
            let check = |job: &Job| job.output.iter().try_for_each(|output| refuse_overwriting(output, [job.path]));
            return self.jobs.iter().try_for_each(check);
        };
        let outputs = self.jobs.iter().filter(|job| job.output.is_some()).count();
        if outputs + usize::from(!self.link_inputs.is_empty()) > 1 {
            bail!("cannot use -o with -c, -S or -E when there are several files");
        }
        refuse_overwriting(output, options.input_files())
    }

    /// Jobs run side by side, but of `a/x.c` and `b/x.c` it must be the last that makes `x.o`.
    fn discard_superseded_outputs(&mut self) {
        let mut taken = HashSet::default();
        for output in self.jobs.iter_mut().rev().filter_map(|job| job.output.as_mut()) {
            if output != Path::new("-") && !taken.insert(output.clone()) {
                *output = "/dev/null".into();
            }
        }
    }
}

fn output_for(options: &Options, path: &Path, file_type: FileType) -> Option<PathBuf> {
    let default = match (options.stage, file_type) {
        (Stage::Check, _) => return None,
        (Stage::Preprocess, _) | (Stage::Compile, FileType::AssemblyWithMacros) => "-".into(),
        (_, FileType::Header) => path.with_added_extension("gch"),
        (Stage::Compile, _) => named_after(path, "s"),
        (Stage::Assemble, _) => named_after(path, "o"),
        (Stage::Link, _) => return None,
    };
    Some(options.output.clone().unwrap_or(default))
}

/// The file in the working folder that has the name of `path` and another suffix.
pub fn named_after(path: &Path, suffix: &str) -> PathBuf {
    Path::new(path.file_name().unwrap_or_default()).with_extension(suffix)
}

impl Job<'_> {
    /// Where `-save-temps` keeps a file.
    pub fn kept_file(&self, options: &Options, suffix: &str) -> Option<PathBuf> {
        options.save_temps.map(|_| self.side_file(options, suffix))
    }

    /// The name of a file that is written beside the output. As in gcc, those for a program start with its name.
    pub fn side_file(&self, options: &Options, suffix: &str) -> PathBuf {
        let output =
            options.output.as_deref().filter(|output| !output.starts_with("/dev") && *output != Path::new("-"));
        let name: OsString = match (options.stage, output) {
            (Stage::Link, _) => {
                let program = output.and_then(Path::file_name).unwrap_or("a".as_ref());
                let own = named_after(self.path, suffix);
                let is_namesake = Some(program) == self.path.file_stem();
                if is_namesake { own.into() } else { [program, "-".as_ref(), own.as_os_str()].into_iter().collect() }
            }
            (_, output) => named_after(output.unwrap_or(self.path), suffix).into(),
        };
        let folder = output.and_then(Path::parent).filter(|_| options.save_temps != Some(TempsPlace::WorkingFolder));
        folder.unwrap_or(Path::new("")).join(name)
    }

    /// The target of the job's rule for make, when `-MT` names none.
    pub fn rule_target(&self, options: &Options) -> PathBuf {
        let is_for_output = options.preprocessor.dependencies.wanted == Some(RuleUse::Beside);
        match &options.output {
            Some(output) if is_for_output && options.stage != Stage::Preprocess => output.clone(),
            _ if self.path == Path::new("-") => self.path.into(),
            _ => named_after(self.path, "o"),
        }
    }

    /// Where the job's rule for make goes, if one is wanted.
    pub fn rule_file(&self, options: &Options) -> Option<PathBuf> {
        let dependencies = &options.preprocessor.dependencies;
        let wanted = dependencies.wanted.filter(|_| self.file_type.first_stage() == Stage::Preprocess)?;
        dependencies.file.clone().or_else(|| match (wanted, &options.output) {
            (RuleUse::Instead, _) => self.output.clone(),
            (_, Some(output)) => Some(output.with_extension("d")),
            (_, None) => Some(named_after(self.path, "d")),
        })
    }
}
