//! `-fdump-tree-NAME[-FLAG...][=FILE]`.

use super::{Options, Rows};
use base::options::joined;
use base::{Result, bail};
use explain::{DumpKind, DumpRequest};
use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;

/// gcc's flags that add detail to a dump of its own form. Ours has one form.
const IDLE_FLAGS: &[&str] = &[
    "address", "alias", "all", "asmname", "blocks", "details", "eh", "lineno", "raw", "slim", "stats", "uid",
    "verbose", "vops",
];

pub const ROWS: Rows = &[joined(
    &["-fdump-tree-"],
    "<original|optimized>[-graph]",
    "Write each function as parsed or as optimized; with -graph, for Graphviz too",
    add_dump,
)];

fn add_dump(options: &mut Options, rest: &OsStr) -> Result<()> {
    let mut parts = rest.as_bytes().splitn(2, |&byte| byte == b'=').map(OsStr::from_bytes);
    let (words, path) = (parts.next().unwrap_or_default().to_string_lossy(), parts.next());
    let mut flags = words.split('-');
    let kinds: &[DumpKind] = match flags.next() {
        Some("original") => &[DumpKind::Original],
        Some("optimized") => &[DumpKind::Optimized],
        Some("all") if path.is_none() => &[DumpKind::Original, DumpKind::Optimized],
        _ => bail!("-fdump-tree-{} is not supported; the dumps are 'original' and 'optimized'", rest.display()),
    };
    if let Some(flag) = flags.clone().find(|flag| *flag != "graph" && !IDLE_FLAGS.contains(flag)) {
        bail!("unknown flag '{flag}' in '-fdump-tree-{}'", rest.display());
    }
    let wants_graph = flags.any(|flag| flag == "graph");
    for &kind in kinds {
        // As in gcc, a second option for one dump adds to the first.
        let earlier = options.dumps.extract_if(.., |request| request.kind == kind).last();
        let wants_graph = wants_graph || earlier.as_ref().is_some_and(|earlier| earlier.wants_graph);
        options.dumps.push(DumpRequest {
            kind,
            wants_graph,
            path: path.map(Into::into).or(earlier.and_then(|earlier| earlier.path)),
        });
    }
    Ok(())
}
