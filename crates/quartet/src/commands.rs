//! What `-v` and `-###` show: the `cc1`, `as` and `ld` commands that would do the same as the plan.
//! A build runs none of them, but they work when run by hand.

use crate::options::preprocessor::RuleUse;
use crate::options::{self, Options};
use crate::plan::{FileType, Job, Plan, Stage, named_after};
use crate::{cache, linking, preprocessing, translate};
use base::Result;
use preprocess::Folder;
use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

struct Script<'a> {
    options: &'a Options,
    /// The words of the driver's command line that are the compiler's business.
    for_compiler: Vec<&'a OsString>,
    text: Vec<u8>,
}

pub fn describe(options: &Options, plan: &Plan, arguments: &[OsString]) -> Result<Vec<u8>> {
    let mut script =
        Script { options, for_compiler: options::DRIVER.select(arguments, options::FOR_COMPILER), text: Vec::new() };
    let objects =
        plan.jobs.iter().enumerate().map(|(index, job)| script.job(job, index)).collect::<Result<Vec<_>>>()?;
    if !plan.link_inputs.is_empty() {
        script.command("ld", linking::linker_arguments(options, plan, &objects)?)?;
    }
    Ok(script.text)
}

impl Script<'_> {
    /// Returns the name of the job's result.
    fn job(&mut self, job: &Job, index: usize) -> Result<PathBuf> {
        let options = self.options;
        let between = |suffix| job.kept_file(options, suffix).unwrap_or_else(|| temporary(job.path, index, suffix));
        let result = job.output.clone().unwrap_or_else(|| between("o"));
        let is_assembled = options.stage >= Stage::Assemble && job.file_type != FileType::Header;
        let assembly = match job.file_type {
            FileType::Assembly => job.path.into(),
            _ if is_assembled => between("s"),
            _ => result.clone(),
        };
        if job.file_type != FileType::Assembly {
            self.compiler(job, &assembly)?;
        }
        if is_assembled {
            let mut words = translate::assembler_arguments(options, job.file_type);
            words.extend(["-o".into(), result.clone().into(), assembly.into()]);
            self.command("as", words)?;
        }
        Ok(result)
    }

    fn compiler(&mut self, job: &Job, output: &Path) -> Result<()> {
        let options = self.options;
        let language =
            FileType::NAMES.iter().find(|(_, file_type)| *file_type == job.file_type).map_or("c", |row| row.0);
        let mut words: Vec<OsString> = ["-quiet", "-x", language].map(OsString::from).into();
        match options.stage {
            Stage::Check => words.push("-fsyntax-only".into()),
            stage if stage == Stage::Preprocess || job.file_type == FileType::AssemblyWithMacros => {
                words.push("-E".into())
            }
            _ => {}
        }
        for &word in &self.for_compiler {
            words.push(word.clone());
            // To cc1, these take the file's name.
            if ["-MD", "-MMD", "--write-dependencies", "--write-user-dependencies"].iter().any(|&name| word == name) {
                words.push(job.rule_file(options).unwrap_or("/dev/null".into()).into());
            }
        }
        let dependencies = &options.preprocessor.dependencies;
        if dependencies.wanted == Some(RuleUse::Beside) && dependencies.rule.targets.is_empty() {
            words.extend(["-MQ".into(), job.rule_target(options).into()]);
        }
        words.extend([job.path.into(), "-o".into(), output.into()]);
        self.command("cc1", words)?;
        if options.verbose && !options.dry_run && job.file_type != FileType::Preprocessed {
            self.search_path();
        }
        Ok(())
    }

    fn search_path(&mut self) {
        let search = preprocessing::search_path(self.options);
        let (quoted, angled) = search.folders.split_at(search.first_angled);
        for (heading, folders) in [("#include \"...\"", quoted), ("#include <...>", angled)] {
            self.text.extend(format!("{heading} search starts here:\n").bytes());
            for folder in folders {
                let path = match folder {
                    Folder::User(path) | Folder::System(path) => Some(path.clone()),
                    Folder::BuiltIn => cache::headers(self.options.target).ok(),
                };
                self.text.extend(path.iter().flat_map(|path| [b" ", path.as_os_str().as_bytes(), b"\n"].concat()));
            }
        }
        self.text.extend(b"End of search list.\n");
    }

    fn command(&mut self, tool: &str, arguments: Vec<OsString>) -> Result<()> {
        for word in cache::command(self.options.target, tool)?.iter().chain(&arguments) {
            self.text.push(b' ');
            self.text.extend(quoted(word));
        }
        self.text.push(b'\n');
        Ok(())
    }
}

fn temporary(source: &Path, index: usize, suffix: &str) -> PathBuf {
    let name = named_after(source, suffix);
    std::env::temp_dir().join(format!("quartet-{}-{index}-{}", std::process::id(), name.display()))
}

/// A word as a shell must be given it.
pub fn quoted(word: &OsStr) -> Vec<u8> {
    let bytes = word.as_bytes();
    if !bytes.is_empty() && bytes.iter().all(|byte| byte.is_ascii_alphanumeric() || b"_-+=/.,:@%".contains(byte)) {
        return bytes.into();
    }
    let pieces: Vec<&[u8]> = bytes.split(|&byte| byte == b'\'').collect();
    [b"'", &pieces.join(&b"'\\''"[..])[..], b"'"].concat()
}
