//! Why a symbol is defined twice.

use crate::Link;
use crate::elf::{STT_FUNC, STT_OBJECT, STT_TLS};
use crate::input::object::{Home, ObjectId, SectionId};
use base::declarations::Role;

/// Each of `definitions` is a symbol of an object.
pub fn cure_for_duplicate(link: &Link, definitions: [(ObjectId, u32); 2]) -> Option<String> {
    let [first, second] = definitions.map(|(id, _)| &link.objects[id]);
    let symbol = first.symbol(definitions[0].1);
    let name = link.shown(first.symbol_name(&symbol));
    let (keep_one, is_variable) = match symbol.kind {
        STT_FUNC => ("make it `static inline', or move its body to one source file", false),
        STT_OBJECT | STT_TLS => ("declare it `extern' there, and define it in one source file", true),
        _ => return None,
    };
    match definitions.map(|definition| origin(link, definition)) {
        _ if first.file.bytes == second.file.bytes => {
            Some(format!("{} is in the link twice; name it once", first.name))
        }
        [Some(here), Some(there)] if here == there && here.contains(".c:") => {
            Some(format!("both come from {here}; compile that file once, and do not #include it"))
        }
        [Some(here), Some(there)] if here == there => Some(format!(
            "`{name}' is defined in a header, at {here}, so each file that includes it has one; {keep_one}"
        )),
        _ if name == "main" => Some("a program has one `main'; link each of these into a program of its own".into()),
        [Some(here), Some(there)] => {
            let share = if is_variable { ", or `extern' if they are meant to be one" } else { "" };
            Some(format!("`{name}' is defined at {here} and at {there}; make one of them `static'{share}"))
        }
        _ => is_variable.then(|| format!("if `{name}' is defined in a header, {keep_one}")),
    }
}

/// The file and line of a definition.
fn origin(link: &Link, (id, index): (ObjectId, u32)) -> Option<String> {
    let (object, symbol) = (&link.objects[id], link.objects[id].symbol(index));
    let Home::Section(section) = object.home_of(index, &symbol) else { return None };
    let recorded = object.declaration(object.symbol_name(&symbol), Role::Definition).map(|found| found.to_string());
    recorded.or_else(|| link.source_line(SectionId { object: id, index: section }, symbol.value))
}
