//! strip and objcopy, which are one tool with two command lines.
//!
//! An ELF file becomes an [`Image`], whose sections and symbols keep their original numbers while
//! they are edited. Only the writer renumbers them.

mod compression;
mod embed;
mod image;
mod intel_hex;
mod layout;
mod names;
mod options;
mod pieces;
mod plan;
mod raw;
mod sections;
mod symbols;
mod tables;

use crate::ar::write::{self, Format as ArchiveFormat};
use crate::save::save_with;
use base::output::Kind;
use base::{Error, Result, bail};
use binary::archive::{Archive, Contents, Stamp, is_archive};
use binary::elf::{ET_DYN, ET_EXEC, Elf, is_elf};
use binary::{Failures, Input, in_file, in_member};
use image::Image;
use plan::{Format, Plan, Strip};
use std::ffi::OsString;
use std::fs::{File, FileTimes, Metadata};
use std::path::Path;
use target::Target;

pub fn strip(_: &'static Target, arguments: &[OsString]) -> Result<()> {
    options::STRIP.run(arguments, |mut plan, out| {
        if plan.files.is_empty() || plan.files.len() > 1 && plan.output.is_some() {
            bail!("name the files to strip; -o takes just one");
        }
        if plan.strip == Strip::Nothing && plan.discard.is_none() && plan.strip_symbols.is_empty() {
            plan.strip = Strip::All;
        }
        let mut failures = Failures::new("strip");
        for path in &plan.files {
            failures.check(out, plan.copy(path, plan.output.as_ref().unwrap_or(path)));
        }
        failures.finish()
    })
}

pub fn objcopy(_: &'static Target, arguments: &[OsString]) -> Result<()> {
    options::OBJCOPY.run(arguments, |plan, _| match &plan.files[..] {
        [path] => plan.copy(path, path),
        [from, to] => plan.copy(from, to),
        _ => bail!("name an input file, and perhaps an output file"),
    })
}

impl Plan {
    fn copy(&self, from: &Path, to: &Path) -> Result<()> {
        let input = Input::open(from)?;
        if self.input_format == Some(Format::Binary) {
            let object = embed::wrap(from, &input, self.output_format)?;
            self.copy_object(&object, from, to, &input.metadata)?;
        } else if self.input_format == Some(Format::IntelHex) {
            bail!("{}: reading Intel hex is not supported", from.display());
        } else if is_archive(&input) {
            self.copy_archive(&input, from, to)?;
        } else {
            self.copy_object(&input, from, to, &input.metadata)?;
        }
        if self.preserve_times && to.is_file() {
            restore_times(to, &input.metadata).map_err(|cause| Error::io("write", to, &cause))?;
        }
        Ok(())
    }

    fn copy_object(&self, data: &[u8], from: &Path, to: &Path, original: &Metadata) -> Result<()> {
        let elf = Elf::parse(data).map_err(in_file(from))?;
        let image = self.edit(&elf).map_err(in_file(from))?;
        let pieces = match self.raw_output() {
            Some(Format::Binary) => raw::binary(&image, self),
            Some(Format::IntelHex) => raw::intel_hex(&image, self),
            _ if self.gap_fill.is_some() || self.pad_to != 0 => {
                bail!("--gap-fill and --pad-to need -O binary or -O ihex")
            }
            _ => layout::write(image),
        };
        let pieces = pieces.map_err(in_file(from))?;
        let is_program = self.raw_output().is_none() && matches!(elf.header.kind, ET_EXEC | ET_DYN);
        save_with(to, if is_program { Kind::Program } else { Kind::Data }, Some(original), |out| pieces.write_to(out))
    }

    fn copy_archive(&self, input: &Input, from: &Path, to: &Path) -> Result<()> {
        let archive = Archive::parse(from, input).map_err(in_file(from))?;
        if archive.is_thin() || self.raw_output().is_some() {
            bail!("{}: only an ordinary archive can be copied, and only to another", from.display());
        }
        let mut members = archive.members().map_err(in_file(from))?;
        for member in &mut members {
            if is_elf(&member.contents) {
                let copy = self.copy_member(&member.contents).map_err(in_member(from, &member.name))?;
                member.contents = Contents::Bytes(copy.into());
            }
            if !self.real_stamps {
                member.stamp = Stamp::BLANK;
            }
        }
        write::save(to, &members, ArchiveFormat { thin: false, indexed: true }, Some(&input.metadata))
    }

    fn copy_member(&self, data: &[u8]) -> Result<Vec<u8>> {
        Ok(layout::write(self.edit(&Elf::parse(data)?)?)?.into_bytes())
    }

    fn edit<'a>(&'a self, elf: &'a Elf<'a>) -> Result<Image<'a>> {
        if let Some(Format::Elf { machine, is_64 }) = self.output_format
            && (machine, is_64) != (elf.header.machine, elf.is_64)
        {
            bail!("converting to another machine or word size is not supported");
        }
        let mut image = Image::read(elf)?;
        self.edit_sections(&mut image)?;
        if self.raw_output().is_none() {
            self.edit_symbols(&mut image)?;
        }
        Ok(image)
    }

    /// The format to write, if it is one that has no sections or symbols.
    fn raw_output(&self) -> Option<Format> {
        self.output_format.or(self.input_format).filter(|format| matches!(format, Format::Binary | Format::IntelHex))
    }
}

fn restore_times(path: &Path, original: &Metadata) -> std::io::Result<()> {
    File::open(path)?.set_times(FileTimes::new().set_accessed(original.accessed()?).set_modified(original.modified()?))
}
