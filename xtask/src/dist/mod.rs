//! `cargo xtask dist`: a Debian package and a tarball, in `target/dist`.
//!
//! Both hold the same tree, which works wherever it is put. Each is then unpacked and made to build a program.

mod completions;
mod help;
mod manual;

use crate::{shell, workspace};
use anyhow::{Result, ensure};
use help::Tool;
use std::fs;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::process::Command;

const VERSION: &str = env!("CARGO_PKG_VERSION");

/// The links named `cc`, `ld` and so on stay off `PATH`, so that they displace nothing of gcc's or binutils'.
const LINKS: &str = "lib/quartet/bin";

/// A file's time is that of the last commit, so that the same binary gives the same packages.
const SET_TIME: &str = "export SOURCE_DATE_EPOCH=${SOURCE_DATE_EPOCH:-$(git log -1 --format=%ct || date +%s)}";

pub fn run(quartet: &Path) -> Result<()> {
    let folder = workspace().canonicalize()?.join("target/dist");
    if folder.exists() {
        fs::remove_dir_all(&folder)?;
    }
    pack(quartet, &folder)?.iter().for_each(|package| println!("{}", package.display()));
    Ok(())
}

/// Shows that packaging works, and leaves nothing that could be taken for a release.
pub fn rehearse(quartet: &Path) -> Result<()> {
    pack(quartet, tempfile::tempdir()?.path()).map(drop)
}

fn pack(quartet: &Path, folder: &Path) -> Result<[PathBuf; 2]> {
    let tree = folder.join("root/usr");
    install_programs(quartet, &tree)?;
    install_documents(&help::read_all(quartet)?, &tree.join("share"))?;
    shell::run(folder, "chmod -R u=rwX,go=rX root")?;
    let (tarball, package) = (folder.join(make_tarball(folder)?), folder.join(make_package(folder)?));
    fs::remove_dir_all(folder.join("root"))?;
    check(&tarball, "tar --strip-components=1 -xf \"$1\"")?;
    check(&package, "dpkg-deb -x \"$1\" . && cd usr")?;
    Ok([tarball, package])
}

fn write(path: &Path, contents: impl AsRef<[u8]>) -> Result<()> {
    fs::create_dir_all(path.parent().unwrap_or(path))?;
    Ok(fs::write(path, contents)?)
}

fn install_programs(quartet: &Path, tree: &Path) -> Result<()> {
    let (programs, links) = (tree.join("bin"), tree.join(LINKS));
    fs::create_dir_all(&programs)?;
    fs::copy(quartet, programs.join("quartet"))?;
    // The binary knows the names, but its own links hold an absolute path.
    shell::output(Command::new(quartet).arg("--install-links").arg(&links))?;
    for link in links.read_dir()?.collect::<Result<Vec<_>, _>>()? {
        fs::remove_file(link.path())?;
        symlink("../../../bin/quartet", link.path())?;
        if let Some(tool) = link.file_name().to_str().filter(|name| !name.contains("-linux")) {
            symlink("quartet", programs.join(format!("quartet-{tool}")))?;
        }
    }
    Ok(())
}

fn install_documents(tools: &[Tool], share: &Path) -> Result<()> {
    for tool in tools {
        write(&share.join(format!("man/man1/{}.1", tool.command())), manual::page(tool, tools))?;
        write(&share.join("bash-completion/completions").join(tool.command()), completions::bash(tool, tools))?;
        write(&share.join(format!("zsh/vendor-completions/_{}", tool.command())), completions::zsh(tool, tools))?;
        write(
            &share.join(format!("fish/vendor_completions.d/{}.fish", tool.command())),
            completions::fish(tool, tools),
        )?;
    }
    shell::run(share, "gzip -9n man/man1/*")?;
    let documents = share.join("doc/quartet");
    write(&documents.join("copyright"), copyright()?)?;
    let sources = [
        "README.md",
        "ARCHITECTURE.md",
        "CHANGELOG.md",
        "LICENSE-APACHE",
        "LICENSE-MIT",
        "/usr/share/common-licenses/LGPL-2.1",
        "docs",
    ];
    shell::output(Command::new("cp").arg("-R").args(sources).arg(documents).current_dir(workspace())).map(drop)
}

fn copyright() -> Result<String> {
    let list =
        "cargo tree --locked --package quartet-cc --edges normal,no-proc-macro --prefix none --format '{p}: {l}'";
    let crates = shell::run(workspace(), &format!("{list} | grep -v -e '^quartet-' -e '(\\*)$' | sort -u"))?;
    Ok(format!(
        "Quartet is under the MIT or the Apache 2.0 licence, at your choice. Their texts are beside this file.\n\n\
         The binary also holds Rust's standard library (MIT OR Apache-2.0), parts of the GNU C library\n\
         (LGPL-2.1-or-later), and these crates:\n\n{crates}"
    ))
}

fn make_tarball(folder: &Path) -> Result<String> {
    let name = format!("quartet-{VERSION}-{}-linux", std::env::consts::ARCH);
    let tar = "tar --sort=name --owner=0 --group=0 --numeric-owner --mtime=@$SOURCE_DATE_EPOCH";
    shell::run(
        folder,
        &format!("{SET_TIME}\n{tar} -C root --transform 's/^usr/{name}/S' -c usr | gzip -n >{name}.tar.gz"),
    )?;
    Ok(name + ".tar.gz")
}

/// It needs the platform's headers, start files and libgcc, and no program.
fn make_package(folder: &Path) -> Result<String> {
    let ask = |script| shell::run(folder, script).map(|answer| answer.trim().to_owned());
    let (architecture, size) = (ask("dpkg --print-architecture")?, ask("du --apparent-size -sk root | cut -f1")?);
    // Debian has no name for "any libgcc-N-dev". apt takes the first that it can get, unless one is there already.
    let libgcc = [12, 13, 14, 15, 16, 11, 10].map(|version| format!("libgcc-{version}-dev")).join(" | ");
    let control = format!(
        "Package: quartet\n\
         Version: {VERSION}\n\
         Architecture: {architecture}\n\
         Maintainer: The Quartet project\n\
         Installed-Size: {size}\n\
         Depends: libc6-dev, {libgcc}\n\
         Section: devel\n\
         Priority: optional\n\
         Description: {}\n \
         A preprocessor, optimizing compiler, assembler, linker and binary tools,\n \
         which take gcc's and binutils' command lines. Links with the usual names\n \
         are in /usr/{LINKS}.\n",
        manual::SUMMARY
    );
    write(&folder.join("root/DEBIAN/control"), control)?;
    let name = format!("quartet_{VERSION}_{architecture}.deb");
    let sums = "(cd root && find usr -type f | sort | xargs md5sum >DEBIAN/md5sums && chmod -R u=rwX,go=rX DEBIAN)";
    shell::run(folder, &format!("{SET_TIME}\n{sums}\ndpkg-deb --root-owner-group -Zgzip --build root {name}"))?;
    Ok(name)
}

/// Uses a package far from the checkout, with no other program to be found.
fn check(package: &Path, unpack: &str) -> Result<()> {
    let script = format!(
        r#"{unpack}
        for page in share/man/man1/*; do man --warnings -l "$page" 2>&1 >/dev/null; done
        source share/bash-completion/completions/quartet
        for COMP_LINE in 'quartet ld --whole-a' 'quartet -Wex' 'quartet -std=gnu2' 'quartet -fstack-protector-s'; do
            COMP_WORDS=($COMP_LINE) COMP_POINT=${{#COMP_LINE}} COMP_WORDBREAKS=' ='
            _quartet
            echo "${{COMPREPLY[@]}}"
        done
        printf '#include <stdio.h>\nint main(void) {{ puts("hello"); }}\n' >hello.c
        PATH=$PWD/bin:$PWD/{LINKS}
        cc -O2 -c hello.c
        quartet-ar rcS libhello.a hello.o
        quartet-gcc-ranlib libhello.a
        quartet -L. -lhello -o hello
        ./hello"#
    );
    let scratch = tempfile::tempdir()?;
    let printed =
        shell::output(Command::new("bash").args(["-ec", &script, "check"]).arg(package).current_dir(&scratch))?;
    let expected = "--whole-archive\n-Wextra\ngnu23\n-fstack-protector-strong\nhello\n";
    ensure!(printed == expected, "{} does not work: it printed {printed:?}", package.display());
    Ok(())
}
