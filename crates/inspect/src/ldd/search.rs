//! Where the loader looks for a library, in the order of ld.so(8): the `DT_RPATH`s of the file that
//! asks and of those that led to it, unless it has a `DT_RUNPATH`; `LD_LIBRARY_PATH`; its own
//! `DT_RUNPATH`; the cache; the default folders. Files for another machine are passed over.
//!
//! musl's loader is the C library itself. It looks in `LD_LIBRARY_PATH`, in either kind of path of the
//! file that asks and of those that led to it, and then in the folders that one file in `/etc` lists.

use super::{Module, cache};
use base::as_path;
use binary::Input;
use binary::elf::*;
use std::ffi::OsString;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use target::{Platform, Target};

/// The libraries that are all one in musl.
const PARTS_OF_MUSL: [&str; 7] = ["libc", "libpthread", "librt", "libm", "libdl", "libutil", "libxnet"];

pub struct Search<'a> {
    program: &'a Elf<'a>,
    target: &'static Target,
    /// Debian's name for the target.
    multiarch: &'static str,
    uses_musl: bool,
    root: &'a Path,
    library_path: OsString,
    cache: Option<Input>,
}

impl<'a> Search<'a> {
    pub fn new(program: &'a Elf<'a>, needs: &[PathBuf], root: Option<&'a Path>) -> Search<'a> {
        let target = match program.header.machine {
            EM_386 => &target::I686,
            EM_ARM => &target::ARM,
            EM_AARCH64 => &target::AARCH64,
            EM_RISCV => &target::RISCV64,
            _ => &target::X86_64,
        };
        let uses_musl = match program.interpreter() {
            Some(loader) => as_path(loader).file_name() == Path::new(target.musl_loader).file_name(),
            None => needs.iter().any(|name| name == "libc.so" || name.as_os_str().as_bytes().starts_with(b"libc.musl")),
        };
        let (root, library_path) =
            (root.unwrap_or(Path::new("/")), std::env::var_os("LD_LIBRARY_PATH").unwrap_or_default());
        Search {
            program,
            target,
            multiarch: Platform::new(target, None).multiarch(),
            uses_musl,
            root,
            library_path,
            cache: Input::open(&root.join("etc/ld.so.cache")).ok(),
        }
    }

    /// The dynamic loader, which is in memory before any library.
    pub fn loader(&self) -> Option<Module> {
        let usual = if self.uses_musl { self.target.musl_loader } else { self.target.loader };
        let name = self.program.interpreter().map_or(Path::new(usual), as_path);
        let found = self.open(self.rooted(name)).or_else(|| self.open(self.cross_folder().join(name.file_name()?)))?;
        Some(Module { name: name.into(), ..found })
    }

    /// The library that the module at `asker` means by `name`.
    pub fn find(&self, name: &Path, modules: &[Module], asker: usize) -> Option<Module> {
        let module = &modules[asker];
        if name.as_os_str().as_bytes().contains(&b'/') {
            return self.open(self.expand(name.as_os_str().as_bytes(), module));
        }
        let stem = name.file_prefix().unwrap_or_default();
        if self.uses_musl && PARTS_OF_MUSL.iter().any(|part| stem == *part) {
            return self.loader();
        }
        let ancestors = std::iter::successors(Some(module), |module| Some(&modules[module.parent?]));
        let mut lists = vec![(self.library_path.as_bytes(), &modules[0])];
        if self.uses_musl {
            lists.extend(
                ancestors.filter_map(|owner| Some((&owner.runpath.as_ref().or(owner.rpath.as_ref())?[..], owner))),
            );
        } else if let Some(runpath) = &module.runpath {
            lists.push((runpath, module));
        } else {
            lists.splice(..0, ancestors.filter_map(|owner| Some((owner.rpath.as_deref()?, owner))));
        }
        let mut folders = lists
            .into_iter()
            .filter(|(list, _)| !list.is_empty())
            .flat_map(|(list, owner)| list.split(|byte| b":;".contains(byte)).map(|folder| self.expand(folder, owner)));
        let found = folders.find_map(|folder| self.open(folder.join(name)));
        found.or_else(|| if module.shuns_default_folders { None } else { self.find_in_system(name) })
    }

    fn find_in_system(&self, name: &Path) -> Option<Module> {
        if self.uses_musl {
            let list = self.root.join(self.target.musl_loader.replace("/lib", "etc").replace(".so.1", ".path"));
            let list = Input::open(&list);
            let folders =
                list.as_deref().unwrap_or(b"/lib:/usr/local/lib:/usr/lib").split(|byte| b":\n".contains(byte));
            let mut folders = folders.filter(|folder| !folder.is_empty());
            return folders.find_map(|folder| self.open(self.rooted(as_path(folder)).join(name)));
        }
        let cached = cache::paths(self.cache.as_deref().unwrap_or_default(), name).map(|path| self.rooted(path));
        let multiarch = ["lib", "usr/lib"].map(|folder| self.root.join(folder).join(self.multiarch));
        let plain = ["lib", "usr/lib", "lib64", "usr/lib64"].map(|folder| self.root.join(folder));
        let folders = multiarch.into_iter().chain(plain).chain([self.cross_folder()]);
        cached.chain(folders.map(|folder| folder.join(name))).find_map(|path| self.open(path))
    }

    /// Where Debian's cross toolchains keep the target's libraries.
    fn cross_folder(&self) -> PathBuf {
        self.root.join("usr").join(self.target.triple).join("lib")
    }

    fn rooted(&self, path: &Path) -> PathBuf {
        path.strip_prefix("/").map_or(path.into(), |inside| self.root.join(inside))
    }

    /// Fills in `$ORIGIN`, the folder of the file that gave the path, and `$LIB`.
    fn expand(&self, path: &[u8], owner: &Module) -> PathBuf {
        let origin = owner.path.as_deref().and_then(|path| std::path::absolute(path).ok()).unwrap_or_default();
        let (origin, library) =
            (origin.parent().unwrap_or(&origin).as_os_str().as_bytes(), format!("lib/{}", self.multiarch));
        let tokens =
            [("ORIGIN", origin), ("{ORIGIN}", origin), ("LIB", library.as_bytes()), ("{LIB}", library.as_bytes())];
        let mut pieces = path.split(|&byte| byte == b'$');
        let mut expanded = self.rooted(as_path(pieces.next().unwrap_or_default())).into_os_string();
        for piece in pieces {
            let known = tokens.iter().find_map(|(token, value)| Some([*value, piece.strip_prefix(token.as_bytes())?]));
            expanded.push(as_path(&known.unwrap_or([b"$", piece]).concat()));
        }
        expanded.into()
    }

    fn open(&self, path: PathBuf) -> Option<Module> {
        let input = Input::open(&path).ok()?;
        let elf = Elf::parse(&input).ok()?;
        let suits = (elf.header.machine, elf.is_64) == (self.program.header.machine, self.program.is_64);
        Module::read(path, &input, &elf).ok().filter(|_| suits)
    }
}
