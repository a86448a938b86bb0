//! ar's command line: `ar LETTERS [ANCHOR] [COUNT] ARCHIVE [MEMBER...]`. The letters are one
//! operation and any modifiers, with or without a dash.

use base::options::{Row, flag, value};
use base::{Result, bail, error};
use binary::Command;
use std::ffi::OsString;
use std::path::PathBuf;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Operation {
    Delete,
    Move,
    Print,
    Append,
    Replace,
    List,
    Extract,
    Index,
}

#[derive(Clone, Copy)]
pub enum Side {
    Before,
    After,
}

#[derive(Default)]
pub struct Settings {
    operations: Vec<Operation>,
    side: Option<Side>,
    counted: bool,
    operands: Vec<PathBuf>,
    pub script: bool,
    pub create_quietly: bool,
    pub real_stamps: bool,
    pub only_newer: bool,
    pub keep_times: bool,
    pub whole_paths: bool,
    pub show_offsets: bool,
    /// Whether to write an index, if the command says.
    pub index: Option<bool>,
    pub thin: bool,
    pub verbose: bool,
    pub output_folder: PathBuf,
}

impl binary::Settings for Settings {
    fn files(&mut self) -> &mut Vec<PathBuf> {
        &mut self.operands
    }
}

/// What a command asks for, once its operands are told apart.
pub struct Request {
    pub operation: Operation,
    /// The member beside which new ones go.
    pub anchor: Option<(Side, PathBuf)>,
    /// Which of several members with one name is meant, from 1.
    pub instance: Option<usize>,
    pub archive: PathBuf,
    pub names: Vec<PathBuf>,
    pub settings: Settings,
}

const OPERATIONS: &[Row<Settings>] = &[
    flag(&["-d"], "Delete members", |s| s.operations.push(Operation::Delete)),
    flag(&["-m"], "Move members", |s| s.operations.push(Operation::Move)),
    flag(&["-p"], "Print members' contents", |s| s.operations.push(Operation::Print)),
    flag(&["-q"], "Append files", |s| s.operations.push(Operation::Append)),
    flag(&["-r"], "Replace members with files, or add them", |s| s.operations.push(Operation::Replace)),
    flag(&["-t"], "List members", |s| s.operations.push(Operation::List)),
    flag(&["-x"], "Extract members", |s| s.operations.push(Operation::Extract)),
    flag(&["-s"], "Write the symbol index (the default)", |s| s.index = Some(true)),
    flag(&["-M"], "Follow an MRI script on standard input", |s| s.script = true),
];

// Meson looks for `[D]` and `[T]` in the help.
const MODIFIERS: &[Row<Settings>] = &[
    flag(&["-a"], "[a] Put members after ANCHOR", |s| s.side = Some(Side::After)),
    flag(&["-b", "-i"], "[b] Put members before ANCHOR", |s| s.side = Some(Side::Before)),
    flag(&["-c"], "[c] Create the archive without saying so", |s| s.create_quietly = true),
    flag(&["-N"], "[N] Use the COUNTth member of that name", |s| s.counted = true),
    flag(&["-o"], "[o] Give extracted files their recorded times", |s| s.keep_times = true),
    flag(&["-O"], "[O] List members' offsets", |s| s.show_offsets = true),
    flag(&["-P"], "[P] Name members by their whole paths", |s| s.whole_paths = true),
    flag(&["-S"], "[S] Write no symbol index", |s| s.index = Some(false)),
    flag(&["-T", "--thin"], "[T] Refer to the files instead of copying them", |s| s.thin = true),
    flag(&["-u"], "[u] With U, replace only older members", |s| s.only_newer = true),
    flag(&["-v"], "[v] Say what is done", |s| s.verbose = true),
    value(&["--output"], "FOLDER", "Extract into FOLDER", |s, folder| {
        s.output_folder = folder.into();
        Ok(())
    }),
    flag(&["-l"], "", |_| {}),
    value(&["--target"], "NAME", "", |_, _| Ok(())),
];

const SHARED: &[Row<Settings>] = &[
    flag(&["-D"], "[D] Record no times or owners (the default)", |s| s.real_stamps = false),
    flag(&["-U"], "[U] Record real times, owners and modes", |s| s.real_stamps = true),
    value(&["--plugin"], "FILE", "", |_, _| Ok(())),
];

pub const AR: Command<Settings> =
    Command::new("ar", "[-]OPERATION[MODIFIERS] [ANCHOR] [COUNT] ARCHIVE [FILE...]", &[OPERATIONS, MODIFIERS, SHARED]);

pub const RANLIB: Command<Settings> = Command {
    version: &["-v", "-V"],
    ..Command::new("ranlib", "[OPTIONS] ARCHIVE...", &[SHARED, &[flag(&["-t", "-c"], "", |_| {})]])
};

/// Gives the letters their dash. Long options may come before them.
pub fn with_dash(arguments: &[OsString]) -> Vec<OsString> {
    let mut arguments = arguments.to_vec();
    let mut index = 0;
    while let Some(word) = arguments.get(index).filter(|word| word.as_encoded_bytes().starts_with(b"--")) {
        index += if ["--plugin", "--target", "--output"].iter().any(|name| word == name) { 2 } else { 1 };
    }
    if let Some(letters) = arguments.get_mut(index).filter(|word| !word.as_encoded_bytes().starts_with(b"-")) {
        *letters = ["-".as_ref(), letters.as_os_str()].into_iter().collect();
    }
    arguments
}

impl Settings {
    pub fn take_operands(&mut self) -> impl Iterator<Item = PathBuf> + use<> {
        std::mem::take(&mut self.operands).into_iter()
    }

    pub fn into_request(mut self) -> Result<Request> {
        self.operations.dedup();
        let operation = match self.operations[..] {
            [] | [Operation::List] if self.index == Some(true) => Operation::Index,
            // GNU ar appends only if the command says nothing of the index.
            [Operation::Append] if self.index.is_some() => Operation::Replace,
            [] => bail!("no operation specified"),
            [operation] => operation,
            _ => bail!("two different operations specified"),
        };
        let mut operands = self.take_operands();
        let mut next = |what| operands.next().ok_or_else(|| error!("no {what} specified"));
        let anchor = self.side.map(|side| next("anchor").map(|name| (side, name))).transpose()?;
        let instance = self.counted.then(|| binary::number(next("count")?.as_os_str())).transpose()?;
        if instance == Some(0) {
            bail!("the count for 'N' must be positive");
        }
        let (instance, archive) = (instance.map(|count| count as usize), next("archive")?);
        Ok(Request { operation, anchor, instance, archive, names: operands.collect(), settings: self })
    }
}
