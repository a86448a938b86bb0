//! An inlined body brings its scopes and variables with it, inside the scope of the call. Its lines also keep
//! the caller's bindings, for when the debugger goes up a frame.

use super::Reviser;
use base::{Id, IdVec};
use ir::debug::{Binding, Body, Home, Local, LocalId, MAX_BINDINGS, Scope, ScopeId, Source};
use ir::{Function, Line, LineId, Slot, Value};

/// What a callee's values, slots and lines have become in its caller. The lines are plain copies so far.
pub struct Renaming<'a> {
    pub values: &'a IdVec<Value, Option<Value>>,
    pub slots: &'a IdVec<Slot, Option<Slot>>,
    pub lines: &'a IdVec<LineId, Option<LineId>>,
}

pub fn adopt_lines(caller: &mut Function, callee: &Function, call: Option<LineId>, renaming: &Renaming) {
    let (Some(mut body), Some(inner)) = (caller.debug.take(), &callee.debug) else { return };
    let call = caller.lines[call.unwrap_or(LineId::new(0))];
    let copies = renaming.lines.iter().flatten().copied();
    if inner.subprogram.is_artificial {
        copies.for_each(|copy| caller.lines[copy] = call);
    } else {
        let scopes = adopt_scopes(&mut body, inner, copies.clone().map(|copy| caller.lines[copy].scope), call);
        let locals = renaming.adopt_locals(&mut body, inner, callee, &scopes);
        let mut reviser = Reviser::new(caller, &mut body, None);
        for copy in copies {
            let line = reviser.function.lines[copy];
            let own = inner.bindings[line.bindings].iter().filter_map(|&binding| {
                let binding = inner.trace(callee, binding, |value| matches!(renaming.values.get(value), Some(Some(_))));
                let source = renaming.source(binding.source).unwrap_or(Source::Unknown);
                Some(Binding { local: locals[binding.local]?, source, ..binding })
            });
            reviser.bindings.clear();
            reviser.bindings.extend(own.chain(reviser.body.bindings[call.bindings].iter().copied()).take(MAX_BINDINGS));
            let scope = scopes[line.scope].expect("the scopes of all the lines were adopted");
            reviser.function.lines[copy] = Line { scope, bindings: reviser.list(), ..line };
        }
    }
    caller.debug = Some(body);
}

/// Only the scopes that still have code are taken, or deep inlining would pile up what had been optimized away.
fn adopt_scopes(
    body: &mut Body,
    inner: &Body,
    used: impl Iterator<Item = ScopeId>,
    call: Line,
) -> IdVec<ScopeId, Option<ScopeId>> {
    let mut is_used: IdVec<ScopeId, bool> = inner.scopes.iter().map(|_| false).collect();
    for scope in used {
        inner.enclosing(scope).all(|around| !std::mem::replace(&mut is_used[around], true));
    }
    let mut scopes: IdVec<ScopeId, Option<ScopeId>> = IdVec::default();
    for (id, scope) in inner.scopes.enumerate() {
        let adopt = || match scope.parent {
            Some(parent) => Scope { parent: scopes[parent], ..scope.clone() },
            None => Scope { parent: Some(call.scope), inlined: Some((inner.subprogram.clone(), call.origin())) },
        };
        let adopted = is_used[id].then(adopt);
        scopes.push(adopted.map(|scope| body.scopes.push(scope)));
    }
    scopes
}

impl Renaming<'_> {
    fn adopt_locals(
        &self,
        body: &mut Body,
        inner: &Body,
        callee: &Function,
        scopes: &IdVec<ScopeId, Option<ScopeId>>,
    ) -> IdVec<LocalId, Option<LocalId>> {
        let adopt = |(id, local): (LocalId, &Local)| {
            let (scope, home) = (scopes[local.scope]?, inner.current_home(callee, id).and_then(|home| self.home(home)));
            Some(body.locals.push(Local { scope, home, ..local.clone() }))
        };
        inner.locals.enumerate().map(adopt).collect()
    }

    fn home(&self, home: Home) -> Option<Home> {
        Some(match home {
            Home::Slot(slot) => Home::Slot((*self.slots.get(slot)?)?),
            Home::At(address) => Home::At((*self.values.get(address)?)?),
            Home::Static(_) | Home::ThreadLocal(_) => home,
        })
    }

    fn source(&self, source: Source) -> Option<Source> {
        Some(match source {
            Source::Value(value) => Source::Value((*self.values.get(value)?)?),
            Source::SlotAddress(slot) => Source::SlotAddress((*self.slots.get(slot)?)?),
            Source::Contents(_) => return None,
            Source::Unknown | Source::Constant(_) | Source::SymbolAddress(..) => source,
        })
    }
}
