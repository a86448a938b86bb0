//! What the fuzzers share. Each writes its input to a file and runs whole command lines on it, in this process.
//! Errors are fine; a panic, a hang or a huge allocation is a finding.
//!
//! The last byte of an input is not part of the file. It picks the target, and one of the fuzzer's command lines.

use corosensei::stack::DefaultStack;
use std::cell::RefCell;
use std::ffi::OsString;
use std::sync::Once;

/// An input may ask for an enormous output, which should fail as it would on a full disk.
const LARGEST_OUTPUT: u64 = 64 << 20;

thread_local! {
    static STACK: RefCell<DefaultStack> = RefCell::new(DefaultStack::new(base::threads::STACK_SIZE).unwrap());
}

/// Runs one of `commands` in a folder that holds `data` as `input`, and `sample.c` compiled as `sample.o`.
pub fn run(data: &[u8], commands: &[&str]) {
    static START: Once = Once::new();
    START.call_once(prepare);
    let Some((&choice, contents)) = data.split_last() else { return };
    let (variant, target) = (usize::from(choice) / target::ALL.len(), usize::from(choice) % target::ALL.len());
    let triple = target::ALL[target].triple;
    let command = commands[variant % commands.len()].replace("sample.o", &format!("{triple}.o"));
    std::fs::write("input", contents).unwrap();
    quartet(&format!("{triple}-{command}"));
}

fn quartet(line: &str) -> bool {
    if std::env::var_os("QUARTET_FUZZ_SHOW").is_some() {
        eprintln!("{line}");
    }
    let words: Vec<OsString> = line.split(' ').map(OsString::from).collect();
    STACK.with_borrow_mut(|stack| corosensei::on_stack(stack, || quartet::run(words)))
}

/// libFuzzer names its own files by absolute paths when `cargo fuzz` starts it, so the working folder may change.
#[allow(unsafe_code)]
fn prepare() {
    let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("target/scratch");
    let folder = folder.join(std::env::current_exe().unwrap().file_name().unwrap());
    std::fs::create_dir_all(&folder).and_then(|()| std::env::set_current_dir(&folder)).unwrap();
    std::fs::write("sample.c", include_str!("sample.c")).unwrap();
    // SAFETY: no other thread reads the environment, and both calls get valid arguments.
    unsafe {
        std::env::set_var("QUARTET_THREADS", "1");
        libc::signal(libc::SIGXFSZ, libc::SIG_IGN);
        libc::setrlimit(libc::RLIMIT_FSIZE, &libc::rlimit { rlim_cur: LARGEST_OUTPUT, rlim_max: LARGEST_OUTPUT });
    }
    for triple in target::ALL.iter().map(|target| target.triple) {
        assert!(quartet(&format!("{triple}-cc -fPIC -fcommon -nostdinc -c sample.c -o {triple}.o")));
    }
}
