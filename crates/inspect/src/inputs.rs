//! The walk over a tool's operands, and over the members of those that are archives.

use base::Result;
use binary::archive::{Archive, Member, is_archive};
use binary::elf::Elf;
use binary::{Failures, Input, Text, in_file, in_member};
use std::path::{Path, PathBuf};

/// One ELF file, alone or in an archive.
pub struct Object<'a> {
    pub elf: Elf<'a>,
    /// The operand that it came from.
    pub path: &'a Path,
    pub member: Option<&'a Member<'a>>,
}

impl Object<'_> {
    pub fn name(&self) -> &Path {
        self.member.map_or(self.path, |member| &member.name)
    }
}

pub trait Inspector {
    const NAME: &'static str;

    /// Comes before the archive's members.
    fn archive(&mut self, _path: &Path, _archive: &Archive, _out: &mut Text) -> Result<()> {
        Ok(())
    }

    fn object(&mut self, object: &Object, out: &mut Text) -> Result<()>;
}

/// Shows each of `paths` to `inspector`, or `a.out` if there are none.
pub fn inspect<I: Inspector>(inspector: &mut I, paths: &[PathBuf], out: &mut Text) -> Result<()> {
    let (mut failures, default) = (Failures::new(I::NAME), ["a.out".into()]);
    for path in if paths.is_empty() { &default } else { paths } {
        let result =
            Input::open(path).and_then(|input| inspect_file(inspector, path, &input, out).map_err(in_file(path)));
        failures.check(out, result);
    }
    failures.finish()
}

fn inspect_file<I: Inspector>(inspector: &mut I, path: &Path, data: &[u8], out: &mut Text) -> Result<()> {
    if !is_archive(data) {
        return inspector.object(&Object { elf: Elf::parse(data)?, path, member: None }, out);
    }
    let archive = Archive::parse(path, data)?;
    let (members, mut failures) = (archive.members()?, Failures::new(I::NAME));
    inspector.archive(path, &archive, out)?;
    for member in &members {
        let result = member.read().and_then(|contents| {
            if !binary::elf::is_elf(&contents) {
                // Archives may carry other things than objects, as Rust's do.
                out.remark(I::NAME, format_args!("{}: file format not recognized", member.name.display()));
                return Ok(());
            }
            inspector.object(&Object { elf: Elf::parse(&contents)?, path, member: Some(member) }, out)
        });
        failures.check(out, result.map_err(in_member(path, &member.name)));
    }
    failures.finish()
}
