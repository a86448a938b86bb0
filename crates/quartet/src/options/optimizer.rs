//! The options that turn single optimizations on or off, and that ask what was done.

use super::{Options, Rows};
use base::options::{flag, joined};
use base::{Error, Result, bail};
use opt::{Outcome, Remarks, Topic};
use std::ffi::OsStr;
use std::io::Write;
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;
use target::Target;

#[derive(Default)]
pub struct Optimizer {
    unroll_loops: bool,
    pub(super) no_inline: bool,
    no_tail_calls: bool,
    no_loop_vectors: bool,
    no_straight_vectors: bool,
    /// `-Ofast`, which allows what `-ffast-math` does unless that is turned off.
    pub(super) is_fastest: bool,
    loose_floats: Option<bool>,
    finite_floats: Option<bool>,
    /// While either of these is kept, sums keep their order.
    no_signed_zeros: Option<bool>,
    no_traps: Option<bool>,
    pub remarks: Vec<(Topic, Outcome)>,
    remarks_file: Option<PathBuf>,
}

fn settings(options: &mut Options) -> &mut Optimizer {
    &mut options.generation.optimizer
}

pub const ROWS: Rows = &[
    flag(&["-funroll-loops", "-funroll-all-loops"], "Repeat the bodies of small loops", |options| {
        settings(options).unroll_loops = true
    }),
    flag(&["-fno-unroll-loops"], "", |options| settings(options).unroll_loops = false),
    flag(&["-fno-inline"], "Inline only 'always_inline' functions", |options| settings(options).no_inline = true),
    flag(&["-finline"], "", |options| settings(options).no_inline = false),
    flag(&["-fno-optimize-sibling-calls"], "", |options| settings(options).no_tail_calls = true),
    flag(&["-foptimize-sibling-calls"], "", |options| settings(options).no_tail_calls = false),
    flag(&["-fno-tree-vectorize"], "Do not vectorize", |options| settings(options).vectorize(false)),
    flag(&["-ftree-vectorize"], "", |options| settings(options).vectorize(true)),
    flag(&["-fno-tree-loop-vectorize"], "", |options| settings(options).no_loop_vectors = true),
    flag(&["-ftree-loop-vectorize"], "", |options| settings(options).no_loop_vectors = false),
    flag(&["-fno-tree-slp-vectorize"], "", |options| settings(options).no_straight_vectors = true),
    flag(&["-ftree-slp-vectorize"], "", |options| settings(options).no_straight_vectors = false),
    flag(&["-ffast-math"], "Let floating sums be reordered", |options| settings(options).set_fast_math(true)),
    flag(&["-fno-fast-math"], "", |options| settings(options).set_fast_math(false)),
    flag(&["-funsafe-math-optimizations"], "", |options| settings(options).set_unsafe_math(true)),
    flag(&["-fno-unsafe-math-optimizations"], "", |options| settings(options).set_unsafe_math(false)),
    flag(&["-fassociative-math"], "", |options| settings(options).loose_floats = Some(true)),
    flag(&["-fno-associative-math"], "", |options| settings(options).loose_floats = Some(false)),
    flag(&["-fsigned-zeros"], "", |options| settings(options).no_signed_zeros = Some(false)),
    flag(&["-fno-signed-zeros"], "", |options| settings(options).no_signed_zeros = Some(true)),
    flag(&["-ftrapping-math"], "", |options| settings(options).no_traps = Some(false)),
    flag(&["-fno-trapping-math"], "", |options| settings(options).no_traps = Some(true)),
    flag(&["-ffinite-math-only"], "", |options| settings(options).finite_floats = Some(true)),
    flag(&["-fno-finite-math-only"], "", |options| settings(options).finite_floats = Some(false)),
    joined(
        &["-fopt-info"],
        "[-<what>][=<file>]",
        "Say which loops were vectorized and calls inlined, or why not",
        ask_for_remarks,
    ),
];

/// Naming no topic means all of them, and naming no outcome means both.
fn ask_for_remarks(options: &mut Options, rest: &OsStr) -> Result<()> {
    let mut parts = rest.as_bytes().splitn(2, |&byte| byte == b'=');
    let (words, file) = (String::from_utf8_lossy(parts.next().unwrap_or_default()), parts.next());
    let (mut topics, mut outcomes) = (Vec::new(), Vec::new());
    for word in words.split('-') {
        match word {
            "vec" => topics.push(Topic::Vectors),
            "inline" | "ipa" => topics.push(Topic::Inlining),
            "loop" => topics.extend([Topic::Loops, Topic::Vectors]),
            "optimized" => outcomes.push(Outcome::Optimized),
            "missed" => outcomes.push(Outcome::Missed),
            "" | "all" | "optall" | "note" | "internals" => {}
            _ => bail!("unrecognized command-line option '-fopt-info{}'", rest.display()),
        }
    }
    let topics = if topics.is_empty() { vec![Topic::Vectors, Topic::Inlining, Topic::Loops] } else { topics };
    let outcomes = if outcomes.is_empty() { vec![Outcome::Optimized, Outcome::Missed] } else { outcomes };
    let optimizer = settings(options);
    optimizer
        .remarks
        .extend(topics.into_iter().flat_map(|topic| outcomes.iter().map(move |&outcome| (topic, outcome))));
    optimizer.remarks_file = file.map(|file| OsStr::from_bytes(file).into()).or(optimizer.remarks_file.take());
    Ok(())
}

impl Optimizer {
    fn set_fast_math(&mut self, is_wanted: bool) {
        self.set_unsafe_math(is_wanted);
        self.finite_floats = Some(is_wanted);
    }

    fn set_unsafe_math(&mut self, is_wanted: bool) {
        [self.loose_floats, self.no_signed_zeros, self.no_traps] = [Some(is_wanted); 3];
    }

    fn vectorize(&mut self, is_wanted: bool) {
        (self.no_loop_vectors, self.no_straight_vectors) = (!is_wanted, !is_wanted);
    }

    pub(crate) fn settings(&self, target: &'static Target) -> opt::Options {
        let usual = opt::Options::new(target);
        opt::Options {
            needs_register: codegen::needs_register(target).unwrap_or(usual.needs_register),
            unroll_loops: self.unroll_loops,
            inline: !self.no_inline,
            tail_calls: !self.no_tail_calls,
            vectorize_loops: !self.no_loop_vectors,
            vectorize_straight: !self.no_straight_vectors,
            loose_floats: [self.loose_floats, self.no_signed_zeros, self.no_traps]
                .iter()
                .all(|given| given.unwrap_or(self.is_fastest)),
            finite_floats: self.finite_floats.unwrap_or(self.is_fastest),
            remarks: Remarks::new(&self.remarks),
            ..usual
        }
    }

    /// A file gathers the remarks of a whole build, so it is added to and never replaced.
    pub(crate) fn deliver(&self, remarks: &Remarks) -> Result<()> {
        let Some(path) = &self.remarks_file else {
            base::stderr::print(remarks.text());
            return Ok(());
        };
        let file = std::fs::File::options().create(true).append(true).open(path);
        file.and_then(|mut file| file.write_all(&remarks.text())).map_err(|cause| Error::io("write", path, &cause))
    }
}
