//! GNU's nested functions: defined in a block, with that block's variables and labels in sight.

use super::declarator::Declarator;
use super::specifier::Specifiers;
use super::symbol::REDEFINED;
use crate::Parser;
use crate::keyword::Storage;
use crate::report::{UNSUPPORTED, messages};
use crate::scope::{Meaning, Space};
use crate::tokens::Parsed;
use crate::tree::{ExpressionKind, Length, Linkage, Nesting, SymbolId, Type, TypeKind};
use base::name::Name;

messages! {
    CONFLICTING_TYPES = error("conflicting types for nested function '{}'");
}

/// Room for any target's trampoline.
const TRAMPOLINE_SIZE: u64 = 32;

impl Parser<'_> {
    /// A definition in a block, or the `auto` declaration that announces one.
    pub(super) fn declare_nested(&mut self, name: Name, specifiers: &Specifiers, declarator: &Declarator) -> SymbolId {
        let position = declarator.position;
        self.extension(position, "nested functions");
        if !matches!(specifiers.storage, None | Some(Storage::Auto)) {
            self.report(position, super::function::BAD_STORAGE, &[&name]);
        }
        let id = match self.scopes.find_here(Space::Ordinary, name).map(|binding| binding.meaning) {
            Some(Meaning::Symbol(id)) if self.unit.symbols[id].nesting.is_some() => id,
            _ => self.add_nested(name, specifiers, declarator),
        };
        let symbol = &self.unit.symbols[id];
        if self.types().are_compatible(symbol.ty, declarator.ty) {
            self.unit.symbols[id].ty = self.unit.types.composite(symbol.ty, declarator.ty);
        } else {
            self.report_clash(position, CONFLICTING_TYPES, name, symbol.position);
        }
        self.describe_symbol(id, name, specifiers, declarator);
        id
    }

    fn add_nested(&mut self, name: Name, specifiers: &Specifiers, declarator: &Declarator) -> SymbolId {
        let id = self.add_symbol(specifiers, declarator, Linkage::None);
        self.unit.symbols[id].nesting = self.function.symbol.map(|enclosing| Nesting { enclosing, trampoline: None });
        self.declare(name, Meaning::Symbol(id), declarator.position);
        self.file.awaited.push(id);
        id
    }

    /// The function's own locals and nodes are those from `first_local` and `first_node` on.
    pub(super) fn nested_definition(
        &mut self,
        name: Name,
        specifiers: &Specifiers,
        declarator: &Declarator,
        (first_local, first_node): (usize, usize),
    ) -> Parsed<()> {
        let id = self.declare_nested(name, specifiers, declarator);
        if self.unit.symbols[id].is_defined() {
            self.report_clash(declarator.position, REDEFINED, name, self.unit.symbols[id].position);
        }
        if self.types().signature(declarator.ty).is_some_and(|signature| signature.convention != Default::default()) {
            self.report(declarator.position, UNSUPPORTED, &[&"a calling convention on a nested function is"]);
        }
        let has_prototype = self.types().signature(declarator.ty).is_some_and(|signature| signature.has_prototype);
        let mut parameters = std::mem::take(&mut self.file.parameters);
        let mentions = self.unit.symbols[id].mentions;
        let outer_local = std::mem::replace(&mut self.file.first_local, first_local);
        let outer = std::mem::take(&mut self.function);
        let result =
            self.nested(|parser| parser.function_body(id, declarator.position, has_prototype, &mut parameters));
        self.file.first_local = outer_local;
        self.resume_function(outer);
        if self.unit.symbols[id].mentions > mentions && self.has_length_from(declarator.ty, first_local) {
            let what = "recursion in a nested function whose declarator gives its result a variable length is";
            self.report(declarator.position, UNSUPPORTED, &[&what]);
        }
        self.capture_locals(first_local, first_node);
        self.add_trampoline(id, declarator);
        result
    }

    /// Whether `ty` has a length in one of the locals from `first_local` on. The enclosing function sets such a local,
    /// but it lies among the nested function's own, which would see another copy.
    fn has_length_from(&self, ty: Type, first_local: usize) -> bool {
        let types = self.types();
        types.derivation(ty).any(|ty| matches!(types.kind(ty), TypeKind::Array { length: Length::Variable(local), .. } if base::Id::index(local) >= first_local))
    }

    /// Marks the outer locals that a nested function may use. Types name the lengths of their variable
    /// arrays without any node, so all hidden locals count.
    fn capture_locals(&mut self, first_local: usize, first_node: usize) {
        let bodies = &mut self.unit.bodies;
        for expression in bodies.expressions.iter().skip(first_node) {
            if let ExpressionKind::Local(local) = expression.kind
                && base::Id::index(local) < first_local
            {
                bodies.locals[local].is_captured = true;
            }
        }
        let outer = bodies.locals.iter_mut().take(first_local).skip(self.file.first_local);
        outer.for_each(|local| local.is_captured |= local.name.is_none());
    }

    fn add_trampoline(&mut self, id: SymbolId, declarator: &Declarator) {
        let room = self.unit.types.array_of(Type::CHAR, Length::Known(TRAMPOLINE_SIZE));
        let local = self.temporary(room, declarator.position);
        let data = &mut self.unit.bodies.locals[local];
        (data.is_captured, data.align) = (true, self.target.word_size.into());
        self.unit.symbols[id].nesting.iter_mut().for_each(|nesting| nesting.trampoline = Some(local));
    }
}
