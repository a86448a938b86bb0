//! Scripts as inputs: the files and the symbols that they ask for, and the default layout that completes them.

use super::Resolver;
use crate::input::{FileName, Source};
use crate::options::InputMode;
use crate::script::{self, Command, Directive};
use crate::symbols::{Marks, Name};
use crate::{Bytes, Link};
use base::{Result, as_path, bail, error};
use std::mem::take;
use std::path::Path;

/// Scripts that name scripts, deeper than this, are taken to name themselves.
const DEEPEST_SCRIPT: usize = 100;
/// Within that depth, scripts that each name the next twice would still never be done.
const MOST_SCRIPTS: usize = 100_000;

impl Resolver<'_> {
    pub(super) fn script(&mut self, source: Source, mode: InputMode, may_replace_default: bool) -> Result<()> {
        let path = as_path(source.name.path);
        if self.script_depth == DEEPEST_SCRIPT {
            bail!("{}: scripts name each other without end", path.display());
        }
        self.count_script(path)?;
        let mut script = take(&mut self.link.script);
        let mut include = |name| {
            self.count_script(as_path(name))?;
            self.link.find_script(as_path(name)).map(|file| (as_path(file.name.path).into(), file.bytes))
        };
        let directives = script.read(path, source.bytes, may_replace_default, &mut include)?;
        self.require_script_symbols(&script);
        self.link.script = script;
        self.script_depth += 1;
        directives.into_iter().try_for_each(|directive| self.directive(directive, path, mode))?;
        self.script_depth -= 1;
        Ok(())
    }

    fn count_script(&mut self, path: &Path) -> Result<()> {
        self.scripts_read += 1;
        if self.scripts_read > MOST_SCRIPTS {
            bail!("{}: scripts are read more than {MOST_SCRIPTS} times", path.display());
        }
        Ok(())
    }

    fn require_script_symbols(&mut self, script: &script::Script) {
        script.entry.into_iter().for_each(|name| self.require(name));
        for (command, _) in script.all_commands() {
            if let Command::Assign(assignment) = command
                && !assignment.is_fallback
            {
                let mut target = assignment.name;
                assignment.value.for_each_symbol(&mut |name| {
                    self.require(name);
                    target.take_if(|target| *target == name);
                });
                if let Some(id) = target.map(|name| self.link.symbols.intern(Name::new(name))) {
                    self.link.symbols[id].marks |= Marks::ASSIGNED;
                }
            }
        }
    }

    fn directive(&mut self, directive: Directive, script: &Path, mode: InputMode) -> Result<()> {
        let options = &mut self.link.options;
        match directive {
            Directive::File { name, as_needed } => {
                let mode = InputMode { as_needed: as_needed || mode.as_needed, ..mode };
                if let Some(library) = name.strip_prefix(b"-l") {
                    return self.library_option(library, mode);
                }
                let source = self.link.find_named_in_script(as_path(name), script)?;
                self.file(source, name, mode)?;
            }
            Directive::StartGroup => self.groups.push(Vec::new()),
            Directive::EndGroup => self.end_group()?,
            Directive::SearchFolder(folder) => options.library_folders.push(as_path(folder).into()),
            Directive::Extern(name) => self.require(name),
            Directive::Output(path) => _ = options.output.get_or_insert(as_path(path).into()),
            Directive::Format(b"binary") => options.flat_binary = true,
            Directive::Format(format) if format == self.link.port.format_name.as_bytes() => {}
            Directive::Format(format) => {
                bail!("{}: unsupported output format {}", script.display(), format.escape_ascii())
            }
            Directive::InputFormat(format) if format == self.link.port.format_name.as_bytes() => {}
            Directive::InputFormat(format) => {
                bail!(
                    "{}: TARGET({}) is not supported; use -b on the command line",
                    script.display(),
                    format.escape_ascii()
                )
            }
            Directive::Startup(name) => {
                let source = self.link.find_named_in_script(as_path(name), script)?;
                self.link.startup_file = Some(source.name.path);
                self.file(source, name, mode)?;
            }
            Directive::DefineCommon => options.define_common = true,
            Directive::DissolveGroups => options.dissolve_groups = true,
        }
        Ok(())
    }

    /// Adds the default layout, unless the user's has replaced it, and carries out `INSERT`.
    pub(super) fn complete_script(&mut self) -> Result<()> {
        let Link { script, options, port, .. } = self.link;
        if !script.is_complete {
            let user_commands = take(&mut script.commands);
            let text = script::default_text(options, port).into_bytes().leak();
            script.read(Path::new("default script"), text, false, &mut |_| Err(error!("nothing to include")))?;
            script.commands.extend(user_commands);
        }
        for insertion in take(&mut script.insertions) {
            let Some(anchor) = script.position_of(insertion.anchor) else {
                bail!("there is no section {} to insert at", insertion.anchor.escape_ascii());
            };
            let at = anchor + usize::from(insertion.is_after);
            script.commands.splice(at..at, insertion.commands);
        }
        Ok(())
    }

    /// A rule such as `boot.o(.text)`, with no wildcard, makes its file an input if it is not one yet.
    pub(super) fn read_files_named_in_rules(&mut self) -> Result<()> {
        let patterns: Vec<_> = self.link.script.rules.iter().map(|rule| rule.files).collect();
        // `SORT(CONSTRUCTORS)` only looks like a file.
        let is_file = |name: &Bytes| !name.contains(&b':') && *name != b"CONSTRUCTORS";
        for name in patterns.iter().filter(|pattern| pattern.is_literal()).map(|pattern| pattern.text).filter(is_file) {
            if !self.link.objects.iter().any(|object| object.name.path == name || object.name.member == Some(name)) {
                let source = self.link.find_script(as_path(name))?;
                self.file(
                    Source { name: FileName { path: name, member: None }, ..source },
                    name,
                    InputMode::default(),
                )?;
                self.settle()?;
            }
        }
        Ok(())
    }
}
