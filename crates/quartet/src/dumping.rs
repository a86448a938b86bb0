//! Where the dumps of `-fdump-tree` go.

use crate::options::Options;
use crate::plan::{Job, Stage};
use base::Result;
use base::output::{self, Kind};
use explain::{Dump, DumpKind};
use std::path::Path;

pub fn write(options: &Options, job: &Job, dump: &Dump) -> Result<()> {
    let kind = dump.request.kind;
    if kind == DumpKind::Optimized && options.stage == Stage::Check {
        return Ok(());
    }
    let own_suffix = job.path.extension().map(|suffix| format!("{}.", suffix.display())).unwrap_or_default();
    let usual = job.side_file(options, &(own_suffix + kind.suffix()));
    let save = |path: &Path, text: &str| {
        output::refuse_overwriting(path, options.input_files())?;
        output::write(path, Kind::Data, text.as_bytes())
    };
    let file = match dump.request.path.as_deref() {
        Some(path) if path == "stderr" => {
            base::stderr::print(dump.text());
            &usual
        }
        Some(path) if path == "stdout" || path == "-" => save("-".as_ref(), dump.text()).map(|()| &*usual)?,
        given => save(given.unwrap_or(&usual), dump.text()).map(|()| given.unwrap_or(&usual))?,
    };
    dump.graph().map_or(Ok(()), |graph| save(&file.with_added_extension("dot"), &graph))
}
