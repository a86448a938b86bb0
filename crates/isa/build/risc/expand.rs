//! From a line of a table, with its macros and choices, to the plain rows that it stands for.

use std::collections::HashMap;

pub type Macros = HashMap<String, String>;

/// The values that choices have given to letters, and the alternatives that they have taken by digit.
pub type Choices = Vec<(char, u32)>;

/// A `$` is followed by the longest name that fits, so no bracket is needed to end one.
pub fn substitute(line: &str, macros: &Macros) -> String {
    let Some((before, after)) = line.split_once('$') else { return line.into() };
    let (name, text) = (macros.iter().filter(|(name, _)| after.starts_with(*name)).max_by_key(|(name, _)| name.len()))
        .unwrap_or_else(|| panic!("no macro starts `{after}'"));
    format!("{before}{}{}", substitute(text, macros), substitute(&after[name.len()..], macros))
}

/// Calls `emit` with each pattern and template that has no choices left.
pub fn expand(pattern: &str, template: &str, choices: &mut Choices, emit: &mut impl FnMut(&str, &str, &Choices)) {
    let in_pattern = pattern.contains('{');
    let Some((before, inside, after)) = first_choice(if in_pattern { pattern } else { template }) else {
        return emit(pattern, template, choices);
    };
    let is_key = |key: &str| !key.is_empty() && key.chars().all(|letter| letter.is_ascii_alphanumeric());
    let (key, alternatives) = inside.split_once('=').filter(|(key, _)| is_key(key)).unwrap_or(("", inside));
    let made = choices.len();
    for (number, alternative) in (0..).zip(split_alternatives(alternatives)) {
        if alternative != "-" && choose(key, number, pattern, choices) {
            let text = format!("{before}{alternative}{after}");
            if in_pattern { expand(&text, template, choices, emit) } else { expand(pattern, &text, choices, emit) }
        }
        choices.truncate(made);
    }
}

/// Each character, with how many braces are open after it.
fn with_depths(text: &str) -> impl Iterator<Item = (usize, char, i32)> {
    text.char_indices().scan(0, |depth, (position, letter)| {
        *depth += i32::from(letter == '{') - i32::from(letter == '}');
        Some((position, letter, *depth))
    })
}

fn first_choice(text: &str) -> Option<(&str, &str, &str)> {
    let (before, rest) = text.split_at(text.find('{')?);
    let (end, ..) =
        with_depths(rest).find(|&(.., depth)| depth == 0).unwrap_or_else(|| panic!("open brace in `{text}'"));
    Some((before, &rest[1..end], &rest[end + 1..]))
}

fn split_alternatives(text: &str) -> Vec<&str> {
    let bars =
        with_depths(text).filter(|&(_, letter, depth)| letter == '|' && depth == 0).map(|(position, ..)| position);
    let mut start = 0;
    bars.chain([text.len()]).map(|end| &text[std::mem::replace(&mut start, end + 1)..end]).collect()
}

/// Shares an alternative's number among the key's fields. Returns whether that agrees with the earlier choices.
fn choose(key: &str, mut number: u32, pattern: &str, choices: &mut Choices) -> bool {
    for letter in key.chars().rev() {
        let width = with_depths(pattern).filter(|&(_, bit, depth)| bit == letter && depth == 0).count();
        let width = if letter.is_ascii_digit() { 16 } else { width };
        let value = number & ((1 << width) - 1);
        if choices.iter().any(|&(earlier, chosen)| earlier == letter && chosen != value) {
            return false;
        }
        choices.push((letter, value));
        number >>= width;
    }
    key.is_empty() || number == 0
}
