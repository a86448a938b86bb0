//! Where the platform keeps the C library, its headers, the start files and libgcc.
//!
//! Nothing here knows a version: folders are found by looking in the places that distributions use.

use crate::{Architecture, Target, X86_64};
use std::path::{Path, PathBuf};

pub struct Platform<'a> {
    pub target: &'static Target,
    /// `--sysroot`, or `/`.
    pub root: &'a Path,
}

impl<'a> Platform<'a> {
    pub fn new(target: &'static Target, sysroot: Option<&'a Path>) -> Self {
        Platform { target, root: sysroot.unwrap_or(Path::new("/")) }
    }

    /// The rest of a path that starts with `=` or `$SYSROOT`, which stand for the root.
    pub fn after_root_mark(path: &Path) -> Option<&[u8]> {
        let bytes = path.as_os_str().as_encoded_bytes();
        bytes.strip_prefix(b"=").or_else(|| bytes.strip_prefix(b"$SYSROOT"))
    }

    /// The plain folders, such as `/usr/lib`, are for another machine only inside a sysroot.
    fn is_cross(&self) -> bool {
        self.root == Path::new("/") && self.target.triple != Target::native().triple
    }

    /// Debian's name for the target's folders in a system of several architectures.
    pub fn multiarch(&self) -> &'static str {
        if self.is_narrow_x86() { "i386-linux-gnu" } else { self.target.triple }
    }

    /// An x86-64 system may hold the 32-bit files too, in `lib32` folders.
    fn is_narrow_x86(&self) -> bool {
        self.target.architecture == Architecture::I686
    }

    /// In the patterns, `%` is the triple and `@` is the multiarch name.
    fn folders(&self, patterns: &[&str]) -> Vec<PathBuf> {
        let is_possible = |pattern: &&&str| match &pattern[pattern.len() - 2..] {
            "32" => self.is_narrow_x86(),
            "64" => self.target.word_size == 8,
            _ => true,
        };
        let expand = |pattern: &&str| match pattern.contains('%') {
            true => self.root.join(pattern.replace('%', self.target.triple)),
            false => self.root.join(pattern.replace('@', self.multiarch())),
        };
        patterns.iter().filter(is_possible).map(expand).collect()
    }

    /// The folders that may hold system headers, in order. Some may not exist.
    pub fn include_folders(&self) -> Vec<PathBuf> {
        match self.is_cross() {
            // The host's folder is shared among the architectures that it has a C library for.
            true if !self.has_library() => Vec::new(),
            true => self.folders(&["usr/%/include", "usr/include/@", "usr/include"]),
            false => self.folders(&["usr/local/include/@", "usr/local/include", "usr/include/@", "usr/include"]),
        }
    }

    /// The folders that may hold libraries and start files, in order. Some may not exist.
    pub fn library_folders(&self) -> Vec<PathBuf> {
        match self.is_cross() {
            true => self.folders(&["usr/%/lib", "usr/lib/@", "lib/@", "usr/lib32", "lib32"]),
            false => self.folders(&["usr/lib/@", "lib/@", "usr/lib64", "usr/lib32", "usr/lib", "lib"]),
        }
    }

    /// Where the linker looks after the folders that it is given.
    pub fn linker_folders(&self) -> Vec<PathBuf> {
        let own = ["usr/local/lib/@", "lib/@", "usr/lib/@", "usr/local/lib32", "lib32", "usr/lib32"];
        let plain = ["usr/local/lib64", "lib64", "usr/lib64", "usr/local/lib", "lib", "usr/lib"];
        self.folders(&[&own[..], if self.is_cross() { &[] } else { &plain }, &["usr/%/lib"]].concat())
    }

    fn has_library(&self) -> bool {
        self.library_folders().iter().any(|folder| folder.join("crt1.o").exists())
    }

    /// The folder of the newest libgcc, which also has `crtbegin.o`. A sysroot need not have one.
    pub fn support_folder(&self) -> Option<PathBuf> {
        let under = |root: &Path, triple: &str, variant: &str| {
            let mut bases =
                ["usr/lib/gcc", "usr/lib/gcc-cross", "usr/lib64/gcc"].into_iter().map(|base| root.join(base));
            bases.find_map(|base| {
                newest_in(&base.join(triple), variant).or_else(|| by_another_name(&base, triple, variant))
            })
        };
        let multilib = |root| self.is_narrow_x86().then(|| under(root, X86_64.triple, "32")).flatten();
        [self.root, Path::new("/")]
            .into_iter()
            .find_map(|root| under(root, self.target.triple, "").or_else(|| multilib(root)))
    }

    /// The Debian package that has a header, a start file or a library.
    pub fn package_for(&self, file: &str) -> String {
        let is_support = ["crtbegin", "crtend", "libgcc"].iter().any(|prefix| file.starts_with(prefix));
        let package = if is_support { "libgcc-12-dev" } else { "libc6-dev" };
        let is_foreign = self.target.triple != Target::native().triple;
        if is_foreign { format!("{package}-{}-cross", self.target.package_architecture) } else { package.into() }
    }
}

/// Other distributions put a vendor in the triple, and musl changes its end.
fn by_another_name(base: &Path, triple: &str, variant: &str) -> Option<PathBuf> {
    let machine = triple.split('-').next()?;
    let is_ours = |name: &String| {
        let rest = name.strip_prefix(machine).filter(|rest| rest.starts_with('-') || rest.starts_with("v7"));
        rest.is_some_and(|rest| rest.contains("linux") && !rest.ends_with("gnueabi") && !rest.ends_with("x32"))
    };
    names_in(base).filter(is_ours).filter_map(|name| newest_in(&base.join(name), variant)).max()
}

fn names_in(folder: &Path) -> impl Iterator<Item = String> + use<> {
    folder.read_dir().into_iter().flatten().filter_map(|entry| entry.ok()?.file_name().into_string().ok())
}

/// `variant` is the folder within a version's that is wanted, if any.
fn newest_in(folder: &Path, variant: &str) -> Option<PathBuf> {
    let mut versions: Vec<String> = names_in(folder).collect();
    versions.sort_by_cached_key(|version| version.split('.').map(|part| part.parse::<u32>().ok()).collect::<Vec<_>>());
    let within = |version: &String| {
        [folder, version.as_ref(), variant.as_ref()].iter().flat_map(|part| part.components()).collect()
    };
    versions.iter().rev().map(within).find(|folder: &PathBuf| folder.join("crtbegin.o").exists())
}
