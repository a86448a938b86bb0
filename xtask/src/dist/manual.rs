//! A man page for each tool.

use super::help::Tool;
use super::{LINKS, VERSION};

pub const SUMMARY: &str = "complete C toolchain in one binary";

pub fn page(tool: &Tool, tools: &[Tool]) -> String {
    let (command, usages) = (tool.command(), tool.usages.iter().map(|usage| escaped(&synopsis(tool, usage))));
    let mut page = format!(".TH {} 1 \"\" \"Quartet {VERSION}\"\n.nh\n.ad l\n", command.to_uppercase());
    let summary = tool.name.as_ref().map_or(SUMMARY.into(), |name| format!("the {name} of the Quartet toolchain"));
    page += &format!(".SH NAME\n{command} \\- {summary}\n");
    page += &format!(".SH SYNOPSIS\n{}\n", usages.collect::<Vec<_>>().join("\n.br\n"));
    page += &format!(
        ".SH DESCRIPTION\n\
         Quartet takes the command lines of gcc and binutils. It is the compiler driver, unless its first argument or \
         the name that it was called by is a tool. Links with the tools' plain names, and with each target's triple, \
         are in\n.I {LINKS}\nunder the folder that it is installed in. The full manual is in\n.IR share/doc/quartet .\n"
    );
    page += ".SH OPTIONS\n";
    page.extend(
        tool.options.iter().map(|row| format!(".TP\n\\fB{}\\fR\n{}\n", escaped(&row.form), escaped(&row.text))),
    );
    let others = tools.iter().filter(|other| other.name.is_none() != tool.name.is_none());
    let others: Vec<_> = others.map(|other| format!("\\fB{}\\fR(1)", escaped(&other.command()))).collect();
    page + &format!(".SH SEE ALSO\n{}\n", others.join(",\n"))
}

/// A tool calls itself `ld`, which on `PATH` is someone else's.
fn synopsis(tool: &Tool, usage: &str) -> String {
    if usage.starts_with("quartet") || tool.name.is_none() { usage.into() } else { format!("quartet {usage}") }
}

/// The leading `\&` keeps a line that starts with a dot from being a request.
fn escaped(text: &str) -> String {
    format!("\\&{}", text.replace('\\', "\\e").replace('-', "\\-").replace('\'', "\\(aq"))
}
