//! The edits to sections: removing, changing, compressing and adding them.

use super::compression::{compress, decompress};
use super::image::{Image, Part, Role};
use super::names::lookup;
use super::pieces::checked_size;
use super::plan::{DebugSections, Discard, Plan, SectionProperties, Strip};
use crate::save::save_with;
use base::output::Kind;
use base::{Result, bail, error};
use binary::Input;
use binary::elf::*;
use object::Endian;
use std::path::Path;

fn read(path: &Path) -> Result<Vec<u8>> {
    Ok(base::input::Contents::of(path)?.to_vec())
}

impl Plan {
    pub(super) fn edit_sections<'a>(&'a self, image: &mut Image<'a>) -> Result<()> {
        if self.debug_sections.is_some() {
            let mut debugging = image.parts.iter_mut().filter(|part| part.header.is_debugging());
            debugging.try_for_each(|part| decompress(part, image.elf))?;
        }
        self.exchange_contents(image)?;
        for part in image.parts.iter_mut().filter(|part| part.is_kept) {
            part.is_kept = self.keeps(part);
        }
        self.add_sections(image)?;
        self.remove_dependents(image);
        image.is_hollow = self.strip == Strip::AllButDebug;
        for part in image.parts.iter_mut().filter(|part| part.is_kept && part.role == Role::Plain) {
            self.change(part, image.elf)?;
        }
        rename_relocations(image);
        Ok(())
    }

    fn exchange_contents(&self, image: &mut Image) -> Result<()> {
        for (name, file) in &self.dump_sections {
            let contents = &with_contents(image, name)?.contents;
            save_with(file, Kind::Data, file.metadata().ok().as_ref(), |out| out.write_all(contents))?;
        }
        for (name, file) in &self.update_sections {
            let part = with_contents(image, name)?;
            if part.role != Role::Plain || !self.keeps(part) {
                bail!("section '{}' cannot be updated, as it is rebuilt or removed", name.escape_ascii());
            }
            part.contents = read(file)?.into();
        }
        Ok(())
    }

    fn keeps(&self, part: &Part) -> bool {
        let strips_debug =
            matches!(self.strip, Strip::Debug | Strip::Unneeded | Strip::All) || self.discard == Some(Discard::All);
        let is_chosen =
            part.role != Role::Plain || self.only_sections.is_empty() || self.only_sections.matches(&part.name);
        let is_stripped = strips_debug && part.header.is_debugging();
        self.keep_sections.matches(&part.name) || is_chosen && !is_stripped && !self.remove_sections.matches(&part.name)
    }

    /// Relocations and unwind tables go with the contents they describe, and a group with its last member.
    fn remove_dependents(&self, image: &mut Image) {
        for role in [Role::Plain, Role::Relocations, Role::Group] {
            let is_orphan = |part: &&Part| match part.header {
                _ if part.role != role => false,
                _ if role == Role::Group => image.members(part).is_empty(),
                Section { info, .. } if role == Role::Relocations => {
                    let patched = &image.parts[info as usize].name;
                    let is_replaced = self.update_sections.iter().any(|(name, _)| name[..] == patched[..]);
                    !image.keeps(info) || is_replaced || self.remove_relocations.matches(patched)
                }
                Section { flags, link, .. } => flags.contains(SHF_LINK_ORDER) && link != 0 && !image.keeps(link),
            };
            let orphans: Vec<u32> = image.kept().filter(is_orphan).map(|part| part.header.index).collect();
            orphans.into_iter().for_each(|index| image.parts[index as usize].is_kept = false);
        }
    }

    fn add_sections<'a>(&'a self, image: &mut Image<'a>) -> Result<()> {
        for (name, file) in &self.add_sections {
            let is_note = name.starts_with(b".note") && name != b".note.GNU-stack";
            add_new(image, name, if is_note { SHT_NOTE } else { SHT_PROGBITS }, 1, read(file)?)?;
        }
        if let Some(file) = &self.debug_link {
            // The file's name, then a checksum by which a debugger knows that it has the right one.
            let mut contents = file.file_name().unwrap_or_default().as_encoded_bytes().to_vec();
            contents.resize((contents.len() + 1).next_multiple_of(4), 0);
            let mut checksum = flate2::Crc::new();
            checksum.update(&Input::open(file)?);
            contents.extend(image.elf.endian.write_u32(checksum.sum()));
            add_new(image, b".gnu_debuglink", SHT_PROGBITS, 4, contents)?;
        }
        Ok(())
    }

    fn change<'a>(&'a self, part: &mut Part<'a>, elf: &Elf<'a>) -> Result<()> {
        if let Some(properties) = lookup(&self.section_flags, &part.name) {
            set_properties(part, properties)?;
        }
        part.header.align = lookup(&self.section_alignments, &part.name).copied().unwrap_or(part.header.align);
        if let Some(DebugSections::Compressed(kind)) = self.debug_sections
            && part.header.is_debugging()
            && part.name.starts_with(b".debug")
        {
            compress(part, kind, elf);
        }
        // Notes stay, since the build ID is how a debugger finds the file.
        if self.strip == Strip::AllButDebug && part.header.is_allocated() && part.header.kind != SHT_NOTE {
            (part.header.kind, part.contents) = (SHT_NOBITS, Default::default());
        }
        if let Some((_, name)) = self.rename_sections.iter().find(|(old, _)| *old == *part.name) {
            part.name = name.into();
        }
        Ok(())
    }
}

fn with_contents<'i, 'a>(image: &'i mut Image<'a>, name: &[u8]) -> Result<&'i mut Part<'a>> {
    let part = image.parts.iter_mut().find(|part| part.name == name).filter(|part| part.header.has_contents());
    part.ok_or_else(|| error!("there is no section '{}' with contents", name.escape_ascii()))
}

fn add_new<'a>(image: &mut Image<'a>, name: &'a [u8], kind: SectionType, align: u64, contents: Vec<u8>) -> Result<()> {
    if image.kept().any(|part| part.name == name) {
        bail!("there is a section '{}' already", name.escape_ascii());
    }
    image.add(name, Section { kind, align, ..Section::default() }, contents);
    Ok(())
}

/// By custom, the relocations of `.text` are in `.rela.text`.
fn rename_relocations(image: &mut Image) {
    for index in 0..image.parts.len() {
        let Part { header, role: Role::Relocations, .. } = image.parts[index] else { continue };
        let patched = &image.parts[header.info as usize];
        if let Some(prefix) =
            header.name.strip_suffix(patched.header.name).filter(|_| patched.name != patched.header.name)
        {
            image.parts[index].name = [prefix, &patched.name].concat().into();
        }
    }
}

fn set_properties(part: &mut Part, properties: &SectionProperties) -> Result<()> {
    part.header.flags = part.header.flags.without(SectionProperties::CHANGEABLE) | properties.flags;
    if properties.has_contents && part.header.kind == SHT_NOBITS {
        let size = checked_size(part.header.size)?;
        (part.header.kind, part.contents) = (SHT_PROGBITS, vec![0; size as usize].into());
    }
    Ok(())
}
