//! How readelf and objdump write numbers, bytes and text from a file.

use binary::Text;

/// C's `%#x`, which gives zero no prefix.
pub fn c_hex(value: u64) -> String {
    if value == 0 { "0".into() } else { format!("{value:#x}") }
}

/// `+0x8` or `-0x4`, with at least `width` digits; nothing for zero.
pub fn print_displacement(distance: i64, width: usize, out: &mut Text) {
    if distance != 0 {
        out.put(if distance < 0 { "-0x" } else { "+0x" }).hex(distance.unsigned_abs(), width);
    }
}

/// A row of a dump: up to sixteen bytes from `offset` in their section, in aligned groups of four,
/// then `gap`, then the same as text.
pub fn print_dump_row<'t>(bytes: &[u8], offset: usize, gap: usize, out: &'t mut Text) -> &'t mut Text {
    let (start, (ragged, aligned)) = (out.bytes().len(), bytes.split_at(bytes.len().min(offset.wrapping_neg() % 4)));
    let (groups, rest) = aligned.as_chunks::<4>();
    if !ragged.is_empty() {
        out.hex_bytes(ragged).byte(b' ');
    }
    for &group in groups {
        out.hex(u32::from_be_bytes(group).into(), 8).byte(b' ');
    }
    let taken = out.hex_bytes(rest).bytes().len() - start;
    out.spaces(36 + gap - taken).printable(bytes)
}

/// Prints control characters as `^A`, so that a file cannot send commands to the terminal.
pub fn print_visibly(text: &[u8], out: &mut Text) {
    if !text.iter().fold(false, |any, byte| any | byte.is_ascii_control()) {
        out.put(text);
        return;
    }
    for &byte in text {
        if byte.is_ascii_control() {
            out.put([b'^', byte + 0x40])
        } else {
            out.byte(byte)
        };
    }
}
