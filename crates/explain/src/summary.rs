//! The four stages in a few sentences: all that a terminal is shown, and the top of the page.

use crate::program::{Image, Program};
use crate::{Explanation, Stage, Unit};
use link::account::Supplier;
use std::collections::BTreeMap;

/// How many names a sentence lists before it only counts them.
const MOST_NAMES: usize = 6;

pub struct Summary {
    pub stage: Stage,
    pub state: State,
    /// What the stage made, in two or three words.
    pub product: String,
    pub sentences: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum State {
    Done,
    Failed,
    NotRun,
}

impl Stage {
    pub fn name(self) -> &'static str {
        match self {
            Stage::Preprocess => "preprocess",
            Stage::Compile => "compile",
            Stage::Assemble => "assemble",
            Stage::Link => "link",
        }
    }
}

impl Explanation {
    /// The account for a terminal.
    pub fn account(&self) -> String {
        let describe = |(number, Summary { stage, state, sentences, .. })| {
            let sentences = if state == State::NotRun { vec!["Not run.".into()] } else { sentences };
            format!("{number} {}\n  {}\n", stage.name(), sentences.join("\n  "))
        };
        // Names come from the user's files, and must not steer the terminal.
        let text: String = (1..).zip(self.summaries()).map(describe).collect();
        text.replace(|character: char| character.is_control() && character != '\n', "?")
    }

    pub(crate) fn summaries(&self) -> [Summary; 4] {
        [
            self.of_units(Stage::Preprocess, "token", preprocessing),
            self.of_units(Stage::Compile, "instruction", compiling),
            self.of_units(Stage::Assemble, "byte", assembling),
            self.linking(),
        ]
    }

    /// `describe` gives a sentence, and how many of `noun` the stage made.
    fn of_units(&self, stage: Stage, noun: &str, describe: fn(&Unit) -> Option<(String, usize)>) -> Summary {
        let of_unit = |unit: &Unit| match unit.failed_stage {
            Some(failed) if failed == stage => Some((format!("{} failed.", unit.path.display()), 0)),
            Some(failed) if failed < stage => None,
            _ => describe(unit),
        };
        let (sentences, amounts): (Vec<String>, Vec<usize>) = self.units.iter().filter_map(of_unit).unzip();
        let state = match self.units.iter().any(|unit| unit.failed_stage == Some(stage)) {
            true => State::Failed,
            false if sentences.is_empty() => State::NotRun,
            false => State::Done,
        };
        Summary { stage, state, product: count(amounts.iter().sum(), noun), sentences }
    }

    fn linking(&self) -> Summary {
        let has_failed = self.has_failed && self.units.iter().all(|unit| unit.failed_stage.is_none());
        let (state, sentences) = match &self.program {
            _ if has_failed => (State::Failed, vec!["The link failed.".into()]),
            Some(program) => (State::Done, self.link_sentences(program)),
            None => (State::NotRun, Vec::new()),
        };
        let product = self.program.iter().map(|program| program.path.display().to_string()).collect();
        Summary { stage: Stage::Link, state, product, sentences }
    }

    fn link_sentences(&self, program: &Program) -> Vec<String> {
        let (objects, members) = (program.object_count - program.members.len(), program.members.len());
        let inputs = format!("{} and {}", count(objects, "object"), count(members, "archive member"));
        let shape = program.image.as_ref().map(|Image { bytes, segments, .. }| {
            format!(": {} with {} to load", count(bytes.len(), "byte"), count(segments.len(), "segment"))
        });
        let mut sentences = vec![format!("{inputs} became {}{}.", program.path.display(), shape.unwrap_or_default())];
        sentences.extend(
            self.suppliers(program).into_iter().map(|(file, names)| format!("{file} supplied {}.", list(&names))),
        );
        sentences.extend(program.image.iter().flat_map(start_up));
        sentences
            .extend(program.unreadable.iter().map(|cause| format!("Its layout and start-up are not shown ({cause}).")));
        sentences
    }

    /// The files that define what the units use.
    fn suppliers<'a>(&self, program: &'a Program) -> BTreeMap<&'a str, Vec<&'a str>> {
        let is_unit = |user: &String| self.units.iter().any(|unit| unit.object.as_os_str() == &**user);
        let mut suppliers = BTreeMap::<_, Vec<_>>::new();
        for symbol in program.symbols.iter().filter(|symbol| symbol.users.iter().any(is_unit)) {
            if !matches!(symbol.supplier, Supplier::Linker | Supplier::Nobody | Supplier::NobodyNeeded) {
                let file = symbol.file.rsplit('/').next().unwrap_or_default();
                suppliers.entry(file.split('(').next().unwrap_or(file)).or_default().push(&*symbol.name);
            }
        }
        suppliers
    }
}

fn preprocessing(unit: &Unit) -> Option<(String, usize)> {
    let output = unit.preprocessed.as_ref()?;
    let sentence = format!(
        "{}: {} and {} became {}, with {}.",
        unit.path.display(),
        count(unit.source.main_line_count(), "line"),
        count(output.header_count, "header"),
        count(output.token_count, "token"),
        count(output.replacement_count(), "macro replacement"),
    );
    Some((sentence, output.token_count))
}

fn compiling(unit: &Unit) -> Option<(String, usize)> {
    let (nodes, totals) = (unit.tree.as_ref()?.len(), unit.history.totals(&unit.source));
    let mut steps = vec![count(nodes, "tree node")];
    if totals.functions > 0 {
        steps.push(format!("{} in {}", count(totals.lowered, "IR instruction"), count(totals.functions, "function")));
        if totals.passes_that_changed > 0 {
            steps.push(format!(
                "{} after {} of {} passes",
                totals.optimized, totals.passes_that_changed, totals.passes_run
            ));
        }
        steps.push(count(unit.machine.instruction_count(), "machine instruction"));
    }
    Some((format!("{}: {}.", unit.path.display(), steps.join(", then ")), unit.machine.instruction_count()))
}

fn assembling(unit: &Unit) -> Option<(String, usize)> {
    let sizes = unit.machine.sizes.as_ref()?;
    let (code, holes) = (count(sizes.code as usize, "byte"), count(sizes.holes, "hole"));
    let sentence = format!(
        "{}: {code} of code and {} of data and unwind tables, with {holes} for the linker to fill.",
        unit.object.display(),
        sizes.data
    );
    Some((sentence, (sizes.code + sizes.data) as usize))
}

fn start_up(Image { loader, route, .. }: &Image) -> Vec<String> {
    let mut sentences = Vec::new();
    if let Some(interpreter) = &loader.interpreter {
        let libraries: Vec<&str> = loader.libraries.iter().map(String::as_str).collect();
        let words = count(loader.lookups.len() + loader.relative_count, "word");
        sentences.push(format!("At run time {interpreter} loads {} and fills in {words}.", list(&libraries)));
    }
    if let [first, .., last] = &route[..] {
        sentences.push(format!(
            "The program starts at {} ({:#x}), which leads to {}.",
            first.symbol, first.address, last.symbol
        ));
    }
    sentences
}

fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

fn list(names: &[&str]) -> String {
    match names {
        [] => "nothing".into(),
        [only] => (*only).into(),
        _ if names.len() > MOST_NAMES => {
            format!("{} and {} more", names[..MOST_NAMES].join(", "), names.len() - MOST_NAMES)
        }
        [first @ .., last] => format!("{} and {last}", first.join(", ")),
    }
}
