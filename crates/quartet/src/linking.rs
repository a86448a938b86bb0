//! The linker's command line: the user's inputs, between the platform's start files and libraries.

use crate::options::Options;
use crate::options::linker::Linking;
use crate::plan::{LinkInput, Plan};
use crate::preprocessing::folders_in;
use base::diagnostic::Warning;
use base::input::Contents;
use base::{Result, error};
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use target::Architecture;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Product {
    Pie,
    Fixed,
    Static,
    StaticPie,
    Shared,
    Relocatable,
}

impl Product {
    fn of(linking: &Linking) -> Product {
        match linking {
            Linking { relocatable: true, .. } => Product::Relocatable,
            Linking { shared: true, .. } => Product::Shared,
            Linking { static_pie: true, .. } => Product::StaticPie,
            Linking { is_static: true, .. } => Product::Static,
            Linking { no_pie: true, .. } => Product::Fixed,
            _ => Product::Pie,
        }
    }

    fn options(self) -> &'static [&'static str] {
        match self {
            Product::Pie => &["--eh-frame-hdr", "-pie"],
            Product::Fixed => &["--eh-frame-hdr"],
            Product::Static => &["-static"],
            Product::StaticPie => &["--eh-frame-hdr", "-static", "-pie", "--no-dynamic-linker", "-z", "text"],
            Product::Shared => &["--eh-frame-hdr", "-shared"],
            Product::Relocatable => &["-r"],
        }
    }

    /// The objects that come before all others, and those that come after.
    fn start_and_end_files(self) -> (&'static [&'static str], &'static [&'static str]) {
        match self {
            Product::Pie => (&["Scrt1.o", "crti.o", "crtbeginS.o"], &["crtendS.o", "crtn.o"]),
            Product::Fixed => (&["crt1.o", "crti.o", "crtbegin.o"], &["crtend.o", "crtn.o"]),
            Product::Static => (&["crt1.o", "crti.o", "crtbeginT.o"], &["crtend.o", "crtn.o"]),
            Product::StaticPie => (&["rcrt1.o", "crti.o", "crtbeginS.o"], &["crtendS.o", "crtn.o"]),
            Product::Shared => (&["crti.o", "crtbeginS.o"], &["crtendS.o", "crtn.o"]),
            Product::Relocatable => (&[], &[]),
        }
    }

    fn libraries(self, linking: &Linking, has_shared_libgcc: bool) -> Vec<&'static str> {
        let libraries: &[&str] = match (self, linking.static_libgcc.or((!has_shared_libgcc).then_some(true))) {
            (Product::Relocatable, _) => &[],
            (Product::Static | Product::StaticPie, _) => &["--start-group", "-lgcc", "-lgcc_eh", "-lc", "--end-group"],
            (_, Some(true)) => &["-lgcc", "-lgcc_eh", "-lc", "-lgcc", "-lgcc_eh"],
            (_, Some(false)) => &["-lgcc_s", "-lgcc", "-lc", "-lgcc"],
            (_, None) => &["-lgcc", "--push-state", "--as-needed", "-lgcc_s", "--pop-state", "-lc", "-lgcc"],
        };
        let threads = (linking.threads && self != Product::Relocatable).then_some("-lpthread");
        let all = threads.into_iter().chain(libraries.iter().copied());
        all.filter(|&word| !(linking.no_default_libraries || linking.no_libc && word == "-lc")).collect()
    }
}

/// The folders that are searched for start files, and for libraries after those of `-L`.
pub fn library_folders(options: &Options) -> Vec<PathBuf> {
    let platform = options.platform();
    let standard = platform.library_folders().into_iter().filter(|folder| folder.is_dir());
    let extra = options.prefixes.iter().cloned().chain(folders_in("LIBRARY_PATH"));
    extra.chain(platform.support_folder()).chain(standard).collect()
}

pub fn find_file(folders: &[PathBuf], name: &Path) -> Option<PathBuf> {
    folders.iter().map(|folder| folder.join(name)).find(|path| path.exists())
}

/// `objects` are what the plan's jobs have made.
pub fn linker_arguments(options: &Options, plan: &Plan, objects: &[PathBuf]) -> Result<Vec<OsString>> {
    let (linking, folders) = (&options.linker, library_folders(options));
    let product = Product::of(linking);
    let (start_files, end_files) =
        if linking.no_start_files { Default::default() } else { product.start_and_end_files() };
    let find_all =
        |names: &[&str]| names.iter().map(|name| start_file(options, &folders, name)).collect::<Result<Vec<_>>>();
    let searched: Vec<PathBuf> =
        linking.folders.iter().map(|folder| options.rooted(folder)).chain(folders.iter().cloned()).collect();
    let inputs = plan.link_inputs.iter().map(|input| match *input {
        LinkInput::Word(word) => word.into(),
        LinkInput::Job(index) => objects[index].clone().into(),
    });
    let is_musl = is_musl(options, &searched);
    let libraries = product.libraries(linking, has_shared_libgcc(options, &searched, is_musl));
    let mut arguments = leading_options(options, product, is_musl);
    arguments.extend(find_all(start_files)?);
    arguments.extend(searched.iter().map(|folder| prefixed("-L", folder)));
    arguments.extend(inputs);
    arguments.extend(libraries.into_iter().map(OsString::from));
    arguments.extend(find_all(end_files)?);
    Ok(arguments)
}

/// A sysroot or musl may borrow the host's archives of libgcc, but not its shared library, which would not be there at
/// run time.
fn has_shared_libgcc(options: &Options, searched: &[PathBuf], is_musl: bool) -> bool {
    let is_in = |folders: &[PathBuf]| find_file(folders, "libgcc_s.so.1".as_ref()).is_some();
    match options.sysroot {
        Some(_) => is_in(searched) || is_in(&options.platform().linker_folders()),
        None => !is_musl || is_in(&options.prefixes) || is_in(&options.linker.folders),
    }
}

/// musl's `libc.so` is its loader too, and says so in the text that it prints when it is run.
fn is_musl(options: &Options, searched: &[PathBuf]) -> bool {
    let is_redirected = options.sysroot.is_some() || !options.prefixes.is_empty();
    let library = is_redirected.then(|| Contents::of(&find_file(searched, "libc.so".as_ref())?).ok()).flatten();
    library.is_some_and(|library| memchr::memmem::find(&library, b"musl libc").is_some())
}

/// Debian's defaults, and the options whose place does not matter.
fn leading_options(options: &Options, product: Product, is_musl: bool) -> Vec<OsString> {
    let mut words = vec!["-m", options.target.emulation];
    words.extend(product.options());
    if product != Product::Relocatable {
        words.extend(["--build-id", "--hash-style=gnu", "--as-needed"]);
        words.extend((options.target.architecture == Architecture::Aarch64).then_some("--fix-cortex-a53-843419"));
    }
    if matches!(product, Product::Pie | Product::Fixed) {
        let loader = if is_musl { options.target.musl_loader } else { options.target.loader };
        words.extend(["-dynamic-linker", loader]);
    } else if product == Product::Shared && options.linker.is_static {
        words.push("-Bstatic");
    }
    if options.warnings.silent || options.warnings.is_refused(Warning::LtoTypeMismatch) {
        words.push("--no-warn-type-mismatch");
    }
    let mut arguments: Vec<OsString> = words.into_iter().map(OsString::from).collect();
    arguments.extend(options.sysroot.as_deref().map(|root| prefixed("--sysroot=", root)));
    arguments.extend(["-o".into(), options.output.clone().unwrap_or_else(|| "a.out".into()).into()]);
    arguments.extend(options.linker.options.iter().cloned());
    arguments
}

fn prefixed(option: &str, path: &Path) -> OsString {
    [OsStr::new(option), path.as_os_str()].into_iter().collect()
}

fn start_file(options: &Options, folders: &[PathBuf], name: &str) -> Result<OsString> {
    let missing = || match (name, &options.sysroot) {
        ("rcrt1.o", _) if find_file(folders, "crt1.o".as_ref()).is_some() => {
            error!("cannot find {name}; the C library for {} does not support -static-pie", options.target.triple)
        }
        (_, sysroot) => {
            let place = sysroot.as_ref().map_or(String::new(), |root| format!(" under {}", root.display()));
            error!("cannot find {name}{place}; on Debian it is in the package {}", options.platform().package_for(name))
        }
    };
    find_file(folders, name.as_ref()).map(OsString::from).ok_or_else(missing)
}
