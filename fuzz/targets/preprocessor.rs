//! Any text, through the preprocessor alone.

#![no_main]

const COMMANDS: &[&str] = &[
    "cc -nostdinc -E -xc input -o /dev/null",
    "cc -nostdinc -E -xc -std=c89 -pedantic -Wall -Wundef -Wunused-macros input -o /dev/null",
    "cc -nostdinc -E -xc -std=gnu2x -C -dD input -o /dev/null",
    "cc -nostdinc -E -xc -std=c2x -P -dM input -o /dev/null",
    "cc -nostdinc -E -xassembler-with-cpp input -o /dev/null",
    "cc -nostdinc -E -xc -std=gnu2x -M -MG -MP input -o /dev/null",
];

libfuzzer_sys::fuzz_target!(|data: &[u8]| quartet_fuzz::run(data, COMMANDS));
