//! Which tool a command line asks for: `quartet nm`, or a link named `nm`, `quartet-nm` or
//! `aarch64-linux-gnu-nm`.

use crate::{driver, explaining, running};
use base::{Result, error};
use std::ffi::OsString;
use std::path::Path;
use target::Target;

pub struct Tool {
    pub name: &'static str,
    pub run: fn(&'static Target, &[OsString]) -> Result<()>,
}

const DRIVER: Tool = Tool { name: "quartet", run: driver::cc };

const TOOLS: &[Tool] = &[
    Tool { name: "cc", ..DRIVER },
    Tool { name: "gcc", ..DRIVER },
    Tool { name: "cpp", run: driver::cpp },
    Tool { name: "cc1", run: driver::cc1 },
    Tool { name: "as", run: asm::run },
    Tool { name: "ld", run: link::run },
    Tool { name: "ar", run: edit::ar },
    Tool { name: "ranlib", run: edit::ranlib },
    Tool { name: "nm", run: inspect::nm },
    Tool { name: "size", run: inspect::size },
    Tool { name: "readelf", run: inspect::readelf },
    Tool { name: "objdump", run: inspect::objdump },
    Tool { name: "file", run: inspect::file },
    Tool { name: "ldd", run: inspect::ldd },
    Tool { name: "strip", run: edit::strip },
    Tool { name: "objcopy", run: edit::objcopy },
];

/// What the driver's first argument may name. They have no links, and they expand their own response files, since
/// what follows `run --` is not ours to touch.
const COMMANDS: &[Tool] =
    &[Tool { name: "explain", run: explaining::explain }, Tool { name: "run", run: running::run }];

pub struct Invocation {
    tool: &'static Tool,
    command: Option<&'static Tool>,
    /// What stands before the tool's name in the name of the link, if it is a triple.
    triple: Option<String>,
    arguments: Vec<OsString>,
}

impl Invocation {
    pub fn from_arguments(mut arguments: Vec<OsString>) -> Invocation {
        let program = if arguments.is_empty() { OsString::new() } else { arguments.remove(0) };
        let program = Path::new(&program).file_name().unwrap_or_default().to_string_lossy();
        // `gcc -fuse-ld=NAME` runs `ld.NAME`.
        let program =
            program.rsplit_once('.').map(|(stem, _)| stem).filter(|stem| stem.ends_with("ld")).unwrap_or(&program);
        let (prefix, last_word) = program.rsplit_once('-').unwrap_or(("", program));
        let triple = prefix.contains("-linux").then(|| prefix.trim_end_matches("-gcc").to_owned());
        let tool = find(last_word).or_else(|| {
            let tool = find(arguments.first()?.to_str()?)?;
            arguments.remove(0);
            Some(tool)
        });
        let tool = tool.unwrap_or(&DRIVER);
        let command = if ["quartet", "cc", "gcc"].contains(&tool.name) { take_command(&mut arguments) } else { None };
        Invocation { tool, command, triple, arguments }
    }

    /// The name that the tool's messages start with.
    pub fn name(&self) -> &'static str {
        self.tool.name
    }

    pub fn run(self) -> Result<()> {
        let target = match &self.triple {
            Some(triple) => Target::named(triple).ok_or_else(|| error!("the target '{triple}' is not supported"))?,
            None => Target::native(),
        };
        match self.command {
            Some(command) => (command.run)(target, &self.arguments),
            None => (self.tool.run)(target, &base::response_file::expand(self.arguments)?),
        }
    }
}

/// The kernel passes all that follows the interpreter on a `#!` line as one word.
fn take_command(arguments: &mut Vec<OsString>) -> Option<&'static Tool> {
    let first = arguments.first()?.to_str()?;
    let mut words = first.split_ascii_whitespace();
    let name = words.next()?;
    let command = COMMANDS
        .iter()
        .find(|command| command.name == name)
        .filter(|_| !Path::new(first).is_file() || first == name)?;
    let rest: Vec<OsString> = words.map(OsString::from).collect();
    arguments.splice(..1, rest);
    Some(command)
}

fn find(name: &str) -> Option<&'static Tool> {
    TOOLS.iter().find(|tool| tool.name == name)
}

pub fn names() -> impl Iterator<Item = &'static str> {
    TOOLS.iter().map(|tool| tool.name)
}

/// The names to make links for. Builds with `-flto` ask for gcc's wrappers, which here are the tools themselves.
pub fn link_names() -> impl Iterator<Item = &'static str> {
    names().chain(["gcc-ar", "gcc-nm", "gcc-ranlib"])
}
