//! The description of a text file: its language, by how its lines start, and its encoding.

use super::Kind;

/// Only this much of a file is looked at.
const SAMPLE_SIZE: usize = 64 << 10;
const LONG_LINE: usize = 300;

/// A language, its media type, and the starts of lines that give it away. The first match wins.
const LANGUAGES: &[(&str, &str, &[&str])] = &[
    ("C++ source", "text/x-c++", &["template <", "template<", "namespace ", "using namespace ", "public:"]),
    ("C source", "text/x-c", &["#include", "# include", "#pragma", "#ifdef ", "#ifndef ", "#define "]),
    ("assembler source", "text/x-asm", &[".text", ".file", ".section", ".globl", ".global", ".byte", ".data", ".type"]),
    (
        "C source",
        "text/x-c",
        &["extern ", "typedef ", "struct ", "union ", "static ", "int ", "void ", "char ", "double "],
    ),
    ("makefile script", "text/x-makefile", &["CFLAGS", "LDFLAGS", "all:", ".PHONY", "VPATH"]),
];

/// `None` if the bytes are not text.
pub fn identify(bytes: &[u8]) -> Option<Kind> {
    let sample = &bytes[..bytes.len().min(SAMPLE_SIZE)];
    let encoding = encoding(sample)?;
    let lines: Vec<&[u8]> = base::source::without_byte_order_mark(sample).split(|&byte| byte == b'\n').collect();
    let starts_a_line = |start: &&str| {
        // Directives are indented; in other languages, indented words prove little.
        lines.iter().any(|line| {
            if start.starts_with('.') { line.trim_ascii_start() } else { line }.starts_with(start.as_bytes())
        })
    };
    let mut kind = match (lines[0].strip_prefix(b"#!"), LANGUAGES.iter().find(|row| row.2.iter().any(starts_a_line))) {
        (Some(interpreter), _) => {
            Kind::new(format!("{}, {encoding} executable", script(interpreter)), "text/x-shellscript")
        }
        (None, Some(&(language, media_type, _))) => Kind::new(format!("{language}, {encoding}"), media_type),
        (None, None) => Kind::new(encoding, "text/plain"),
    };
    if let Some(longest) = lines.iter().map(|line| line.len()).max().filter(|&length| length > LONG_LINE) {
        kind.description += &format!(", with very long lines ({longest})");
    }
    if lines.len() == 1 {
        kind.description += ", with no line terminators";
    } else if lines[0].ends_with(b"\r") {
        kind.description += ", with CRLF line terminators";
    }
    Some(kind)
}

fn encoding(sample: &[u8]) -> Option<&'static str> {
    if sample.iter().any(|byte| matches!(byte, 0..=6 | 14..=26 | 28..=31 | 127)) {
        return None;
    }
    // The sample may end in the middle of a character.
    let is_unicode = str::from_utf8(sample).err().is_none_or(|fault| fault.error_len().is_none());
    Some(match is_unicode {
        true if sample.is_ascii() => "ASCII text",
        true if sample.starts_with(b"\xef\xbb\xbf") => "Unicode text, UTF-8 (with BOM) text",
        true => "Unicode text, UTF-8 text",
        false => "ISO-8859 text",
    })
}

fn script(interpreter: &[u8]) -> String {
    match interpreter.trim_ascii() {
        b"/bin/sh" => "POSIX shell script".into(),
        command if command.ends_with(b"bash") => "Bourne-Again shell script".into(),
        command => format!("a {} script", command.escape_ascii()),
    }
}
