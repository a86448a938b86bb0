//! Making a precompiled header. `load` reads the same parts in the same order.

use super::Mark;
use super::format::{Writer, stamp, stamp_bytes};
use crate::Preprocessor;
use crate::macros::Form;
use crate::token::{Kind, Token};
use base::source::{FileId, Position};
use base::{Id, as_path};
use std::path::Path;
use std::time::SystemTime;

/// A file that changed this recently could change again within one tick of its file system's clock,
/// so its stamp proves nothing.
const SETTLING_SECONDS: i64 = 2;

fn number_or_zero(position: Option<Position>) -> u32 {
    position.unwrap_or_default().0
}

impl Preprocessor<'_> {
    /// Reads all the input, which [is a header](crate::Options::is_header), and gives the contents of its `.gch` file.
    pub fn precompile(&mut self) -> Vec<u8> {
        let (mut tokens, mut mark) = (Vec::new(), Mark::default());
        loop {
            let token = self.next_token();
            if std::mem::replace(&mut mark, self.precompiled.mark) != mark {
                tokens.clear();
            }
            if token.kind == Kind::EndOfInput {
                break;
            }
            tokens.push(token);
        }
        let mut out = Writer::default();
        let header = self.context.sources.files().get(FileId::new(mark.files));
        out.path(&std::env::current_dir().unwrap_or_default());
        out.path(header.map_or(Path::new(""), |header| &header.path));
        let is_balanced = self.macros.pushed.values().all(Vec::is_empty) && !self.has_open_target_pragmas();
        let is_usable = is_balanced && !self.precompiled.is_volatile;
        out.count(is_usable.into());
        if is_usable && !self.context.diagnostics.has_errors() {
            self.save_conditions(mark, &mut out);
            self.save_sources(mark, &mut out);
            self.save_state(mark, &mut out);
            self.save_tokens(&tokens, &mut out);
        }
        out.finish()
    }

    fn save_conditions(&self, mark: Mark, out: &mut Writer) {
        let sources = &self.context.sources;
        out.bytes(&self.circumstances());
        out.numbers([mark.text, mark.files, mark.headers, mark.expansions].map(|count| count as u32));
        out.bytes(sources.text());
        let now = SystemTime::UNIX_EPOCH.elapsed().map_or(0, |elapsed| elapsed.as_secs() as i64);
        out.list(self.headers.all.iter().skip(mark.headers).filter(|header| !header.is_built_in), |out, header| {
            let file = sources.file(header.file);
            out.path(&file.path);
            out.bytes(&stamp_bytes(stamp(&file.path).filter(|[changed, ..]| changed + SETTLING_SECONDS < now)));
            out.numbers([file.range.start, file.range.end]);
        });
        let missing = self.headers.missing().map(as_path).filter(|path| !path.exists());
        out.list(missing, Writer::path);
    }

    fn save_sources(&self, mark: Mark, out: &mut Writer) {
        let (sources, names) = (&self.context.sources, &self.context.names);
        out.list(names.all(), |out, name| out.bytes(names.bytes(name)));
        out.list(sources.files().iter().skip(mark.files), |out, file| {
            out.path(&file.path);
            out.numbers([file.range.start, file.range.end, number_or_zero(file.included_from), file.is_system.into()]);
            out.list(file.markers(), |out, marker| {
                out.path(&marker.path);
                out.numbers([
                    marker.start.0,
                    marker.line,
                    number_or_zero(marker.included_from),
                    marker.is_system.into(),
                ]);
            });
        });
        out.list(sources.expansions().skip(mark.expansions), |out, (expansion, body)| {
            out.numbers([expansion.name.index() as u32, expansion.invocation.0, body.start.0, body.end.0]);
        });
        out.list(&self.long_spellings, |out, range| out.numbers([range.start, range.end]));
    }

    fn save_state(&self, mark: Mark, out: &mut Writer) {
        out.list(self.headers.all.iter(), |out, header| {
            let guard = header.guard.map_or(0, |guard| guard.index() as u32 + 1);
            let flags = [header.was_entered, header.is_once, header.is_built_in].map(u32::from);
            out.numbers([header.file.index() as u32, guard, flags[0], flags[1], flags[2]]);
        });
        out.list(self.macros.all.enumerate(), |out, (id, definition)| {
            let is_current = self.macros.named(definition.name) == Some(id);
            let flags = [is_current, matches!(definition.form, Form::Poisoned)].map(u32::from);
            let (name, text) = (definition.name.index() as u32, &definition.text);
            out.numbers([name, definition.position.0, text.start, text.end, flags[0], flags[1]]);
        });
        out.list(&self.context.dependencies[mark.dependencies..], |out, dependency| {
            out.path(&dependency.path);
            out.count(dependency.is_system.into());
        });
        let pragmas = self.precompiled.diagnostic_pragmas.iter();
        let is_ours = |position| self.context.sources.outermost(position).0 as usize >= mark.text;
        out.list(pragmas.filter(|pragma| is_ours(pragma.0)), |out, (position, verb, option)| {
            out.numbers([position.0]);
            out.bytes(verb);
            out.bytes(option.as_bytes());
        });
    }

    fn save_tokens(&self, tokens: &[Token], out: &mut Writer) {
        out.list(tokens, |out, token| {
            let head = token.kind as u32 | u32::from(token.flags) << 8 | u32::from(token.length) << 16;
            out.numbers([head, token.position.0, token.data]);
        });
    }
}
