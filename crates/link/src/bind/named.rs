//! The options and the warnings that name particular symbols.

use crate::input::object::Home;
use crate::report::text;
use crate::symbols::Definition;
use crate::{Bytes, Link};

pub fn check(link: &Link) {
    let is_missing =
        |name: &Bytes| link.symbols.find(name).is_none_or(|id| link.symbols[id].definition == Definition::Undefined);
    for name in link.options.required.iter().copied().filter(is_missing) {
        link.report.error(format_args!("required symbol `{}' not defined", text(name)));
    }
    let entries =
        link.script.versions.iter().flat_map(|version| &version.entries).filter(|_| link.options.no_undefined_version);
    let exact = entries.filter(|entry| entry.pattern.is_literal() && !entry.is_local && !entry.is_demangled);
    for name in exact.map(|entry| entry.pattern.text).filter(is_missing) {
        link.report.error(format_args!(
            "{}: undefined version: the version script names it, but nothing defines it",
            text(name)
        ));
    }
    for &(name, warning) in &link.notes.symbol_warnings {
        let user =
            link.symbols.find(name).and_then(|id| link.symbols[id].first_user).map(|user| link.objects[user].name);
        // The C library's warnings are not for its own members.
        if let Some(user) = user.filter(|user| !user.path.ends_with(b"/libc.a")) {
            link.report.warn(format_args!("{user}: {}", text(warning)));
        }
    }
    link.options.traced_symbols.iter().for_each(|name| trace(link, name));
}

fn trace(link: &Link, name: Bytes) {
    let Some(id) = link.symbols.find(name) else { return };
    for object in link.objects.iter() {
        for (index, _) in object.global_symbols().filter(|(_, symbol)| *symbol == id) {
            let is_reference = object.home_of(index, &object.symbol(index)) == Home::Undefined;
            let role = if is_reference { "reference to" } else { "definition of" };
            link.report.note(format_args!("{}: {role} {}", object.name, text(name)));
        }
    }
    if let Definition::Library(library, _) = link.symbols[id].definition {
        link.report.note(format_args!("{}: definition of {}", link.libraries[library].name, text(name)));
    }
}
