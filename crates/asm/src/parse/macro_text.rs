//! Macros work on text: how their arguments are told apart, and how they go into the body.

use super::cursor::{Cursor, is_in_name};
use super::statements::{character_length, quoted_length};

/// A parameter's name, and the text that it stands for.
pub type Binding<'a> = (&'a [u8], &'a [u8]);

/// GNU as drops each space that does not keep two words apart before it looks for arguments, and that decides
/// where they end: `a + b` is one, while `a -b` and `%rax %rbx` are two. It turns characters into numbers too.
pub fn without_needless_spaces(text: &[u8]) -> Vec<u8> {
    let is_wordlike = |byte: u8| is_in_name(byte) || b"*%-([{}\"'\\".contains(&byte);
    let (mut tidy, mut cursor) = (Vec::with_capacity(text.len()), Cursor::new(text));
    loop {
        let length_before = cursor.rest.len();
        let next = cursor.peek();
        let had_space = cursor.rest.len() != length_before;
        if had_space
            && tidy.last().is_some_and(|&last| {
                is_wordlike(last) && (is_wordlike(next) || last == b'"') || next == b'"' && last != b','
            })
        {
            tidy.extend((!matches!(next, b',' | b'\n')).then_some(b' '));
        }
        match next {
            b'\n' => return tidy,
            b'"' => tidy.extend_from_slice(cursor.take(quoted_length(cursor.rest))),
            b'\'' if character_length(cursor.rest) > 1 => {
                tidy.extend(cursor.character().unwrap_or(0).to_string().bytes())
            }
            _ => tidy.push(cursor.take(1)[0]),
        }
    }
}

/// One argument: a string, less its quotes, or else all that comes before a comma or a space outside brackets.
pub fn plain_argument(cursor: &mut Cursor) -> Vec<u8> {
    if cursor.peek() == b'"' {
        let mut text = Vec::new();
        // Two quotes in a row stand for one.
        while cursor.rest.starts_with(b"\"") {
            let inside = &cursor.take(quoted_length(cursor.rest))[1..];
            text.extend_from_slice(inside);
        }
        text.pop_if(|last| *last == b'"');
        return text;
    }
    let (mut length, mut depth) = (0, 0usize);
    while let Some(&byte) = cursor.rest.get(length) {
        match byte {
            b',' => break,
            b' ' if depth == 0 => break,
            b'(' | b'[' => depth += 1,
            b')' | b']' => depth = depth.saturating_sub(1),
            b'"' => length += quoted_length(&cursor.rest[length..]) - 1,
            _ => {}
        }
        length += 1;
    }
    cursor.take(length).into()
}

/// Under `.altmacro`, `<text>`, in which `!` takes the next byte as it is.
pub fn bracketed_argument(cursor: &mut Cursor) -> Vec<u8> {
    let (mut text, mut depth) = (Vec::new(), 0);
    cursor.take(1);
    while let [byte, rest @ ..] = cursor.rest {
        cursor.rest = rest;
        match byte {
            b'>' if depth == 0 => break,
            b'!' => text.extend(cursor.take(rest.len().min(1))),
            _ => {
                depth += i32::from(*byte == b'<') - i32::from(*byte == b'>');
                text.push(*byte);
            }
        }
    }
    text
}

/// Copies `body` with `\name` or `&name` replaced for each parameter, and under `.altmacro` a bare `name` too. `\@`
/// is the number of the invocation, and `\()` nothing, to end a name. Stops early once the text is longer than `most`.
pub fn substitute(body: &[u8], bindings: &[Binding], invocation: u32, is_alternate: bool, most: usize) -> Vec<u8> {
    let name_length = |text: &[u8]| text.iter().position(|&byte| !is_in_name(byte)).unwrap_or(text.len());
    let value_of = |name: &[u8]| bindings.iter().find(|binding| binding.0 == name).map(|binding| binding.1);
    let (mut text, mut rest) = (Vec::with_capacity(2 * body.len()), Cursor::new(body));
    while !rest.rest.is_empty() && text.len() <= most {
        let is_special = |byte: &u8| matches!(byte, b'\\' | b'&') || is_alternate && is_in_name(*byte);
        text.extend_from_slice(rest.take(rest.rest.iter().position(is_special).unwrap_or(rest.rest.len())));
        match *rest.rest {
            [] => {}
            [b'\\', b'(', b')', ..] => _ = rest.take(3),
            [b'\\', b'@', ..] => {
                rest.take(2);
                text.extend(invocation.to_string().bytes());
            }
            [first, ..] => {
                let marker = usize::from(!is_in_name(first));
                let written = rest.take(marker + name_length(&rest.rest[marker..]));
                let value = value_of(&written[marker..]);
                text.extend_from_slice(value.unwrap_or(written));
                rest.take(usize::from(value.is_some() && first != b'\\' && rest.rest.starts_with(b"&")));
            }
        }
    }
    text
}
