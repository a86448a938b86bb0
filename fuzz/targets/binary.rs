//! Any bytes, as an object, a library or an archive: for the linker, the inspectors and the editors.

#![no_main]

const COMMANDS: &[&str] = &[
    "ld -shared --eh-frame-hdr --whole-archive input -o output",
    "ld --gc-sections -u _start -z muldefs --noinhibit-exec input sample.o -o output",
    "ld -r --whole-archive input -o output",
    "ld -static --whole-archive input -o output",
    "nm -aCs -fsysv input",
    "readelf -aW -x1 -p2 input",
    "objdump -xsdrl input",
    "objdump -TRd input",
    "ranlib input",
    "strip input -o output",
    "objcopy --compress-debug-sections input output",
    "objcopy -O binary input output",
    "size -A --common input",
    "file input",
    "ar tv input",
];

libfuzzer_sys::fuzz_target!(|data: &[u8]| quartet_fuzz::run(data, COMMANDS));
