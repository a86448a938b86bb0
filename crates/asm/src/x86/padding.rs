//! Padding that can be executed: a few long no-ops, which cost less than many short ones.

use isa::x86::Mode;

/// Intel's recommended `nop` with ever longer addresses, and then with prefixes.
const LONG_NOPS: [&[u8]; 11] = [
    b"\x90",
    b"\x66\x90",
    b"\x0f\x1f\0",
    b"\x0f\x1f\x40\0",
    b"\x0f\x1f\x44\0\0",
    b"\x66\x0f\x1f\x44\0\0",
    b"\x0f\x1f\x80\0\0\0\0",
    b"\x0f\x1f\x84\0\0\0\0\0",
    b"\x66\x0f\x1f\x84\0\0\0\0\0",
    b"\x66\x2e\x0f\x1f\x84\0\0\0\0\0",
    b"\x66\x66\x2e\x0f\x1f\x84\0\0\0\0\0",
];

/// The oldest processors lack those, so 32-bit code makes do with `lea 0(%esi), %esi`.
const OLD_NOPS: [&[u8]; 7] = [
    b"\x90",
    b"\x66\x90",
    b"\x8d\x76\0",
    b"\x8d\x74\x26\0",
    b"\x8d\x74\x26\0\x90",
    b"\x8d\xb6\0\0\0\0",
    b"\x8d\xb4\x26\0\0\0\0",
];

const SIXTEEN_BIT_NOPS: [&[u8]; 4] = [b"\x90", b"\x66\x90", b"\x8d\x74\0", b"\x8d\xb4\0\0"];

/// Appends `size` bytes that do nothing, in instructions of at most `longest` bytes. A long run is jumped over.
pub fn write(code: &mut Vec<u8>, mut size: usize, mode: Mode, longest: u8) {
    let (nops, most): (&[&[u8]], usize) = match mode {
        Mode::Bits64 => (&LONG_NOPS, 7),
        Mode::Bits32 => (&OLD_NOPS, 2),
        Mode::Bits16 => (&SIXTEEN_BIT_NOPS, 2),
    };
    let longest = nops.len().min(longest.into());
    if size / longest > most {
        let jump: &[u8] = match mode {
            _ if size <= 129 => &[0xeb],
            Mode::Bits16 => &[0x66, 0xe9],
            _ => &[0xe9],
        };
        let field_size = if size <= 129 { 1 } else { 4 };
        size -= jump.len() + field_size;
        code.extend(jump.iter().chain(&size.to_le_bytes()[..field_size]));
    }
    while size > 0 {
        let nop = nops[size.min(longest) - 1];
        code.extend_from_slice(nop);
        size -= nop.len();
    }
}
