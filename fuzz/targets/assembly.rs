//! Any text, through each architecture's assembler.

#![no_main]

const COMMANDS: &[&str] = &["as input -o /dev/null", "as -g input -o /dev/null"];

libfuzzer_sys::fuzz_target!(|data: &[u8]| quartet_fuzz::run(data, COMMANDS));
