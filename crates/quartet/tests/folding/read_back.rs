//! IR that is printed, parsed and printed again must come out the same.

use libtest_mimic::Failed;

/// A dump has each function as IR text, indented between braces.
pub fn check(dump: &str, fewest_functions: usize) -> Result<(), Failed> {
    let functions: Vec<&str> = dump.split(";; Function ").skip(1).collect();
    assert!(functions.len() >= fewest_functions);
    for function in functions {
        let lines = function.lines().skip(1).filter(|line| !["", "{", "}"].contains(line));
        let text: String = lines.map(|line| format!("{}\n", line.trim())).collect();
        // The parser numbers slots in order, while the printer leaves a gap for each that is no longer used.
        let slots = text.lines().filter(|line| line.starts_with("slot")).filter_map(|line| line.split(' ').next());
        let text = slots.enumerate().fold(text.clone(), |text, (index, slot)| {
            text.replace(&format!("{slot} "), &format!("slot{index} "))
                .replace(&format!("{slot}:"), &format!("slot{index}:"))
        });
        let mut names = ir::text::Names::default();
        let again = ir::text::print(&ir::text::parse(&text, &mut names)?[0], &names);
        if let Some((before, after)) = text.lines().zip(again.lines()).find(|(before, after)| *before != after.trim()) {
            return Err(format!("the IR `{before}` reads back as `{after}`").into());
        }
        assert_eq!(text.lines().count(), again.lines().count());
    }
    Ok(())
}
