//! Completion of options, tools and files, for three shells.

use super::help::Tool;

/// Each tool that the command line of `tool` may turn out to be for, with the first argument that picks it.
fn choices<'a>(tool: &'a Tool, tools: &'a [Tool]) -> Vec<(Option<&'a str>, &'a Tool)> {
    let picked = tools.iter().filter(|other| tool.name.is_none() && other.name.is_some());
    picked.map(|other| (other.name.as_deref(), other)).chain([(None, tool)]).collect()
}

/// All three shells read this alike, if there is no backslash in it.
fn quoted(text: &str) -> String {
    format!("'{}'", text.replace('\'', r#"'"'"'"#))
}

pub fn bash(tool: &Tool, tools: &[Tool]) -> String {
    let case = |(word, tool): (Option<&str>, &Tool)| {
        let names: Vec<String> = tool.completions().map(|(name, _)| name).collect();
        format!("    {}) options='{}' ;;\n", word.unwrap_or("*"), names.join(" "))
    };
    let cases: String = choices(tool, tools).into_iter().map(case).collect();
    let (command, subcommands) = (tool.command(), tool.subcommands(tools).join(" "));
    let function = format!("_{}", command.replace('-', "_"));
    format!(
        r#"{function}() {{
    local line=${{COMP_LINE:0:COMP_POINT}} options
    local word=${{line##*[[:space:]]}}
    case ${{COMP_WORDS[1]}} in
{cases}    esac
    COMPREPLY=()
    if [[ $word == -*=* ]]; then
        mapfile -t COMPREPLY < <(compgen -W "$options" -X '*=' -- "$word")
        if [[ $COMP_WORDBREAKS == *=* ]]; then COMPREPLY=("${{COMPREPLY[@]#*=}}"); fi
    elif [[ $word == -* ]]; then
        mapfile -t COMPREPLY < <(compgen -W "$options" -- "$word")
        if [[ ${{COMPREPLY[*]}} == *[=,] ]]; then compopt -o nospace; fi
    elif ((COMP_CWORD == 1)); then
        compopt -o filenames
        mapfile -t COMPREPLY < <(compgen -W '{subcommands}' -f -- "$word")
    fi
}}
complete -o default -F {function} {command}
"#
    )
}

pub fn zsh(tool: &Tool, tools: &[Tool]) -> String {
    let case = |(word, tool): (Option<&str>, &Tool)| {
        let options: Vec<String> = tool.completions().map(|(name, text)| quoted(&format!("{name}:{text}"))).collect();
        format!("{}) options=({}) ;;\n", word.unwrap_or("*"), options.join(" "))
    };
    let cases: String = choices(tool, tools).into_iter().map(case).collect();
    let (command, subcommands) = (tool.command(), tool.subcommands(tools).join(" "));
    format!(
        r#"#compdef {command}
local -a options
case $words[2] in
{cases}esac
if [[ $PREFIX == -* ]]; then
    local -a joined=(${{(M)options:#[^:]#[=,]:*}}) whole=(${{options:#[^:]#[=,]:*}})
    _describe option whole -- joined -S ''
else
    ((CURRENT == 2)) && compadd -- {subcommands}
    _files
fi
"#
    )
}

/// Options are given as plain words, since fish then puts no space after one that ends in `=` or `,`.
pub fn fish(tool: &Tool, tools: &[Tool]) -> String {
    let (command, choices, mut script) = (tool.command(), choices(tool, tools), String::new());
    let picking: Vec<&str> = choices.iter().filter_map(|(word, _)| *word).collect();
    for (word, chosen) in choices {
        let condition = match word {
            Some(word) => format!("; and __fish_seen_subcommand_from {word}"),
            None if picking.is_empty() => String::new(),
            None => format!("; and not __fish_seen_subcommand_from {}", picking.join(" ")),
        };
        let condition = quoted(&format!("string match -qr ^- -- (commandline -ct){condition}"));
        for (name, text) in chosen.completions() {
            script += &format!("complete -c {command} -n {condition} -a {name} -d {}\n", quoted(text));
        }
    }
    if tool.name.is_none() {
        script += &format!("complete -c {command} -n __fish_is_first_arg -a '{}'\n", tool.subcommands(tools).join(" "));
    }
    script
}
