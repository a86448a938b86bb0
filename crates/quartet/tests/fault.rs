//! No input is known to make Quartet panic, so its report is tested on a panic of the test's own.

use std::sync::mpsc;

#[test]
fn an_internal_error_takes_the_blame_and_gives_the_command() {
    let (sender, reports) = mpsc::channel();
    std::panic::set_hook(Box::new(move |panic| {
        let arguments = ["cc", "-c", "it's here.c"].map(Into::into);
        sender.send(quartet::fault::report(panic, arguments.into_iter())).unwrap();
    }));
    let result = std::panic::catch_unwind(|| panic!("no register is free"));
    drop(std::panic::take_hook());
    assert!(result.is_err());
    let report = String::from_utf8(reports.recv().unwrap()).unwrap();
    assert!(report.starts_with("quartet: internal error: no register is free, at crates/quartet/tests/fault.rs:"));
    assert!(report.contains("This is a bug in Quartet"));
    assert!(report.contains("\n  cd ") && report.ends_with(" && cc -c 'it'\\''s here.c'\n"), "{report}");
}
