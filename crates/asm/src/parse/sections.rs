//! The directives that choose the current section.

use super::Parser;
use super::cursor::{Cursor, parse_integer, show};
use crate::object::{Group, PartId, SectionId, SectionSpecification};
use base::{Result, bail, error};
use object::elf::{self, SectionFlags, SectionType};

#[derive(Default)]
pub struct History {
    previous: Option<PartId>,
    /// What was current, and what was previous, at each `.pushsection`.
    stack: Vec<(PartId, Option<PartId>)>,
}

const TYPES: [(&str, SectionType); 7] = [
    ("progbits", elf::SHT_PROGBITS),
    ("nobits", elf::SHT_NOBITS),
    ("note", elf::SHT_NOTE),
    ("init_array", elf::SHT_INIT_ARRAY),
    ("fini_array", elf::SHT_FINI_ARRAY),
    ("preinit_array", elf::SHT_PREINIT_ARRAY),
    ("unwind", elf::SHT_X86_64_UNWIND),
];

impl Parser<'_> {
    fn enter(&mut self, part: PartId) {
        self.state.sections.previous = Some(std::mem::replace(&mut self.out.sections.current, part));
    }

    fn enter_section(&mut self, section: SectionId, subsection: u32) {
        let part = self.out.sections.part_of(section, subsection);
        self.enter(part);
    }

    /// `.text`, `.data` or `.bss`, perhaps with a subsection's number.
    pub(super) fn standard_section(&mut self, name: &[u8], cursor: &mut Cursor) -> Result<()> {
        let section =
            self.out.sections.find_or_add(&SectionSpecification { name, ..Default::default() }, self.out.report.origin);
        self.subsection(section, cursor)
    }

    pub(super) fn subsection(&mut self, section: SectionId, cursor: &mut Cursor) -> Result<()> {
        let number = if cursor.is_at_end() { 0 } else { self.number(cursor)? };
        self.enter_section(section, number);
        Ok(())
    }

    pub(super) fn push_section(&mut self, cursor: &mut Cursor) -> Result<()> {
        let history = &mut self.state.sections;
        history.stack.push((self.out.sections.current, history.previous));
        self.section(cursor)
    }

    pub(super) fn pop_section(&mut self) -> Result<()> {
        let history = &mut self.state.sections;
        (self.out.sections.current, history.previous) =
            history.stack.pop().ok_or_else(|| error!(".popsection without .pushsection"))?;
        Ok(())
    }

    pub(super) fn previous_section(&mut self) -> Result<()> {
        match self.state.sections.previous {
            Some(previous) => self.enter(previous),
            None => self.out.report.warn(".previous without a section before it is ignored"),
        }
        Ok(())
    }

    /// `.section name, subsection, "flags", @type, entry size, linked symbol, group, comdat, unique, number`, where all
    /// but the name are optional and the flags say which of the later ones to expect.
    pub(super) fn section(&mut self, cursor: &mut Cursor) -> Result<()> {
        let name = cursor.loose_name()?;
        let mut specification = SectionSpecification { name: &name, ..Default::default() };
        let has_subsection = comma_before(cursor, |byte| byte.is_ascii_digit());
        let subsection = if has_subsection { self.number(cursor)? } else { 0 };
        if cursor.eat(b',') {
            self.section_flags(&cursor.string()?, &mut specification)?;
            if comma_before(cursor, |byte| matches!(byte, b'@' | b'%' | b'"')) {
                specification.kind = Some(section_type(cursor)?);
            }
            self.section_details(cursor, &mut specification)?;
        }
        let section = self.out.sections.find_or_add(&specification, self.out.report.origin);
        self.enter_section(section, subsection);
        self.check_unchanged(section, &specification)
    }

    /// A section keeps what was first said of it. Compilers have long been careless about the well-known ones.
    fn check_unchanged(&mut self, id: SectionId, given: &SectionSpecification) -> Result<()> {
        let (section, name) = (&self.out.sections[id], || show(given.name));
        let [old, new] = [section.flags, given.flags].map(|flags| flags.without(elf::SHF_GROUP));
        let changes_room =
            given.kind.is_some_and(|kind| (kind == elf::SHT_NOBITS) != (section.kind == elf::SHT_NOBITS));
        if (old & new).contains(elf::SHF_MERGE) && given.entry_size != section.entry_size {
            bail!("changed section entity size for {}", name());
        } else if !given.has_known_name() && (changes_room || new != old && new != SectionFlags(0)) {
            bail!("changed section attributes for {}", name());
        } else if changes_room || !old.contains(new) {
            self.out.report.warn(format_args!("ignoring changed section attributes for {}", name()));
        }
        Ok(())
    }

    /// The letter `?` puts the section in the same group as the current one.
    fn section_flags(&self, letters: &[u8], specification: &mut SectionSpecification) -> Result<()> {
        for piece in letters.split(|&letter| letter == b'?') {
            let number = parse_integer(piece).map(|number| SectionFlags(number as u64));
            specification.flags |= number.map_or_else(|| SectionSpecification::flags_from(piece), Ok)?;
        }
        if letters.contains(&b'?') {
            specification.group = self.out.sections[self.out.sections.current_section()].group;
        }
        Ok(())
    }

    fn section_details(&mut self, cursor: &mut Cursor, specification: &mut SectionSpecification) -> Result<()> {
        let flags = specification.flags;
        let has = |flag: SectionFlags| flags.0 & flag.0 != 0;
        if has(elf::SHF_MERGE) {
            specification.entry_size =
                self.optional_number(cursor)?.ok_or_else(|| error!("a section with flag M needs an entry size"))?;
        }
        if has(elf::SHF_LINK_ORDER) && cursor.eat(b',') && !cursor.eat(b'0') {
            specification.linked_to = Some(self.named_symbol(cursor)?);
        }
        if has(elf::SHF_GROUP) {
            cursor.expect(b',')?;
            let signature = self.symbol(&cursor.loose_name()?);
            specification.group = Some(Group { signature, is_comdat: comma_and_word(cursor, "comdat") });
        }
        if comma_and_word(cursor, "unique") {
            specification.unique = self.optional_number(cursor)?;
        }
        Ok(())
    }
}

/// Takes a comma, if the right sort of byte follows it.
fn comma_before(cursor: &mut Cursor, is_right: impl Fn(u8) -> bool) -> bool {
    cursor.attempt(|cursor| (cursor.eat(b',') && is_right(cursor.peek())).then_some(())).is_some()
}

fn comma_and_word(cursor: &mut Cursor, word: &str) -> bool {
    cursor.attempt(|cursor| (cursor.eat(b',') && cursor.eat_word(word)).then_some(())).is_some()
}

fn section_type(cursor: &mut Cursor) -> Result<SectionType> {
    cursor.take_while(|byte| matches!(byte, b'@' | b'%'));
    let name = cursor.loose_name()?;
    let known = TYPES.iter().find(|(known, _)| *known.as_bytes() == *name).map(|&(_, kind)| kind);
    match known.or_else(|| Some(SectionType(parse_integer(&name)?.try_into().ok()?))) {
        Some(kind) => Ok(kind),
        None => bail!("unrecognized section type `{}'", show(&name)),
    }
}
