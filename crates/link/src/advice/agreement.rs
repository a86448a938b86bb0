//! Checking each declaration against the definition that it was bound to.
//!
//! The shapes that are compared are described in [`base::declarations`].

use super::{Declaration, declarations_in};
use crate::input::object::ObjectId;
use crate::report::text;
use crate::symbols::{Definition, SymbolId};
use crate::{Bytes, Link};
use base::declarations::{Role, key_of};
use base::{HashMap, HashSet};

pub fn check(link: &Link) {
    let sections = &link.notes.declarations;
    if sections.is_empty() || link.options.allow_type_mismatch {
        return;
    }
    let all = || sections.iter().flat_map(|&(id, section)| declarations_in(section).map(move |found| (id, found)));
    let mut shapes = HashMap::<u64, Bytes>::with_capacity_and_hasher(link.symbols.len(), Default::default());
    let mut suspects = HashSet::default();
    for (_, Declaration { record, .. }) in all().filter(|(_, found)| found.record.role != Role::Private) {
        if *shapes.entry(record.key).or_insert(record.text) != record.text {
            suspects.insert(record.key);
        }
    }
    if !suspects.is_empty() {
        let is_suspect =
            |(_, found): &(_, Declaration)| found.record.role != Role::Private && suspects.contains(&found.record.key);
        examine(link, &all().filter(is_suspect).collect::<Vec<_>>());
    }
}

/// Looks closely at the names that are not given the very same shape everywhere.
fn examine(link: &Link, declarations: &[(ObjectId, Declaration)]) {
    let definitions: HashMap<(ObjectId, u64), Declaration> = declarations
        .iter()
        .filter(|(_, found)| found.record.role == Role::Definition)
        .map(|&(object, found)| ((object, found.record.key), found))
        .collect();
    let mut reported = HashSet::default();
    for in_object in declarations.chunk_by(|left, right| left.0 == right.0) {
        let object = &link.objects[in_object[0].0];
        let symbols: HashMap<u64, SymbolId> =
            object.globals.iter().map(|id| (key_of(link.symbols[*id].name), *id)).collect();
        for (_, declaration) in in_object {
            let key = declaration.record.key;
            if let Some(symbol) = symbols.get(&key).map(|id| &link.symbols[*id])
                && let Definition::Object(definer, _) | Definition::Common(definer, _) = symbol.definition
                && let Some(definition) = definitions.get(&(definer, key))
                && let Some(difference) = difference(declaration.record.text, definition.record.text)
                && reported.insert((key, declaration.file, declaration.record.line))
            {
                let name = link.shown(symbol.name);
                link.report.warn(format_args!(
                    "{declaration}: the type of `{name}' disagrees with its definition at {definition}: {difference}"
                ));
            }
        }
    }
}

fn difference(here: &[u8], there: &[u8]) -> Option<String> {
    match (here.strip_prefix(b"("), there.strip_prefix(b"(")) {
        _ if !is_shape(here) || !is_shape(there) => None,
        (Some(here), Some(there)) => difference_of_functions(here, there),
        _ => contrast("it", here, there),
    }
}

/// A record that is damaged, or from a version that knows more types, is no evidence.
fn is_shape(text: &[u8]) -> bool {
    text.iter().all(|byte| byte.is_ascii_digit() || b"ifcxsvF?*[](,.~".contains(byte))
}

fn difference_of_functions(here: &[u8], there: &[u8]) -> Option<String> {
    let [here, there] = [here, there].map(|shape| shape.split(|byte| *byte == b',').collect::<Vec<_>>());
    let is_vague = |terms: &[&[u8]]| terms.ends_with(&[b"~"]);
    // Old code declares with `int f();` whatever it wants no result from.
    let ignores_result = is_vague(&here) && there[0] == b"v";
    let result = contrast("the result", here[0], there[0]).filter(|_| !ignores_result);
    if result.is_some() || is_vague(&here) || is_vague(&there) {
        return result;
    }
    let [ours, theirs] = [&here, &there].map(|terms| count_parameters(&terms[1..]));
    if ours != theirs {
        return Some(format!("it takes {ours} here, but {theirs} there"));
    }
    (1..here.len()).find_map(|position| contrast(&format!("parameter {position}"), here[position], there[position]))
}

fn count_parameters(terms: &[&[u8]]) -> String {
    match terms {
        [named @ .., b"."] => format!("{} or more arguments", named.len()),
        [_] => "1 argument".into(),
        _ => format!("{} arguments", terms.len()),
    }
}

fn contrast(subject: &str, here: &[u8], there: &[u8]) -> Option<String> {
    (!agree(here, there)).then(|| format!("{subject} is {} here, but {} there", describe(here), describe(there)))
}

/// Splits a shape into its letter, the number after that if there is one, and what it is made of.
fn parts(shape: &[u8]) -> (u8, &[u8], &[u8]) {
    let Some((&letter, rest)) = shape.split_first() else { return (b'?', &[], &[]) };
    let (number, rest) = rest.split_at(rest.iter().take_while(|byte| byte.is_ascii_digit()).count());
    (letter, number, rest.strip_prefix(b"]").unwrap_or(rest))
}

fn agree(mut here: &[u8], mut there: &[u8]) -> bool {
    loop {
        let ((ours, our_number, our_rest), (theirs, their_number, their_rest)) = (parts(here), parts(there));
        if ours == b'?' || theirs == b'?' {
            return true;
        } else if ours != theirs || our_number != their_number && !our_number.is_empty() && !their_number.is_empty() {
            return false;
        }
        (here, there) = (our_rest, their_rest);
    }
}

fn describe(mut shape: &[u8]) -> String {
    let mut words = String::new();
    loop {
        let (letter, number, rest) = parts(shape);
        let number = text(number);
        let sized = |noun: &str| match &*number {
            "" => format!("a {noun}"),
            "8" => format!("an 8-byte {noun}"),
            size => format!("a {size}-byte {noun}"),
        };
        words += &match letter {
            b'*' if rest == b"?" => return words + "a pointer",
            b'*' => "a pointer to ".into(),
            b'[' if number.is_empty() => "an array, each element ".into(),
            b'[' => format!("an array of {number}, each "),
            b'i' => sized("integer"),
            b'f' => sized("floating-point number"),
            b'c' => sized("complex number"),
            b'x' => sized("vector"),
            b's' => sized("structure or union"),
            b'v' => "void".into(),
            b'(' | b'F' => "a function".into(),
            _ => "unknown".into(),
        };
        if !matches!(letter, b'*' | b'[') {
            return words;
        }
        shape = rest;
    }
}
