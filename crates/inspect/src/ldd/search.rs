//! Where the loader looks for a library, in the order of ld.so(8): the `DT_RPATH`s of the file that
//! asks and of those that led to it, unless it has a `DT_RUNPATH`; `LD_LIBRARY_PATH`; its own
//! `DT_RUNPATH`; the cache; the default folders. Files for another machine are passed over.

use super::{Module, cache};
use base::as_path;
use binary::Input;
use binary::elf::*;
use std::ffi::OsString;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

pub struct Search<'a> {
    program: &'a Elf<'a>,
    /// Debian's name for the program's target, and the loader that its libraries get.
    triple: &'static str,
    usual_loader: &'static str,
    root: &'a Path,
    library_path: OsString,
    cache: Option<Input>,
}

impl<'a> Search<'a> {
    pub fn new(program: &'a Elf<'a>, root: Option<&'a Path>) -> Search<'a> {
        let (triple, usual_loader) = match program.header.machine {
            EM_386 => ("i386-linux-gnu", "/lib/ld-linux.so.2"),
            EM_ARM => ("arm-linux-gnueabihf", "/lib/ld-linux-armhf.so.3"),
            EM_AARCH64 => ("aarch64-linux-gnu", "/lib/ld-linux-aarch64.so.1"),
            EM_RISCV => ("riscv64-linux-gnu", "/lib/ld-linux-riscv64-lp64d.so.1"),
            _ => ("x86_64-linux-gnu", "/lib64/ld-linux-x86-64.so.2"),
        };
        let (root, library_path) =
            (root.unwrap_or(Path::new("/")), std::env::var_os("LD_LIBRARY_PATH").unwrap_or_default());
        Search {
            program,
            triple,
            usual_loader,
            root,
            library_path,
            cache: Input::open(&root.join("etc/ld.so.cache")).ok(),
        }
    }

    /// The dynamic loader, which is in memory before any library.
    pub fn loader(&self) -> Option<Module> {
        let name = self.program.interpreter().map_or(Path::new(self.usual_loader), as_path);
        let found = self.open(self.rooted(name)).or_else(|| self.open(self.cross_folder().join(name.file_name()?)))?;
        Some(Module { name: name.into(), ..found })
    }

    /// The library that the module at `asker` means by `name`.
    pub fn find(&self, name: &Path, modules: &[Module], asker: usize) -> Option<Module> {
        let module = &modules[asker];
        if name.as_os_str().as_bytes().contains(&b'/') {
            return self.open(self.expand(name.as_os_str().as_bytes(), module));
        }
        let ancestors = std::iter::successors(Some(module), |module| Some(&modules[module.parent?]));
        let rpaths =
            ancestors.filter(|_| module.runpath.is_none()).filter_map(|owner| Some((owner.rpath.as_deref()?, owner)));
        let lists = rpaths
            .chain([(self.library_path.as_bytes(), &modules[0])])
            .chain(module.runpath.as_deref().zip(Some(module)));
        let mut folders = lists
            .filter(|(list, _)| !list.is_empty())
            .flat_map(|(list, owner)| list.split(|byte| b":;".contains(byte)).map(|folder| self.expand(folder, owner)));
        let found = folders.find_map(|folder| self.open(folder.join(name)));
        found.or_else(|| if module.shuns_default_folders { None } else { self.find_in_system(name) })
    }

    fn find_in_system(&self, name: &Path) -> Option<Module> {
        let cached = cache::paths(self.cache.as_deref().unwrap_or_default(), name).map(|path| self.rooted(path));
        let multiarch = ["lib", "usr/lib"].map(|folder| self.root.join(folder).join(self.triple));
        let plain = ["lib", "usr/lib", "lib64", "usr/lib64"].map(|folder| self.root.join(folder));
        let folders = multiarch.into_iter().chain(plain).chain([self.cross_folder()]);
        cached.chain(folders.map(|folder| folder.join(name))).find_map(|path| self.open(path))
    }

    /// Where Debian's cross toolchains keep the target's libraries.
    fn cross_folder(&self) -> PathBuf {
        self.root.join("usr").join(self.triple.replace("i386", "i686")).join("lib")
    }

    fn rooted(&self, path: &Path) -> PathBuf {
        path.strip_prefix("/").map_or(path.into(), |inside| self.root.join(inside))
    }

    /// Fills in `$ORIGIN`, the folder of the file that gave the path, and `$LIB`.
    fn expand(&self, path: &[u8], owner: &Module) -> PathBuf {
        let origin = owner.path.as_deref().and_then(|path| std::path::absolute(path).ok()).unwrap_or_default();
        let (origin, library) =
            (origin.parent().unwrap_or(&origin).as_os_str().as_bytes(), format!("lib/{}", self.triple));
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
