//! Finding the pass that breaks a program.
//!
//! With `QUARTET_PASSES` set to a number, each function gets only that many passes, and the last is named
//! on standard error. `QUARTET_FUNCTION` narrows that to one function, and shows its IR after every pass.

use crate::module::Module;
use ir::Function;
use std::env;
use std::sync::LazyLock;

static LIMIT: LazyLock<Option<u16>> = LazyLock::new(|| env::var("QUARTET_PASSES").ok()?.parse().ok());
static CHOSEN: LazyLock<Option<String>> = LazyLock::new(|| env::var("QUARTET_FUNCTION").ok());

#[derive(PartialEq, Eq)]
pub enum Verdict {
    Run,
    /// Run the pass, and print the result.
    Show,
    Skip,
}

pub fn judge(function: &mut Function, module: &Module, pass: &str) -> Verdict {
    let name = module.name(function.definition.symbol);
    if CHOSEN.as_ref().is_some_and(|chosen| chosen.as_bytes() != name) {
        return Verdict::Run;
    }
    let count = &mut function.traits.passes_run;
    *count = count.saturating_add(1);
    if *LIMIT == Some(*count) {
        eprintln!("{}: pass {count} is {pass}", name.escape_ascii());
    }
    match *LIMIT {
        Some(limit) if *count > limit => Verdict::Skip,
        _ if CHOSEN.is_some() => Verdict::Show,
        _ => Verdict::Run,
    }
}
