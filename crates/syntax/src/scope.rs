//! Scopes: what each name means at the current token.
//!
//! Every name has a slot that leads to its innermost binding, so a look-up is two array reads. The
//! bindings form a stack, and each remembers the one that it hides; leaving a scope pops its bindings
//! and uncovers those.

use crate::Parser;
use crate::report::messages;
use crate::tree::{Deprecation, LabelId, LocalId, SymbolId, Type};
use base::diagnostic::Warning;
use base::name::Name;
use base::source::Position;
use base::{Id, IdVec, define_id};

messages! {
    pub(crate) DIFFERENT_KIND = error("'{}' redeclared as a different kind of symbol");
    REDECLARED = error("redeclaration of '{}'");
    SHADOWS = warning(Shadow, "declaration of '{}' shadows {}");
    SHADOWED = note("the shadowed declaration is here");
}

define_id! {
    struct BindingId;
    pub(crate) struct ConstantId;
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Meaning {
    Local(LocalId),
    Symbol(SymbolId),
    Typedef(Type),
    Constant(ConstantId),
    /// Its use has been reported, and need not be again.
    Undeclared,
    Tag(Type),
    /// A label declared with `__label__`. The others belong to the whole function.
    Label(LabelId),
}

/// C17 6.2.3. Members have a name space in each struct.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Space {
    Ordinary,
    Tag,
    Label,
}

impl Meaning {
    #[inline]
    fn space(self) -> Space {
        match self {
            Meaning::Tag(_) => Space::Tag,
            Meaning::Label(_) => Space::Label,
            _ => Space::Ordinary,
        }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Binding {
    pub name: Name,
    pub meaning: Meaning,
    pub position: Position,
    hidden: Option<BindingId>,
}

/// An enumerator, as an expression sees it.
#[derive(Clone, Copy)]
pub(crate) struct Constant {
    pub value: i128,
    pub ty: Type,
    pub deprecation: Option<Deprecation>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum ScopeKind {
    #[default]
    File,
    Prototype,
    Block,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Scope {
    kind: ScopeKind,
    first_binding: usize,
}

#[derive(Default)]
pub(crate) struct Scopes {
    innermost: [IdVec<Name, Option<BindingId>>; 3],
    bindings: IdVec<BindingId, Binding>,
    current: Scope,
    /// The bindings below this one are at file scope, if another scope is open.
    file_bindings: usize,
    pub constants: IdVec<ConstantId, Constant>,
}

impl Scopes {
    #[inline]
    pub(crate) fn kind(&self) -> ScopeKind {
        self.current.kind
    }

    #[inline]
    pub(crate) fn is_file(&self) -> bool {
        self.current.kind == ScopeKind::File
    }

    /// Returns the scope around the new one, to give to [`leave`](Self::leave).
    #[inline]
    pub(crate) fn enter(&mut self, kind: ScopeKind) -> Scope {
        if self.is_file() {
            self.file_bindings = self.bindings.len();
        }
        std::mem::replace(&mut self.current, Scope { kind, first_binding: self.bindings.len() })
    }

    #[inline]
    pub(crate) fn leave(&mut self, outer: Scope) {
        for binding in self.bindings.iter().skip(self.current.first_binding).rev() {
            self.innermost[binding.meaning.space() as usize][binding.name] = binding.hidden;
        }
        self.bindings.truncate(self.current.first_binding);
        self.current = outer;
    }

    #[inline(always)]
    pub(crate) fn bind(&mut self, name: Name, meaning: Meaning, position: Position) {
        let slot = self.innermost[meaning.space() as usize].entry(name);
        *slot = Some(self.bindings.push(Binding { name, meaning, position, hidden: *slot }));
    }

    #[inline]
    fn innermost(&self, space: Space, name: Name) -> Option<BindingId> {
        *self.innermost[space as usize].get(name)?
    }

    #[inline]
    pub(crate) fn find(&self, space: Space, name: Name) -> Option<Meaning> {
        self.innermost(space, name).map(|id| self.bindings[id].meaning)
    }

    /// The binding of `name` in the innermost scope itself.
    #[inline]
    pub(crate) fn find_here(&self, space: Space, name: Name) -> Option<Binding> {
        self.innermost(space, name).filter(|id| id.index() >= self.current.first_binding).map(|id| self.bindings[id])
    }

    /// The bindings of a name, from the visible one outward.
    #[inline]
    pub(crate) fn bindings(&self, space: Space, name: Name) -> impl Iterator<Item = Binding> {
        std::iter::successors(self.innermost(space, name), |&id| self.bindings[id].hidden).map(|id| self.bindings[id])
    }

    #[inline]
    pub(crate) fn meanings(&self, space: Space, name: Name) -> impl Iterator<Item = Meaning> {
        self.bindings(space, name).map(|binding| binding.meaning)
    }

    #[inline]
    pub(crate) fn typedef(&self, name: Name) -> Option<Type> {
        match self.find(Space::Ordinary, name) {
            Some(Meaning::Typedef(ty)) => Some(ty),
            _ => None,
        }
    }

    pub(crate) fn all(&self) -> &[Binding] {
        &self.bindings
    }

    pub(crate) fn here(&self) -> &[Binding] {
        &self.all()[self.current.first_binding..]
    }
}

impl Parser<'_> {
    /// Binds an ordinary name that may be declared only once in a scope.
    #[inline]
    pub(crate) fn declare(&mut self, name: Name, meaning: Meaning, position: Position) {
        if let Some(earlier) = self.scopes.innermost(Space::Ordinary, name) {
            self.check_hiding(name, meaning, position, earlier);
        }
        self.scopes.bind(name, meaning, position);
    }

    #[inline(never)]
    fn check_hiding(&mut self, name: Name, meaning: Meaning, position: Position, id: BindingId) {
        let earlier = self.scopes.bindings[id];
        if earlier.meaning == Meaning::Undeclared || earlier.position == Position::NOWHERE {
            return;
        }
        if id.index() >= self.scopes.current.first_binding {
            let is_same_kind = std::mem::discriminant(&meaning) == std::mem::discriminant(&earlier.meaning);
            self.report_clash(position, if is_same_kind { REDECLARED } else { DIFFERENT_KIND }, name, earlier.position);
        } else if self.warns(Warning::Shadow) && self.scopes.kind() == ScopeKind::Block {
            self.report_shadowing(meaning, position, id);
        }
    }

    /// gcc lets a variable take the name of a function, unless it could be called in its place.
    #[cold]
    fn report_shadowing(&mut self, meaning: Meaning, position: Position, id: BindingId) {
        let earlier = self.scopes.bindings[id];
        let types = self.types();
        let is_callable = matches!(meaning, Meaning::Local(local)
            if types.pointee(self.unit.bodies.locals[local].ty).is_some_and(|ty| types.is_function(ty)));
        let is_function =
            matches!(earlier.meaning, Meaning::Symbol(symbol) if types.is_function(self.unit.symbols[symbol].ty));
        if is_function && !is_callable || self.context().sources.is_system(earlier.position) {
            return;
        }
        let what =
            if id.index() < self.scopes.file_bindings { "a global declaration" } else { "a local or a parameter" };
        if self.report(position, SHADOWS, &[&earlier.name, &what]) {
            self.report(earlier.position, SHADOWED, &[]);
        }
    }
}
