//! Unwind tables.
//!
//! `.eh_frame` is a list of records. An FDE describes one function, and points back to a CIE that
//! holds what several have in common. When a function is dropped its FDE must go too, and the
//! pointers of the records after it must be corrected.

use crate::Link;
use crate::elf::{Relocation, Relocations, u32_at};
use crate::input::object::{Form, Home, Object, Section, Span};
use std::ops::Range;

/// Where in an FDE the pointer to its CIE is, and the address of its function.
const CIE_POINTER: u32 = 4;
const FUNCTION_ADDRESS: u32 = 8;

pub struct Frames {
    records: Vec<Record>,
    /// How many FDEs are kept.
    pub function_count: usize,
}

struct Record {
    input: Range<u32>,
    /// `None` if it is dropped.
    output: Option<u32>,
    relocations: Range<u32>,
    kind: Kind,
}

#[derive(Clone, Copy)]
enum Kind {
    Cie,
    /// The function is a section; 0 if the record describes nothing.
    Fde {
        cie: u32,
        function: u32,
    },
    /// A length of zero, which ends the table.
    Terminator,
}

impl Frames {
    /// Splits the section at `index` into records.
    pub fn attach(object: &mut Object, index: u32) -> Option<()> {
        let (contents, relocations) = (object.contents(index), object.relocations(index));
        let (mut records, mut start, mut next) = (Vec::<Record>::with_capacity(relocations.len() + 1), 0u32, 0);
        while (start as usize) < contents.len() {
            let end = start.checked_add(4)?.checked_add(u32_at(contents, start as usize)?)?;
            let (bytes, first) = (contents.get(start as usize..end as usize)?, next);
            while let Some(relocation) = relocations.get(next as usize).filter(|found| found.offset < end.into()) {
                next += (relocation.offset >= start.into()).then_some(1)?;
            }
            let kind = match u32_at(bytes, CIE_POINTER as usize) {
                None => Kind::Terminator,
                Some(0) => Kind::Cie,
                Some(distance) => {
                    let cie_start = (start + CIE_POINTER).checked_sub(distance)?;
                    let cie = records.binary_search_by_key(&cie_start, |record| record.input.start).ok()? as u32;
                    let address = relocations
                        .get(first as usize)
                        .filter(|found| found.offset == (start + FUNCTION_ADDRESS).into());
                    Kind::Fde {
                        cie,
                        function: address.filter(|_| first < next).map_or(0, |found| section_of(object, &found)),
                    }
                }
            };
            records.push(Record { input: start..end, output: None, relocations: first..next, kind });
            start = end;
        }
        let section = &mut object.sections[index as usize];
        (section.form, section.extra) = (Form::Frames, object.frames.len() as u32);
        // A gap between two inputs would read as the end of the table.
        section.set_alignment(section.alignment().min(4));
        object.frames.push(Frames { records, function_count: 0 });
        Some(())
    }

    /// Each function's section, with a symbol that its records need.
    pub fn uses(&self, relocations: Relocations) -> impl Iterator<Item = (u32, u32)> {
        let fdes = self.records.iter().filter_map(|record| match record.kind {
            Kind::Fde { cie, function } => Some((function, record, &self.records[cie as usize])),
            _ => None,
        });
        fdes.flat_map(move |(function, fde, cie)| {
            let [own, common] = [fde, cie].map(|record| relocations.slice(record.relocations.clone()).iter());
            own.skip(1).chain(common).map(move |relocation| (function, relocation.symbol))
        })
    }

    /// Keeps the records of the live `sections`, and returns their size.
    fn keep_live(&mut self, sections: &[Section]) -> u64 {
        for index in 0..self.records.len() {
            match self.records[index].kind {
                Kind::Fde { cie, function } if sections[function as usize].rule.is_some() => {
                    (self.records[index].output, self.records[cie as usize].output) = (Some(0), Some(0));
                    self.function_count += 1;
                }
                Kind::Terminator if self.records.len() == 1 => self.records[index].output = Some(0),
                _ => {}
            }
        }
        let mut size = 0;
        for record in self.records.iter_mut().filter(|record| record.output.is_some()) {
            record.output = Some(size);
            size += record.input.len() as u32;
        }
        size.into()
    }

    fn kept(&self) -> impl Iterator<Item = (u32, &Record)> {
        self.records.iter().filter_map(|record| Some((record.output?, record)))
    }

    pub fn spans(&self, relocations: Relocations) -> impl Iterator<Item = Span> {
        self.kept().map(move |(output, record)| Span {
            input: record.input.start as usize..record.input.end as usize,
            output: output as usize,
            relocations: relocations.slice(record.relocations.clone()),
        })
    }

    /// Where each kept FDE goes, and which relocation gives its function's address.
    pub fn functions(&self) -> impl Iterator<Item = (u32, u32)> {
        let fdes = self.kept().filter(|(_, record)| matches!(record.kind, Kind::Fde { .. }));
        fdes.map(|(output, record)| (output, record.relocations.start))
    }

    pub fn correct_pointers(&self, contents: &mut [u8]) {
        for (output, record) in self.kept() {
            if let Kind::Fde { cie, .. } = record.kind {
                let distance = output + CIE_POINTER - self.records[cie as usize].output.unwrap_or(0);
                contents[(output + CIE_POINTER) as usize..][..4].copy_from_slice(&distance.to_le_bytes());
            }
        }
    }
}

fn section_of(object: &Object, relocation: &Relocation) -> u32 {
    match object.home_of(relocation.symbol, &object.symbol(relocation.symbol)) {
        Home::Section(section) => section,
        _ => 0,
    }
}

pub fn drop_unused(link: &mut Link) {
    let objects: Vec<_> = link.objects.iter_mut().filter(|object| !object.frames.is_empty()).collect();
    link.crew.map(objects.into_iter(), drop_unused_in);
}

fn drop_unused_in(object: &mut Object) {
    for index in 0..object.sections.len() {
        let Section { form, extra, .. } = object.sections[index];
        if form == Form::Frames {
            object.sections[index].size = object.frames[extra as usize].keep_live(&object.sections);
        }
    }
}
