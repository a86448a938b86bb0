//! Any text, as a linker script or a version script.

#![no_main]

const COMMANDS: &[&str] = &[
    "ld -shared -T input sample.o -o output",
    "ld -T input --noinhibit-exec --gc-sections -Map /dev/null sample.o -o output",
    "ld -r -T input sample.o -o output",
    "ld -shared --version-script input sample.o -o output",
];

libfuzzer_sys::fuzz_target!(|data: &[u8]| quartet_fuzz::run(data, COMMANDS));
