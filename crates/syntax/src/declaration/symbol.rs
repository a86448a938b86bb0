//! Functions and static variables: linkage (C23 6.2.2), and merging each declaration with the ones
//! before it.

use super::declarator::Declarator;
use super::specifier::Specifiers;
use crate::Parser;
use crate::keyword::Storage;
use crate::report::messages;
use crate::scope::{DIFFERENT_KIND, Meaning, Space};
use crate::tree::{Linkage, Symbol, SymbolId, Type};
use base::diagnostic::Warning;
use base::name::Name;
use base::source::Position;

messages! {
    pub(super) REDEFINED = error("redefinition of '{}'");
    CONFLICTING_TYPES = error("conflicting types for '{}': '{}' here, '{}' before");
    STATIC_AFTER_EXTERNAL = error("static declaration of '{}' follows a non-static declaration");
    EXTERNAL_AFTER_STATIC = error("non-static declaration of '{}' follows a static declaration");
    VOLATILE_RESULT = violation(Unnamed, "the result of '{}' is 'volatile' in only some of its declarations");
    THREAD_MISMATCH = error("'{}' is thread-local in only some of its declarations");
    VARIABLY_MODIFIED = error("'{}' has linkage, so it cannot have a variably modified type");
}

impl Parser<'_> {
    /// The symbol with linkage that is called `name`, whether or not a declaration of it is in sight.
    #[inline]
    pub(crate) fn linked_symbol(&self, name: Name) -> Option<SymbolId> {
        let in_scope = self.scopes.meanings(Space::Ordinary, name).find_map(|meaning| match meaning {
            Meaning::Symbol(symbol) if self.unit.symbols[symbol].linkage != Linkage::None => Some(symbol),
            _ => None,
        });
        in_scope.or_else(|| if self.file.unscoped.is_empty() { None } else { self.file.unscoped.get(&name).copied() })
    }

    /// An external function that the program uses without declaring it.
    pub(crate) fn assume_function(&mut self, name: Name, position: Position, ty: Type) -> SymbolId {
        let mut symbol = Symbol::new(Some(name), position, ty, Linkage::External);
        symbol.history.is_assumed = true;
        let symbol = self.unit.symbols.push(symbol);
        self.file.unscoped.insert(name, symbol);
        self.apply_pragmas(name, symbol);
        symbol
    }

    /// Declares a function, or a variable that is `extern` or at file scope.
    pub(super) fn declare_linked(&mut self, name: Name, specifiers: &Specifiers, declarator: &Declarator) -> SymbolId {
        let position = declarator.position;
        if self.types().is_variably_modified(declarator.ty) {
            self.report(position, VARIABLY_MODIFIED, &[&name]);
        } else if self.is_derived_from_folded(declarator.ty) {
            self.report_folded_length(position);
        }
        let earlier = self.linked_symbol(name).filter(|&earlier| self.merge(earlier, name, specifiers, declarator));
        let symbol = earlier.unwrap_or_else(|| {
            let linkage =
                if specifiers.storage == Some(Storage::Static) { Linkage::Internal } else { Linkage::External };
            self.add_symbol(specifiers, declarator, linkage)
        });
        match self.scopes.find_here(Space::Ordinary, name).map(|binding| binding.meaning) {
            Some(Meaning::Symbol(here)) if here == symbol => {}
            Some(Meaning::Symbol(here)) if self.unit.symbols[here].linkage != Linkage::None => {
                self.scopes.bind(name, Meaning::Symbol(symbol), position);
            }
            Some(_) => self.declare(name, Meaning::Symbol(symbol), position),
            None => self.scopes.bind(name, Meaning::Symbol(symbol), position),
        }
        if !self.scopes.is_file() {
            self.file.unscoped.insert(name, symbol);
        }
        self.describe_symbol(symbol, name, specifiers, declarator);
        self.apply_pragmas(name, symbol);
        symbol
    }

    #[inline]
    pub(super) fn add_symbol(
        &mut self,
        specifiers: &Specifiers,
        declarator: &Declarator,
        linkage: Linkage,
    ) -> SymbolId {
        let mut symbol = Symbol::new(declarator.name, declarator.position, declarator.ty, linkage);
        symbol.is_thread_local = specifiers.is_thread_local;
        self.unit.symbols.push(symbol)
    }

    /// Adds a declaration to an earlier symbol. Returns false if they cannot be the same thing.
    fn merge(&mut self, id: SymbolId, name: Name, specifiers: &Specifiers, declarator: &Declarator) -> bool {
        let (types, symbol) = (&self.unit.types, &self.unit.symbols[id]);
        let (ty, position, before, earlier) = (declarator.ty, declarator.position, symbol.ty, symbol.position);
        if symbol.history.is_assumed && earlier == Position::NOWHERE {
            return self.replace_library_declaration(id, specifiers, declarator);
        }
        if types.is_function(ty) != types.is_function(before) && !ty.is_error() && !before.is_error() {
            self.report_clash(position, DIFFERENT_KIND, name, earlier);
            return false;
        }
        if !types.are_compatible(ty, before) || self.contradicts_old_style(id, ty) {
            return self.merge_conflicting(id, name, specifiers, declarator);
        }
        if symbol.is_thread_local != specifiers.is_thread_local {
            self.report_clash(position, THREAD_MISMATCH, name, earlier);
        }
        if !self.types().agree_on_volatile_result(ty, before) {
            self.report_clash(position, VOLATILE_RESULT, name, earlier);
        }
        self.merge_linkage(id, name, specifiers, declarator);
        let (ty, symbol) = (self.unit.types.composite(before, ty), &mut self.unit.symbols[id]);
        symbol.ty = ty;
        if !std::mem::take(&mut symbol.history.is_assumed) {
            self.record_view(id, name, before, declarator);
        }
        true
    }

    fn contradicts_old_style(&self, id: SymbolId, ty: Type) -> bool {
        let types = self.types();
        let prototype = types.signature(ty).filter(|signature| signature.has_prototype);
        prototype.zip(self.file.old_style.get(&id)).is_some_and(|(prototype, defined)| {
            let declared = &types.type_lists[prototype.parameters];
            declared.len() != defined.len()
                || !declared.iter().zip(defined).all(|(&ours, &theirs)| types.are_compatible_pointees(ours, theirs))
        })
    }

    /// A builtin has used the library's function of this name. The program may mean another by it.
    fn replace_library_declaration(&mut self, id: SymbolId, specifiers: &Specifiers, declarator: &Declarator) -> bool {
        let is_same = self.types().is_function(declarator.ty);
        if is_same {
            let symbol = &mut self.unit.symbols[id];
            (symbol.ty, symbol.position, symbol.history.is_assumed) = (declarator.ty, declarator.position, false);
            if specifiers.storage == Some(Storage::Static) {
                (symbol.linkage, symbol.is_library, symbol.history.is_builtin) = (Linkage::Internal, false, false);
            }
        }
        is_same
    }

    /// gcc forgives a `void` function that was called before it was declared.
    #[cold]
    fn merge_conflicting(
        &mut self,
        id: SymbolId,
        name: Name,
        specifiers: &Specifiers,
        declarator: &Declarator,
    ) -> bool {
        let Symbol { ty: before, position: earlier, history, .. } = self.unit.symbols[id];
        let is_void =
            self.types().signature(declarator.ty).is_some_and(|signature| self.types().is_void(signature.result));
        let is_forgiven = history.is_assumed && is_void;
        let mut message = CONFLICTING_TYPES;
        if is_forgiven {
            message.kind = base::diagnostic::Kind::Violation(Warning::Unnamed);
        }
        if self.report(declarator.position, message, &[&name, &declarator.ty, &before]) {
            self.note_earlier(name, earlier);
        }
        if is_forgiven {
            self.merge_linkage(id, name, specifiers, declarator);
            let symbol = &mut self.unit.symbols[id];
            (symbol.ty, symbol.history.is_assumed) = (declarator.ty, false);
        }
        is_forgiven
    }

    fn merge_linkage(&mut self, id: SymbolId, name: Name, specifiers: &Specifiers, declarator: &Declarator) {
        let is_gnu = self.follows_gnu_inline(id);

        let is_hidden = self.scopes.find(Space::Ordinary, name) != Some(Meaning::Symbol(id));
        let is_function = self.types().is_function(declarator.ty);
        let symbol = &mut self.unit.symbols[id];
        let message = match (symbol.linkage, specifiers.storage) {
            // GNU's `extern inline` defines nothing, and may be followed by any real definition.
            (Linkage::External, Some(Storage::Static))
                if is_gnu && symbol.is_inline && !symbol.history.has_bare_inline =>
            {
                symbol.linkage = Linkage::Internal;
                return;
            }
            (Linkage::External, Some(Storage::Static)) => STATIC_AFTER_EXTERNAL,
            (Linkage::Internal, None) if !is_function => EXTERNAL_AFTER_STATIC,
            (Linkage::Internal, Some(Storage::Extern)) if is_hidden && !is_function => EXTERNAL_AFTER_STATIC,
            _ => return,
        };
        let earlier = symbol.position;
        self.report_clash(declarator.position, message, name, earlier);
    }
}
