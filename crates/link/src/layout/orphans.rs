//! Finding a place in the script for the output sections that it does not mention: each goes after
//! the sections that are most like it, so that it shares their segment.

use super::{Layout, Output};
use crate::Link;
use crate::elf::*;
use crate::script::{Assignment, Command, OutputId};

/// In the order in which the kinds usually come.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Kind {
    Note,
    Code,
    ReadOnly,
    ThreadData,
    ThreadZeroed,
    Data,
    Zeroed,
    Unloaded,
}

impl Kind {
    fn of(output: &Output) -> Kind {
        let (flags, is_zeroed) = (output.header.flags, output.header.kind == SHT_NOBITS);
        match (flags.contains(SHF_TLS), is_zeroed) {
            _ if !output.is_loaded() => Kind::Unloaded,
            _ if output.header.kind == SHT_NOTE && !flags.contains(SHF_WRITE) => Kind::Note,
            _ if flags.contains(SHF_EXECINSTR) => Kind::Code,
            (true, false) => Kind::ThreadData,
            (true, true) => Kind::ThreadZeroed,
            (false, true) => Kind::Zeroed,
            _ if flags.contains(SHF_WRITE) => Kind::Data,
            _ => Kind::ReadOnly,
        }
    }

    fn usual_name(self) -> &'static str {
        match self {
            Kind::Note => ".note.gnu.build-id",
            Kind::Code => ".text",
            Kind::ReadOnly => ".rodata",
            Kind::ThreadData => ".tdata",
            Kind::ThreadZeroed => ".tbss",
            Kind::Data => ".data",
            Kind::Zeroed => ".bss",
            Kind::Unloaded => "",
        }
    }
}

pub fn place(link: &mut Link, layout: &Layout) {
    let mut orphans = std::mem::take(&mut link.orphans.outputs);
    let kind_of = |id: &OutputId| Kind::of(&layout.outputs[*id]);
    if !link.options.is_relocatable() {
        orphans.sort_by_key(kind_of);
    }
    let groups = orphans.chunk_by(|left, right| link.options.is_relocatable() || kind_of(left) == kind_of(right));
    for group in groups.collect::<Vec<_>>() {
        let at = position_for(link, layout, kind_of(&group[0]));
        link.script.commands.splice(at..at, group.iter().copied().map(Command::Output));
    }
}

fn position_for(link: &Link, layout: &Layout, kind: Kind) -> usize {
    let commands = &link.script.commands;
    if kind == Kind::Unloaded || link.options.is_relocatable() {
        return commands.len();
    }
    let last_with = |accept: &dyn Fn(Kind) -> bool| {
        commands.iter().rposition(|command| {
            matches!(command, Command::Output(id) if layout.outputs[*id].has_parts && accept(Kind::of(&layout.outputs[*id])))
        })
    };
    let anchor = link.script.position_of(kind.usual_name().as_bytes());
    let anchor = anchor.or_else(|| last_with(&|other| other == kind)).or_else(|| last_with(&|other| other < kind));
    // Symbols that follow a section usually mark its end; an assignment to `.` starts the next.
    let Some(anchor) = anchor.or_else(|| last_with(&|other| other < Kind::ThreadData)) else {
        return commands.iter().position(|command| matches!(command, Command::Output(_))).unwrap_or(commands.len());
    };
    let is_end_marker = |command: &&Command| matches!(command, Command::Assign(Assignment { name: Some(_), .. }));
    anchor + 1 + commands[anchor + 1..].iter().take_while(is_end_marker).count()
}
