//! Every directive, by name.

use super::cursor::{Cursor, show};
use super::data::Alignment;
use super::macros::Items;
use super::statements::Statements;
use super::{Parser, Stop};
use crate::object::{Distance, Origin};
use crate::stream::{Binding, Directive};
use base::{Error, Result, bail};
use rustc_apfloat::ieee::{BFloat, Double, Half, Single, X87DoubleExtended};
use std::fs::File;
use std::io::Read;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use target::Visibility;

impl Parser<'_> {
    /// Returns whether `word` is a directive.
    pub(super) fn directive(&mut self, word: &[u8], cursor: &mut Cursor, source: &mut Statements) -> Result<bool> {
        let (name, family) = (&word[1..], self.out.machine.family);
        let known = (family.and_then(|family| self.risc_directive(family, name, cursor)))
            .or_else(|| self.data_directive(name, cursor))
            .or_else(|| self.debug_directive(name, cursor))
            .or_else(|| self.symbol_directive(name, cursor))
            .or_else(|| self.section_directive(name, cursor))
            .or_else(|| self.condition_directive(name, cursor))
            .or_else(|| self.text_directive(name, cursor, source))
            .or_else(|| family.is_none().then(|| self.x86_directive(name, cursor))?);
        match known {
            Some(result) => result.map(|()| true),
            // Capitals are so rare that it pays to look for them last.
            None if word.iter().any(u8::is_ascii_uppercase) => {
                self.directive(&word.to_ascii_lowercase(), cursor, source)
            }
            None => Ok(false),
        }
    }

    #[inline]
    fn data_directive(&mut self, name: &[u8], cursor: &mut Cursor) -> Option<Result<()>> {
        Some(match name {
            b"byte" | b"dc.b" => self.integers(cursor, 1),
            b"value" | b"short" | b"word" | b"hword" | b"2byte" | b"dc" | b"dc.w" => self.integers(cursor, 2),
            b"long" | b"int" | b"4byte" | b"slong" | b"dc.l" => self.integers(cursor, 4),
            b"quad" | b"8byte" => self.integers(cursor, 8),
            b"dc.a" => self.integers(cursor, self.out.machine.word_size),
            b"octa" => self.list(cursor, Self::octaword),
            b"uleb128" => self.leb128s(cursor, false),
            b"sleb128" => self.leb128s(cursor, true),
            b"ascii" => self.strings(cursor, 1, false),
            b"string" | b"asciz" | b"string8" => self.strings(cursor, 1, true),
            b"string16" => self.strings(cursor, 2, true),
            b"string32" => self.strings(cursor, 4, true),
            b"string64" => self.strings(cursor, 8, true),
            b"hfloat" => self.list(cursor, Self::float::<Half>),
            b"bfloat16" => self.list(cursor, Self::float::<BFloat>),
            b"float" | b"single" | b"ffloat" | b"dc.s" => self.list(cursor, Self::float::<Single>),
            b"double" | b"dfloat" | b"dc.d" => self.list(cursor, Self::float::<Double>),
            b"tfloat" | b"dc.x" => self.list(cursor, Self::float::<X87DoubleExtended>),
            b"zero" | b"skip" | b"space" | b"ds.b" | b"dcb.b" => self.skip(cursor, 1),
            b"ds" | b"ds.w" | b"dcb" | b"dcb.w" => self.skip(cursor, 2),
            b"ds.l" | b"dcb.l" => self.skip(cursor, 4),
            b"fill" => self.fill(cursor),
            b"org" => self.origin(cursor),
            b"align" | b"balign" => self.align(cursor, Alignment::Bytes, 1),
            b"balignw" => self.align(cursor, Alignment::Bytes, 2),
            b"balignl" => self.align(cursor, Alignment::Bytes, 4),
            b"p2align" => self.align(cursor, Alignment::Power, 1),
            b"p2alignw" => self.align(cursor, Alignment::Power, 2),
            b"p2alignl" => self.align(cursor, Alignment::Power, 4),
            b"incbin" => self.include_bytes(cursor),
            b"reloc" => self.relocation(cursor),
            _ => return None,
        })
    }

    #[inline]
    fn debug_directive(&mut self, name: &[u8], cursor: &mut Cursor) -> Option<Result<()>> {
        Some(match name {
            b"loc" => self.location(cursor),
            b"file" => self.file(cursor),
            b"ident" => cursor.string().and_then(|text| self.out.obey(Directive::Identification(&text))),
            _ => self.frame(name.strip_prefix(b"cfi_")?, cursor),
        })
    }

    fn symbol_directive(&mut self, name: &[u8], cursor: &mut Cursor) -> Option<Result<()>> {
        Some(match name {
            b"globl" | b"global" => self.each_symbol(cursor, |symbol| Directive::Binding(symbol, Binding::Global)),
            b"local" => self.each_symbol(cursor, |symbol| Directive::Binding(symbol, Binding::Local)),
            b"weak" => self.each_symbol(cursor, |symbol| Directive::Binding(symbol, Binding::Weak)),
            b"hidden" => self.each_symbol(cursor, |symbol| Directive::Visibility(symbol, Visibility::Hidden)),
            b"internal" => self.each_symbol(cursor, |symbol| Directive::Visibility(symbol, Visibility::Internal)),
            b"protected" => self.each_symbol(cursor, |symbol| Directive::Visibility(symbol, Visibility::Protected)),
            b"type" => self.symbol_type(cursor),
            b"size" => self.symbol_size(cursor),
            b"set" | b"equ" => self.named_assignment(cursor, Self::set),
            b"equiv" => self.named_assignment(cursor, Self::set_once),
            b"eqv" => self.named_assignment(cursor, Self::set_formula),
            b"comm" | b"common" => self.common(cursor, None, Distance::Near),
            b"largecomm" if self.out.machine.elf == object::elf::EM_X86_64 => self.common(cursor, None, Distance::Far),
            b"lcomm" => self.common(cursor, Some(Binding::Local), Distance::Near),
            b"weakref" => self.weak_reference(cursor),
            b"symver" => self.symbol_version(cursor),
            _ => return None,
        })
    }

    fn section_directive(&mut self, name: &[u8], cursor: &mut Cursor) -> Option<Result<()>> {
        Some(match name {
            b"text" | b"data" | b"bss" => self.standard_section(&[b".", name].concat(), cursor),
            b"section" => self.section(cursor),
            b"pushsection" => self.push_section(cursor),
            b"popsection" => self.pop_section(),
            b"previous" => self.previous_section(),
            b"subsection" => self.subsection(self.out.sections.current_section(), cursor),
            _ => return None,
        })
    }

    /// The directives that decide what text is read, and those that only speak to the user.
    fn text_directive(&mut self, name: &[u8], cursor: &mut Cursor, source: &mut Statements) -> Option<Result<()>> {
        Some(match name {
            b"macro" => self.define_macro(cursor, source),
            b"purgem" => self.list(cursor, Self::purge_macro),
            b"rept" | b"rep" => self.repeat(cursor, source),
            b"irp" | b"irep" => self.repeat_for_each(cursor, source, Items::Arguments),
            b"irpc" | b"irepc" => self.repeat_for_each(cursor, source, Items::Characters),
            b"endm" | b"endr" => Err(base::error!("`.{}' has nothing to end", show(name))),
            b"exitm" => self.exit_macro(),
            b"altmacro" | b"noaltmacro" => {
                self.state.macros.is_alternate = name == b"altmacro";
                Ok(())
            }
            b"include" => self.include(cursor),
            b"end" => {
                self.state.stop = Some(Stop::End);
                cursor.take_rest();
                Ok(())
            }
            b"err" | b"error" | b"abort" | b"warning" | b"print" => self.message(name, cursor),
            // For listings, other linkers and other object formats.
            b"extern" | b"list" | b"nolist" | b"eject" | b"psize" | b"title" | b"sbttl" | b"addrsig"
            | b"addrsig_sym" | b"func" | b"endfunc" | b"line" | b"loc_mark_labels" => {
                cursor.take_rest();
                Ok(())
            }
            _ => return None,
        })
    }

    /// Reads items with commas between them; perhaps none.
    #[inline]
    pub(crate) fn list(
        &mut self,
        cursor: &mut Cursor,
        mut item: impl FnMut(&mut Self, &mut Cursor) -> Result<()>,
    ) -> Result<()> {
        while !cursor.is_at_end() {
            item(self, cursor)?;
            if !cursor.eat(b',') {
                break;
            }
        }
        Ok(())
    }

    fn message(&mut self, directive: &[u8], cursor: &mut Cursor) -> Result<()> {
        let usual = format!(".{} directive invoked in source file", show(directive));
        let text = if cursor.is_at_end() { usual } else { String::from_utf8_lossy(&cursor.string()?).into_owned() };
        match directive {
            b"print" => base::output::write(Path::new("-"), base::output::Kind::Data, format!("{text}\n").as_bytes())?,
            b"warning" => self.out.report.warn(text),
            b"abort" => self.out.report.give_up(text),
            _ => bail!("{text}"),
        }
        Ok(())
    }

    fn include(&mut self, cursor: &mut Cursor) -> Result<()> {
        let (path, text) = self.read_file(&cursor.string()?, super::MOST_EXPANDED_BYTES as u64 + 1)?;
        let origin = Origin { file: Some(self.out.report.files.intern(path.as_os_str().as_bytes())), line: 1 };
        let text = super::readable(&text).map_err(|cause| Error::io("read", &path, &cause))?;
        self.read_nested(Statements::new(text, origin, false));
        Ok(())
    }

    /// The first `most` bytes of a file in the current folder or an `-I` folder.
    pub(super) fn read_file(&self, name: &[u8], most: u64) -> Result<(PathBuf, Vec<u8>)> {
        let name = base::as_path(name);
        let elsewhere = self.out.options.include_folders.iter().map(|folder| folder.join(name));
        let path = std::iter::once(name.into()).chain(elsewhere).find(|path| path.exists()).unwrap_or(name.into());
        let mut contents = Vec::new();
        File::open(&path)
            .and_then(|file| file.take(most).read_to_end(&mut contents))
            .map_err(|cause| Error::io("read", &path, &cause))?;
        Ok((path, contents))
    }
}
