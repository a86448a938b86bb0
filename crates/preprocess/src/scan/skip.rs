//! Passing over text without making tokens of it: the rest of a directive, or a group that a conditional leaves out.

use super::*;

/// Steps over the comment or literal that starts at `at`, or the number that it is in, or else over one byte.
#[inline]
pub fn step(text: &[u8], at: usize, end: usize, dialect: Dialect) -> usize {
    match text[at] {
        b'/' => match comment(text, at, end) {
            Some(Comment::Line(_)) if !dialect.line_comments => at + 1,
            found => found.map_or(at + 1, |comment| comment.end_or(end)),
        },
        b'\''
            if dialect.c23
                && let Some(end) = number_around(text, at, dialect) =>
        {
            end
        }
        b'"' | b'\'' => spliced_quote_end(text, at),
        _ => at + 1,
    }
}

/// If the quote is the first digit separator in a number, the end of that number.
#[cold]
fn number_around(text: &[u8], quote: usize, dialect: Dialect) -> Option<usize> {
    let may_be_in_number = |byte: &&u8| is_word_byte(**byte) || matches!(byte, b'.' | b'+' | b'-');
    let mut at = quote - text[..quote].iter().rev().take_while(may_be_in_number).count();
    while at < quote {
        at = match text[at] {
            b'0'..=b'9' => number_end(text, at, dialect),
            _ => at + text[at..quote].iter().take_while(|&&byte| is_word_byte(byte)).count().max(1),
        };
    }
    (at > quote).then_some(at)
}

/// Where the `<` or `"` is, if a header's name comes next in the directive.
#[inline]
pub fn header_name_start(text: &[u8], at: usize, end: usize) -> Option<usize> {
    let mut at = indentation_end(text, at);
    loop {
        at = match text[at] {
            b'<' | b'"' => return Some(at),
            b'/' if let Some(Comment::Block(after)) = comment(text, at, end) => after,
            b'\\' => Some(after_splices(text, at)).filter(|&after| after > at)?,
            byte if is_blank(byte) => at + 1,
            _ => return None,
        };
    }
}

/// The end of the header's name at `open`, if it is closed. `take` is given each piece of it between the splices.
#[inline]
pub fn header_name_end(text: &[u8], open: usize, mut take: impl FnMut(&[u8])) -> Option<usize> {
    let (closer, mut at) = (if text[open] == b'<' { b'>' } else { b'"' }, open + 1);
    loop {
        let stop = find_any(text, at, [closer, b'\n']);
        if text[stop] == closer {
            take(&text[at..stop]);
            return Some(stop + 1);
        }
        take(&text[at..splice_start(text, stop)?]);
        at = stop + 1;
    }
}

/// The newline that ends the directive that `at` is in.
#[inline]
pub fn directive_end(text: &[u8], mut at: usize, end: usize, dialect: Dialect) -> usize {
    loop {
        at = find_any(text, at, *b"\n/\"'");
        if text[at] == b'\n' && splice_start(text, at).is_none() {
            return at;
        }
        at = step(text, at, end, dialect);
    }
}

/// The end of the list at `open`, if it is a few different names between commas and nothing else.
pub fn plain_parameters_end(text: &[u8], open: usize) -> Option<usize> {
    let (mut names, mut at): ([&[u8]; 8], _) = ([&[]; 8], open);
    for count in 0..names.len() {
        let start = indentation_end(text, at + 1);
        at = word_end(text, start);
        let name = &text[start..at];
        if name.first().is_none_or(u8::is_ascii_digit) || name.starts_with(b"__VA_") || names[..count].contains(&name) {
            return None;
        }
        names[count] = name;
        if text[at] != b',' {
            break;
        }
    }
    (text[at] == b')').then_some(at + 1)
}

/// Whether the text has no `#`, `%:`, `__VA_` or quote, which are what can go wrong in a macro's body.
pub fn has_only_plain_tokens(text: &[u8], mut at: usize, end: usize) -> bool {
    loop {
        at = find_any(text, at, *b"#%V\"'\n");
        match text[at] {
            _ if at >= end => return true,
            b'%' if text[at + 1] != b':' => {}
            b'V' if !text[at - 2..].starts_with(b"__VA_") => {}
            b'\n' => {}
            _ => return false,
        }
        at += 1;
    }
}

/// The first byte from `at` on that is not white space or in a comment.
pub fn next_significant(text: &[u8], mut at: usize, end: usize) -> usize {
    while at < end {
        at = match text[at] {
            byte if byte == b'\n' || is_blank(byte) => at + 1,
            b'/' if let Some(comment) = comment(text, at, end) => comment.end_or(end),
            _ => break,
        };
    }
    at
}

/// In a group that is being skipped: the place just after the next `#` that starts a line.
pub fn next_directive(text: &[u8], mut at: usize, end: usize, dialect: Dialect) -> Option<usize> {
    // The end of the last comment that had only blanks and comments before it on its line.
    let mut leading_comment_end = 0;
    while at < end {
        let found = find_any(text, at, *b"#/\"'%\0");
        at = step(text, found, end, dialect);
        match text[found] {
            b'#' if starts_line(text, found, leading_comment_end) => return Some(at),
            b'%' if dialect.digraphs && text[at] == b':' && starts_line(text, found, leading_comment_end) => {
                return Some(at + 1);
            }
            b'/' if at > found + 1 && starts_line(text, found, leading_comment_end) => leading_comment_end = at,
            _ => {}
        }
    }
    None
}

#[inline]
fn starts_line(text: &[u8], mut at: usize, leading_comment_end: usize) -> bool {
    loop {
        at = before_blanks(text, at);
        match splice_start(text, at - 1) {
            Some(backslash) => at = backslash,
            None => return text[at - 1] == b'\n' || at == leading_comment_end,
        }
    }
}
