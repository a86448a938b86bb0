//! Using a precompiled header: first every check, and only then any change.

use super::format::{FOREIGN, Reader, stamp, stamp_bytes};
use crate::macros::{Form, MacroId};
use crate::search::{Found, Header, HeaderId};
use crate::token::{Kind, LONG, Token};
use crate::{Preprocessor, message};
use base::name::Name;
use base::source::{FileId, LineMarker, PADDING, Position};
use base::{Dependency, Id};
use std::io::Write;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

/// Takes what a precompiled header says to what it means in this compilation.
struct Translation {
    /// Text, files and headers up to these are shared; the rest are shifted by as much.
    text: (u32, u32),
    files: (usize, usize),
    headers: usize,
    names: Vec<Name>,
    long_spellings: u32,
}

impl Translation {
    #[inline]
    fn offset(&self, offset: u32) -> u32 {
        let (shared, shift) = self.text;
        offset + if offset >= shared && !Position(offset).is_in_macro() { shift } else { 0 }
    }

    #[inline]
    fn position(&self, number: u32) -> Position {
        Position(self.offset(number))
    }

    fn includer(&self, number: u32) -> Option<Position> {
        (number != 0).then(|| self.position(number))
    }

    #[inline]
    fn name(&self, index: u32) -> Name {
        self.names[index as usize]
    }
}

impl Preprocessor<'_> {
    /// Does the work of a header from its `.gch` file, if it has one that is valid. Returns whether it did.
    pub(crate) fn load_precompiled(&mut self, found: Found, from: Option<Position>) -> bool {
        let header = &self.headers.all[found.header];
        if self.is_printing
            || self.options.record_history
            || self.options.is_header
            || header.is_built_in
            || header.was_entered
        {
            return false;
        }
        let header_path = self.context.sources.file(header.file).path.clone();
        let lone = self.precompiled.lone.clone().filter(|(header, _)| *header == found.header);
        let path = lone.map_or_else(|| header_path.with_added_extension("gch"), |(_, path)| path);
        let Some(Ok(file)) = path.is_file().then(|| std::fs::read(&path)) else { return false };
        let checked = Reader::new(&file)
            .ok_or(FOREIGN)
            .and_then(|mut reader| self.check_conditions(&mut reader, &header_path).map(|text| (reader, text)));
        if self.options.list_includes {
            let sign: &[u8] = if checked.is_ok() { b"! " } else { b"x " };
            self.context.diagnostics.print(&[sign, path.as_os_str().as_bytes(), b"\n"].concat());
        }
        let position = from.unwrap_or_default();
        let Ok((mut reader, text)) = checked.inspect_err(|reason| {
            self.report(position, message::PRECOMPILED_NOT_USED, &[&path.display(), reason]);
        }) else {
            return false;
        };
        if self.restore(&mut reader, text, found, from).is_none() {
            self.stop(position, message::UNREADABLE, &[&path.display(), &"there is no room for it"]);
        }
        true
    }

    /// Gives all the text that the precompiled header was made from, or the reason not to use it.
    fn check_conditions<'f>(&self, reader: &mut Reader<'f>, header: &Path) -> Result<&'f [u8], &'static str> {
        let require = |holds: bool, reason| holds.then_some(()).ok_or(reason);
        let (_folder, origin) = (reader.path(), reader.path());
        require(reader.count() == Some(1), "its header uses something that changes from one build to the next")?;
        require(
            reader.bytes() == Some(&self.circumstances()),
            "it was made by another binary, in another folder or with other options",
        )?;
        let (mark, sources) = (self.precompiled.mark, &self.context.sources);
        let counts = [mark.text, mark.files, mark.headers, sources.expansions().len()].map(|count| count as u32);
        let text = (reader.numbers() == Some(counts)).then(|| reader.bytes()).flatten();
        let text = text
            .filter(|text| text.starts_with(&sources.text()[..mark.text]))
            .ok_or("it was made with other macros")?;
        let real = |path: &Path| Some((stamp(path)?, stamp(&path.with_file_name("."))?[2]));
        require(origin.is_some_and(|path| path == header || real(path) == real(header)), "it is for another header")?;
        reader.list(|reader| is_unchanged(reader, text)).ok_or("a file that it was made from has changed")?;
        let is_still_missing = |reader: &mut Reader| (!reader.path()?.exists()).then_some(());
        reader.list(is_still_missing).ok_or("a header has appeared that it did not find")?;
        Ok(text)
    }

    fn restore(&mut self, reader: &mut Reader, text: &[u8], found: Found, from: Option<Position>) -> Option<()> {
        let (mark, now) = (self.precompiled.mark, self.mark());
        let mut map = Translation {
            text: (mark.text as u32, (now.text - mark.text) as u32),
            files: (mark.files, now.files - mark.files),
            headers: mark.headers,
            names: Vec::new(),
            long_spellings: self.long_spellings.len() as u32,
        };
        reader.list(|reader| reader.bytes().map(|spelling| map.names.push(self.context.names.intern(spelling))))?;
        self.restore_files(reader, text, &map, found, from)?;
        reader.list(|reader| {
            let [name, invocation, start, end] = reader.numbers()?;
            let body = map.position(start)..map.position(end);
            self.context.sources.add_expansion(map.name(name), map.position(invocation), body).map(drop)
        })?;
        reader.list(|reader| {
            reader.numbers().map(|[start, end]| self.long_spellings.push(map.offset(start)..map.offset(end)))
        })?;
        self.restore_headers(reader, &map)?;
        self.headers.redirect(&self.context.sources, found.header, HeaderId::new(now.headers));
        self.restore_macros(reader, &map)?;
        self.restore_notes(reader, &map, found)?;
        self.restore_tokens(reader, &map)
    }

    fn restore_files(
        &mut self,
        reader: &mut Reader,
        text: &[u8],
        map: &Translation,
        found: Found,
        from: Option<Position>,
    ) -> Option<()> {
        let (sources, mut copied) = (&mut self.context.sources, map.text.0 as usize);
        let append = |start: usize, end: usize| move |buffer: &mut Vec<u8>| buffer.write_all(&text[start..end]);
        reader.list(|reader| {
            let (path, [start, end, includer, is_system]) = (reader.path()?, reader.numbers()?);
            sources.add_text_with(append(copied, start as usize)).ok()?;
            let id = sources.add_file_with(path.into(), append(start as usize, end as usize)).ok()?;
            copied = end as usize + PADDING.len();
            let file = sources.file_mut(id);
            (file.included_from, file.is_system) = (map.includer(includer).or(from), is_system != 0 || found.is_system);
            reader.list(|reader| {
                let (path, [start, line, includer, is_system]) = (reader.path()?.into(), reader.numbers()?);
                let (start, included_from) = (map.position(start), map.includer(includer).or(from));
                sources.add_marker(id, LineMarker { start, line, path, is_system: is_system != 0, included_from });
                Some(())
            })
        })?;
        sources.add_text_with(append(copied, text.len())).ok().map(drop)
    }

    fn restore_headers(&mut self, reader: &mut Reader, map: &Translation) -> Option<()> {
        let mut indices = 0..;
        reader.list(|reader| {
            let [file, guard, was_entered, is_once, is_built_in] = reader.numbers()?;
            let file = FileId::new(file as usize + if file as usize >= map.files.0 { map.files.1 } else { 0 });
            let guard = guard.checked_sub(1).map(|guard| map.name(guard));
            let header =
                Header { file, guard, was_entered: was_entered != 0, is_once: false, is_built_in: is_built_in != 0 };
            let id = match indices.next().filter(|&index| index < map.headers).map(HeaderId::new) {
                Some(shared) => {
                    self.headers.all[shared] = header;
                    shared
                }
                None => self.headers.all.push(header),
            };
            self.headers.redirect(&self.context.sources, id, id);
            if is_once != 0 {
                self.headers.make_once(&self.context.sources, id);
            }
            Some(())
        })
    }

    /// The macros from before the header are the same ones, in the same order. Bodies are read again
    /// from the text, if they are ever used.
    fn restore_macros(&mut self, reader: &mut Reader, map: &Translation) -> Option<()> {
        let mut current = Vec::new();
        let (shared, mut indices) = (self.macros.all.len(), 0..);
        reader.list(|reader| {
            let ([name, position, start, end, is_current, is_poisoned], index) = (reader.numbers()?, indices.next()?);
            if index >= shared {
                let form = if is_poisoned != 0 { Form::Poisoned } else { Form::Unread };
                self.macros.define(map.name(name), map.position(position), map.offset(start)..map.offset(end), form);
            }
            self.macros.set(map.name(name), None);
            current.extend((is_current != 0).then(|| MacroId::new(index)));
            Some(())
        })?;
        current.into_iter().for_each(|id| self.macros.set(self.macros.all[id].name, Some(id)));
        Some(())
    }

    fn restore_notes(&mut self, reader: &mut Reader, map: &Translation, found: Found) -> Option<()> {
        reader.list(|reader| {
            let (path, is_system) = (reader.path()?.into(), reader.count()? != 0 || found.is_system);
            self.context.dependencies.push(Dependency { path, is_system });
            Some(())
        })?;
        reader.list(|reader| {
            let ([position], verb, option) = (reader.numbers()?, reader.bytes()?, reader.bytes()?);
            let change = crate::pragma::diagnostic_change(verb, str::from_utf8(option).ok()?)?;
            self.context.diagnostics.change(self.context.sources.trail(map.position(position)), change);
            Some(())
        })
    }

    fn restore_tokens(&mut self, reader: &mut Reader, map: &Translation) -> Option<()> {
        reader.list(|reader| {
            let [head, position, data] = reader.numbers()?;
            let (kind, length) = (*Kind::ALL.get(head as usize & 0xff)?, (head >> 16) as u16);
            let data = match kind {
                Kind::Identifier => map.name(data).index() as u32,
                _ if length == LONG => data + map.long_spellings,
                _ => map.offset(data),
            };
            self.ready
                .push(Token { kind, flags: (head >> 8) as u8, length, position: map.position(position), data }.whole());
            Some(())
        })
    }
}

/// A file whose stamp is not the same, or was not to be trusted, may still hold the same text.
fn is_unchanged(reader: &mut Reader, text: &[u8]) -> Option<()> {
    let (path, old_stamp, [start, end]) = (reader.path()?, reader.bytes()?, reader.numbers()?);
    let has_same_stamp = !old_stamp.is_empty() && old_stamp == stamp_bytes(stamp(path));
    let has_same_text =
        |now: Vec<u8>| text.get(start as usize..end as usize) == Some(base::source::without_byte_order_mark(&now));
    (has_same_stamp || path.is_file() && std::fs::read(path).is_ok_and(has_same_text)).then_some(())
}
