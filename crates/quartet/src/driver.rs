//! The three tools that take gcc's options: the driver, `cpp` and `cc1`.

use crate::options::{self, Operand, Options};
use crate::plan::{FileType, Job, Plan, Stage, named_after};
use crate::translate::{self, Outcome};
use crate::{commands, linking, queries};
use base::options::Table;
use base::timer::{self, Phase};
use base::{Error, Result, bail};
use explain::Explanation;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use target::Target;

const USAGE: &str = "quartet [options] file...
       quartet run [options] file... [-- argument...]
       quartet explain [options] file... [-o page.html]
       quartet TOOL [options] file...";

pub fn cc(target: &'static Target, arguments: &[OsString]) -> Result<()> {
    let options = Options::new(target, Stage::Link).parse(&options::DRIVER, arguments)?;
    run(&options, arguments, &options::DRIVER, USAGE, None)
}

/// Any input is C to it, and a second operand names the output.
pub fn cpp(target: &'static Target, arguments: &[OsString]) -> Result<()> {
    let mut options = Options::new(target, Stage::Preprocess).parse(&options::DRIVER, arguments)?;
    options.operands.retain(|operand| matches!(operand, Operand::File { .. }));
    if options.operands.len() == 2
        && options.output.is_none()
        && let Some(Operand::File { path, .. }) = options.operands.pop()
    {
        options.output = Some(path);
    }
    settle_only_input(&mut options)?;
    run(&options, arguments, &options::DRIVER, "cpp [options] [input [output]]", None)
}

pub fn cc1(target: &'static Target, arguments: &[OsString]) -> Result<()> {
    let mut options = Options::new(target, Stage::Compile);
    options.announce = true;
    let mut options = options.parse(&options::COMPILER, arguments)?;
    options.time_report |= options.announce && options.stage != Stage::Preprocess;
    settle_only_input(&mut options)?;
    run(&options, arguments, &options::COMPILER, "cc1 [options] [file]", None)
}

/// `cpp` and `cc1` read one file, standard input by default, and never pass it by.
fn settle_only_input(options: &mut Options) -> Result<()> {
    match &mut options.operands[..] {
        [] => options
            .operands
            .push(Operand::File { path: "-".into(), file_type: options.file_type.or(Some(FileType::C)) }),
        [Operand::File { path, file_type: file_type @ None }] => {
            *file_type = Some(match FileType::of(path) {
                Ok(Some(FileType::AssemblyWithMacros | FileType::Assembly)) => FileType::AssemblyWithMacros,
                Ok(Some(FileType::Preprocessed)) if options.stage != Stage::Preprocess => FileType::Preprocessed,
                _ => FileType::C,
            });
        }
        [_] => {}
        _ => bail!("too many input files"),
    }
    Ok(())
}

pub fn run(
    options: &Options,
    arguments: &[OsString],
    table: &Table<Options>,
    usage: &str,
    explanation: Option<&mut Explanation>,
) -> Result<()> {
    if let Some(query) = options.queries.first() {
        let tools = || crate::tool::names().collect::<Vec<_>>().join(" ");
        return query.answer(options, || format!("{}\nTools: {}", table.help(usage), tools()));
    }
    let is_shown = options.verbose || options.dry_run;
    if is_shown {
        base::stderr::print(queries::banner(options));
    }
    if is_shown && options.operands.is_empty() {
        return Ok(());
    }
    let plan = Plan::new(options)?;
    if is_shown {
        base::stderr::print(commands::describe(options, &plan, arguments)?);
    }
    if options.time_report {
        timer::start();
    }
    let result = if options.dry_run { Ok(()) } else { build(options, &plan, explanation) };
    base::stderr::print(timer::report().unwrap_or_default());
    result
}

fn build(options: &Options, plan: &Plan, mut explanation: Option<&mut Explanation>) -> Result<()> {
    let assembles = options.stage >= Stage::Assemble && !plan.jobs.is_empty();
    if assembles && asm::answer_queries(&asm::Options::parse(&options.assembler)?, options.target)? {
        return Ok(());
    }
    let objects = translate_all(options, &plan.jobs, explanation.as_deref_mut())?;
    if plan.link_inputs.is_empty() {
        return Ok(());
    }
    let paths = object_names(options, plan);
    let arguments = base::response_file::expand(linking::linker_arguments(options, plan, &paths)?)?;
    let objects = paths.iter().cloned().zip(objects).map(|(path, bytes)| link::MemoryObject { path, bytes });
    let mut review = |account: &link::Account| explanation.iter_mut().for_each(|page| page.add_link(account, &paths));
    timer::time(Phase::Link, || link::link(options.target, &arguments, objects.collect(), &mut review))
}

/// Runs every job, even after one fails, and reports on them in the order of the command line.
fn translate_all(options: &Options, jobs: &[Job], mut explanation: Option<&mut Explanation>) -> Result<Vec<Vec<u8>>> {
    let translate = |job| translate::translate(options, job, jobs.len() == 1);
    let report = |Outcome { diagnostics, result, record }| {
        if let Some((explanation, record)) = explanation.as_mut().zip(record) {
            explanation.add_unit(*record);
        }
        base::stderr::print(diagnostics);
        result.map_err(|error| crate::complain("quartet", &error)).ok()
    };
    // Jobs that share an output must take turns.
    let shares_output = |job: &Job| job.output.as_deref() == Some(Path::new("-"));
    let names_side_file =
        options.preprocessor.dependencies.file.is_some() || options.dumps.iter().any(|dump| dump.path.is_some());
    let results: Vec<_> = match jobs.iter().any(shares_output) || names_side_file {
        true => jobs.iter().map(translate).map(report).collect(),
        false => largest_first(jobs, translate).into_iter().map(report).collect(),
    };
    results.into_iter().collect::<Option<_>>().ok_or(Error::Reported)
}

/// Runs jobs side by side. A large file that started last would leave the other cores idle.
fn largest_first<'a>(jobs: &'a [Job<'a>], run: impl Fn(&'a Job<'a>) -> Outcome + Sync) -> Vec<Outcome> {
    let mut queue: Vec<_> = jobs.iter().enumerate().collect();
    queue.sort_by_cached_key(|(_, job)| std::cmp::Reverse(job.path.metadata().map_or(0, |file| file.len())));
    let mut outcomes = base::threads::map(queue, |(index, job)| (index, run(job)));
    outcomes.sort_unstable_by_key(|(index, _)| *index);
    outcomes.into_iter().map(|(_, outcome)| outcome).collect()
}

/// What the linker calls the objects that it is handed in memory. No two of its inputs may share a name.
fn object_names(options: &Options, plan: &Plan) -> Vec<PathBuf> {
    let named = options.operands.iter().map(|operand| match operand {
        Operand::File { path, .. } => path.clone(),
        Operand::ForLinker(word) => word.into(),
    });
    let mut taken: base::HashSet<PathBuf> = named.collect();
    let unique = |job: &Job| {
        let plain = job.kept_file(options, "o").unwrap_or_else(|| named_after(job.path, "o"));
        let plain = if plain.as_os_str().as_encoded_bytes().starts_with(b"-") { "stdin.o".into() } else { plain };
        let numbered = (2..).map(|number| plain.with_extension(format!("{number}.o")));
        std::iter::once(plain.clone()).chain(numbered).find(|name| taken.insert(name.clone())).unwrap_or_default()
    };
    plan.jobs.iter().map(unique).collect()
}
