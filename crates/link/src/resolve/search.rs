//! Where the files that options and scripts name are looked for.

use crate::elf::FileHeader;
use crate::input::{Source, archive};
use crate::options::InputMode;
use crate::{Bytes, Link};
use base::{Result, as_path, bail};
use std::path::{Path, PathBuf};
use target::{Platform, Target};

impl Link {
    fn platform(&self) -> Platform<'_> {
        Platform::new(self.target, self.options.sysroot.as_deref())
    }

    /// Expands a leading `=` or `$SYSROOT`.
    pub fn under_sysroot(&self, path: &Path) -> PathBuf {
        match Platform::after_root_mark(path) {
            Some(rest) => self.in_sysroot(as_path(rest)),
            None => path.into(),
        }
    }

    pub fn in_sysroot(&self, path: &Path) -> PathBuf {
        self.platform().root.join(path.strip_prefix("/").unwrap_or(path))
    }

    pub fn system_folders(&self) -> Vec<PathBuf> {
        self.platform().linker_folders()
    }

    /// Opens `path`, unless it is missing or is for another target.
    pub fn try_file(&mut self, path: &Path) -> Option<Source> {
        let source = self.files.open(path).ok()?;
        // When building for another machine, a `-L` often leads to the host's archives.
        let member = (self.target.triple != Target::native().triple).then(|| archive::first_member(source.bytes));
        let header = FileHeader::of(member.flatten().unwrap_or(source.bytes));
        header.is_none_or(|(class, header)| self.port.suits(class, &header)).then_some(source)
    }

    /// The first of `names` in the first library folder that has one.
    fn search_folders(&mut self, names: &[&Path]) -> Option<Source> {
        let look_in =
            |link: &mut Link, folder: PathBuf| names.iter().find_map(|name| link.try_file(&folder.join(name)));
        (0..self.options.library_folders.len())
            .find_map(|index| look_in(self, self.under_sysroot(&self.options.library_folders[index])))
            .or_else(|| {
                let folders = if self.options.only_named_folders { Vec::new() } else { self.system_folders() };
                folders.into_iter().find_map(|folder| look_in(self, folder))
            })
    }

    pub fn find_library(&mut self, name: Bytes, mode: InputMode) -> Result<Source> {
        let (shared, archive) = ([b"lib", name, b".so"].concat(), [b"lib", name, b".a"].concat());
        let found = match name.strip_prefix(b":") {
            Some(file) => self.search_folders(&[as_path(file)]),
            None if mode.static_only || self.options.is_relocatable() => self.search_folders(&[as_path(&archive)]),
            None => self.search_folders(&[as_path(&shared), as_path(&archive)]),
        };
        match found {
            Some(source) => Ok(source),
            None => bail!("cannot find -l{}: No such file or directory", as_path(name).display()),
        }
    }

    pub fn find_script(&mut self, path: &Path) -> Result<Source> {
        self.files.read(path).or_else(|error| self.search_folders(&[path]).ok_or(error))
    }

    /// A file in `INPUT` or `GROUP`. A script inside the sysroot means its absolute paths to be too.
    pub fn find_named_in_script(&mut self, name: &Path, script: &Path) -> Result<Source> {
        if name.is_absolute() {
            let real = |path: &Path| path.canonicalize().ok();
            let is_inside =
                |root: &PathBuf| real(root).zip(real(script)).is_some_and(|(root, script)| script.starts_with(root));
            let path =
                if self.options.sysroot.as_ref().is_some_and(is_inside) { self.in_sysroot(name) } else { name.into() };
            return self.files.read(&path);
        }
        let name = self.under_sysroot(name);
        self.try_file(&script.with_file_name(&name)).map_or_else(|| self.find_script(&name), Ok)
    }
}
