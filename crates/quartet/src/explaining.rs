//! `quartet explain`: an ordinary build with someone watching.

use crate::options::{self, Options};
use crate::plan::{FileType, Stage};
use crate::{commands, driver};
use base::output::{self, Kind};
use base::{Result, bail};
use explain::Explanation;
use std::ffi::OsString;
use std::path::Path;
use target::Target;

const USAGE: &str = "quartet explain [options] file... [-o page.html]";

pub fn explain(target: &'static Target, words: &[OsString]) -> Result<()> {
    let arguments = base::response_file::expand(words.into())?;
    let mut options = Options::new(target, Stage::Link).parse(&options::DRIVER, &arguments)?;
    // The build's own outputs keep their default names.
    let page = options.output.take();
    check(&options, page.as_deref())?;
    options.is_explained = true;
    let mut explanation = Explanation::new(options.target, command_line(words));
    let (result, messages) = base::stderr::overhear(|| {
        let result = driver::run(&options, &arguments, &options::DRIVER, USAGE, Some(&mut explanation));
        result.map_err(|error| crate::complain("quartet", &error))
    });
    if explanation.has_started() {
        explanation.conclude(&messages, result.is_err());
        match page {
            Some(path) => {
                output::refuse_overwriting(&path, explanation.files())?;
                output::write(&path, Kind::Data, &explanation.page())?;
            }
            None => crate::print(explanation.account().as_bytes())?,
        }
    }
    result.map_err(|()| base::Error::Reported)
}

fn check(options: &Options, page: Option<&Path>) -> Result<()> {
    if options.save_temps.is_some() {
        bail!("explain cannot be used with -save-temps; its page shows all that those files would hold");
    }
    let Some(page) = page else { return Ok(()) };
    output::refuse_overwriting(page, options.input_files())?;
    // A page is written even if the build fails, so the slip `-o main.c mean.c` would cost a source file.
    let is_binary =
        page.extension().is_some_and(|suffix| ["o", "a", "so", "out", "gch"].iter().any(|known| suffix == *known));
    if is_binary || !matches!(FileType::of(page), Ok(None)) {
        bail!("-o names the page, but '{}' is named like a file of the build; try -o page.html", page.display());
    }
    Ok(())
}

fn command_line(words: &[OsString]) -> String {
    let quoted = words.iter().map(|word| format!(" {}", String::from_utf8_lossy(&commands::quoted(word))));
    format!("quartet explain{}", quoted.collect::<String>())
}
