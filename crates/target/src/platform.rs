//! Where the platform keeps the C library, its headers, the start files and libgcc.
//!
//! Nothing here knows a version: folders are found by looking in the places that distributions use.

use crate::Target;
use std::path::{Path, PathBuf};

pub struct Platform<'a> {
    pub target: &'static Target,
    /// `--sysroot`, or `/`.
    pub root: &'a Path,
}

impl Platform<'_> {
    /// The plain folders, such as `/usr/lib`, are for another machine only inside a sysroot.
    fn is_cross(&self) -> bool {
        self.root == Path::new("/") && self.target.triple != Target::native().triple
    }

    fn folders(&self, patterns: &[&str]) -> Vec<PathBuf> {
        patterns.iter().map(|pattern| self.root.join(pattern.replace('@', self.target.triple))).collect()
    }

    /// The folders that may hold system headers, in order. Some may not exist.
    pub fn include_folders(&self) -> Vec<PathBuf> {
        match self.is_cross() {
            true => self.folders(&["usr/@/include", "usr/include/@", "usr/include"]),
            false => self.folders(&["usr/local/include/@", "usr/local/include", "usr/include/@", "usr/include"]),
        }
    }

    /// The folders that may hold libraries and start files, in order. Some may not exist.
    pub fn library_folders(&self) -> Vec<PathBuf> {
        match (self.is_cross(), self.target.word_size) {
            (true, _) => self.folders(&["usr/@/lib", "usr/lib/@", "lib/@"]),
            (false, 8) => self.folders(&["usr/lib/@", "lib/@", "usr/lib64", "usr/lib", "lib"]),
            (false, _) => self.folders(&["usr/lib/@", "lib/@", "usr/lib", "lib"]),
        }
    }

    /// The folder of the newest libgcc, which also has `crtbegin.o`. A sysroot need not have one.
    pub fn support_folder(&self) -> Option<PathBuf> {
        let bases = ["usr/lib/gcc", "usr/lib/gcc-cross", "usr/lib64/gcc"];
        let mut bases = [self.root, Path::new("/")].into_iter().flat_map(|root| bases.map(|base| root.join(base)));
        let machine = self.target.triple.split_inclusive('-').next()?;
        bases.find_map(|base| {
            let is_ours = |name: &String| name.starts_with(machine) && name.contains("linux");
            let by_another_name =
                || names_in(&base).filter(is_ours).filter_map(|name| newest_in(&base.join(name))).max();
            newest_in(&base.join(self.target.triple)).or_else(by_another_name)
        })
    }

    /// The Debian package that has a start file or a library.
    pub fn package_for(&self, file: &str) -> String {
        let is_support = ["crtbegin", "crtend", "libgcc"].iter().any(|prefix| file.starts_with(prefix));
        let package = if is_support { "libgcc-VERSION-dev" } else { "libc6-dev" };
        if self.is_cross() { format!("{package}-{}-cross", self.target.package_architecture) } else { package.into() }
    }
}

fn names_in(folder: &Path) -> impl Iterator<Item = String> + use<> {
    folder.read_dir().into_iter().flatten().filter_map(|entry| entry.ok()?.file_name().into_string().ok())
}

fn newest_in(folder: &Path) -> Option<PathBuf> {
    let mut versions: Vec<String> = names_in(folder).collect();
    versions.sort_by_cached_key(|version| version.split('.').map(|part| part.parse::<u32>().ok()).collect::<Vec<_>>());
    versions.iter().rev().map(|version| folder.join(version)).find(|folder| folder.join("crtbegin.o").exists())
}
