//! Any text, through the whole compiler.

#![no_main]

const COMMANDS: &[&str] = &[
    "cc -xc -c input -o /dev/null",
    "cc -xc -c -std=gnu2x -Wall -Wextra -g input -o /dev/null",
    "cc -xc -c -std=gnu2x -O2 -g input -o /dev/null",
    "cc -xc -S -std=gnu89 -pedantic -Wall input -o /dev/null",
    "cc -xc -c -std=c2x -pedantic -Wall -Wextra -Wconversion -Wshadow input -o /dev/null",
    "cc -xc -c -Os -fPIC input -o /dev/null",
];

libfuzzer_sys::fuzz_target!(|data: &[u8]| quartet_fuzz::run(data, COMMANDS));
