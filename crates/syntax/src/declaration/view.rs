//! The type that a symbol has in each scope (C23 6.2.7).
//!
//! All declarations of a symbol must agree, so the symbol has the composite of their types. But an expression may
//! rely only on those that are in sight: after `{ extern int a[3]; }` the length is forgotten again. That seldom
//! makes a difference, and only then is a *view* recorded for each declaration.

use super::declarator::Declarator;
use crate::Parser;
use crate::scope::{Meaning, Space};
use crate::tree::{SymbolId, Type};
use base::name::Name;

impl Parser<'_> {
    /// For a declaration that has been merged into a symbol whose type was `before`, and is about to be bound.
    pub(super) fn record_view(&mut self, id: SymbolId, name: Name, before: Type, declarator: &Declarator) {
        let is_ours = |meaning| meaning == Meaning::Symbol(id);
        let visible = self.scopes.bindings(Space::Ordinary, name).next().filter(|binding| is_ours(binding.meaning));
        let is_plain = self.scopes.is_file() && visible.is_some() || self.types().say_the_same(before, declarator.ty);
        if is_plain && !self.unit.symbols[id].history.has_views {
            return;
        }
        let had_views = std::mem::replace(&mut self.unit.symbols[id].history.has_views, true);
        if !had_views {
            let earlier = self.scopes.bindings(Space::Ordinary, name).filter(|binding| is_ours(binding.meaning));
            self.file.views.extend(earlier.map(|binding| ((id, binding.position), before)));
        }
        let view = match visible {
            Some(_) => self.unit.types.composite(self.view(id, name), declarator.ty),
            None => declarator.ty,
        };
        let here = self.scopes.find_here(Space::Ordinary, name).filter(|binding| is_ours(binding.meaning));
        self.file.views.insert((id, here.map_or(declarator.position, |binding| binding.position)), view);
    }

    /// The type of the symbol that `name` means here.
    #[cold]
    pub(crate) fn view(&self, id: SymbolId, name: Name) -> Type {
        let binding = self.scopes.bindings(Space::Ordinary, name).next();
        binding
            .and_then(|binding| self.file.views.get(&(id, binding.position)).copied())
            .unwrap_or(self.unit.symbols[id].ty)
    }
}
