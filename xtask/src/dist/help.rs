//! What each tool's `--help` says. That text comes from the option tables, so whatever is made from it is as current
//! as they are, and the binary carries nothing for packaging's sake.

use crate::shell;
use anyhow::{Context, Result, ensure};
use std::path::Path;
use std::process::Command;

/// Where `--help` starts the text about an option.
const TEXT_COLUMN: usize = 33;

pub struct Tool {
    /// `None` for the driver.
    pub name: Option<String>,
    pub usages: Vec<String>,
    pub options: Vec<Row>,
}

pub struct Row {
    /// All its names and its value, as in `-o, --output FILE`.
    pub form: String,
    pub text: String,
}

impl Tool {
    pub fn command(&self) -> String {
        self.name.as_ref().map_or("quartet".into(), |name| format!("quartet-{name}"))
    }

    /// The words that may follow it to pick something else: `run`, `explain` and the tools.
    pub fn subcommands<'a>(&'a self, tools: &'a [Tool]) -> Vec<&'a str> {
        if self.name.is_some() {
            return Vec::new();
        }
        let second_words = self.usages.iter().filter_map(|usage| usage.split(' ').nth(1));
        let commands = second_words.filter(|word| word.bytes().all(|byte| byte.is_ascii_lowercase()));
        commands.chain(tools.iter().filter_map(|tool| tool.name.as_deref())).collect()
    }

    /// Each way to spell an option, as far as the help gives it, and its text.
    pub fn completions(&self) -> impl Iterator<Item = (String, &str)> {
        let rows = self.options.iter().flat_map(|row| row.form.split(", ").map(|form| (form, row.text.as_str())));
        let names = rows.flat_map(|(form, text)| spellings(form).into_iter().map(move |name| (name, text)));
        names.filter(|(name, _)| name.len() > 1 && name.starts_with('-'))
    }
}

/// Writes out the choices in `<a|b>` and the options in `[a|b]`, and stops at the name of a value.
fn spellings(form: &str) -> Vec<String> {
    let is_plain = |letter: char| letter.is_ascii_alphanumeric() || "-_=,+".contains(letter);
    let (name, rest) = form.split_at(form.find(|letter| !is_plain(letter)).unwrap_or(form.len()));
    let (choices, tail) = rest.get(1..).and_then(|rest| rest.split_once(['>', ']'])).unwrap_or_default();
    let is_optional = rest.starts_with('[') && !choices.contains('<');
    if is_optional || rest.starts_with('<') && choices.contains('|') {
        let choices = is_optional.then_some("").into_iter().chain(choices.split('|'));
        return choices.flat_map(|choice| spellings(&format!("{name}{choice}{tail}"))).collect();
    }
    let placeholder = name.split_once('=').filter(|(_, value)| value.bytes().all(|byte| byte.is_ascii_uppercase()));
    vec![placeholder.map_or(name.into(), |(option, _)| format!("{option}="))]
}

/// The driver first, and then each tool that it lists.
pub fn read_all(quartet: &Path) -> Result<Vec<Tool>> {
    let help = |name: Option<&str>| shell::output(Command::new(quartet).args(name).arg("--help"));
    let driver = help(None)?;
    let names = driver.lines().find_map(|line| line.strip_prefix("Tools: ")).context("--help lists no tools")?;
    [None].into_iter().chain(names.split(' ').map(Some)).map(|name| parse(name, &help(name)?)).collect()
}

fn parse(name: Option<&str>, help: &str) -> Result<Tool> {
    let (usages, rows) = help.split_once("\n\nOptions:\n").context("--help has no options")?;
    let usages = usages.lines().map(|line| line.trim_start_matches("Usage:").trim().into()).collect();
    let (mut lines, mut options) = (rows.lines().take_while(|line| line.starts_with("  ")).peekable(), Vec::new());
    while let Some(line) = lines.next() {
        let (form, text) = match lines.next_if(|next| next.starts_with("   ")) {
            Some(text) => (line, text),
            None => line.split_at_checked(TEXT_COLUMN).context("an option has no text")?,
        };
        options.push(Row { form: form.trim().into(), text: text.trim().into() });
    }
    ensure!(!options.is_empty(), "--help has no options");
    Ok(Tool { name: name.map(String::from), usages, options })
}
