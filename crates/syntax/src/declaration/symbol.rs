//! Functions and static variables: linkage (C23 6.2.2), and merging each declaration with the ones
//! before it.

use super::attribute::IGNORED;
use super::declarator::Declarator;
use super::specifier::Specifiers;
use super::{Attribute, Optimization};
use crate::Parser;
use crate::keyword::Storage;
use crate::report::messages;
use crate::scope::{DIFFERENT_KIND, Meaning, Space};
use crate::tree::{Advice, Contents, Definition, Linkage, Symbol, SymbolId, Type};
use base::diagnostic::Warning;
use base::name::Name;
use base::source::Position;

messages! {
    pub(super) REDEFINED = error("redefinition of '{}'");
    CONFLICTING_TYPES = error("conflicting types for '{}': '{}' here, '{}' before");
    STATIC_AFTER_EXTERNAL = error("static declaration of '{}' follows a non-static declaration");
    EXTERNAL_AFTER_STATIC = error("non-static declaration of '{}' follows a static declaration");
    THREAD_MISMATCH = error("'{}' is thread-local in only some of its declarations");
    SECTION_CONFLICT = error("the section of '{}' conflicts with an earlier declaration");
    RENAMED = warning(Pragmas, "the 'asm' name of '{}' conflicts with an earlier one, and is ignored");
    VARIABLY_MODIFIED = error("'{}' has linkage, so it cannot have a variably modified type");
    WEAK_NOT_PUBLIC = error("weak declaration of '{}' must be public");
    WEAK_REFERENCE_NOT_STATIC = error("'weakref' symbol '{}' must have static linkage");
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
        self.merge_linkage(id, name, specifiers, declarator);
        let ty = self.unit.types.composite(before, ty);
        let symbol = &mut self.unit.symbols[id];
        (symbol.ty, symbol.history.is_assumed) = (ty, false);
        true
    }

    fn contradicts_old_style(&self, id: SymbolId, ty: Type) -> bool {
        let types = self.types();
        let prototype = types.signature(ty).filter(|signature| signature.has_prototype);
        prototype.zip(self.file.old_style.get(&id)).is_some_and(|(prototype, defined)| {
            let declared = &types.type_lists[prototype.parameters];
            declared.len() != defined.len()
                || !declared.iter().zip(defined).all(|(&ours, &theirs)| types.are_compatible_unqualified(ours, theirs))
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
        let inherits = specifiers.storage == Some(Storage::Extern) || self.types().is_function(declarator.ty);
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
            (Linkage::Internal, None) if !inherits => EXTERNAL_AFTER_STATIC,
            _ => return,
        };
        let earlier = symbol.position;
        self.report_clash(declarator.position, message, name, earlier);
    }

    /// Gives a symbol the alignment, assembly name and attributes of one of its declarations.
    #[inline]
    pub(super) fn describe_symbol(
        &mut self,
        id: SymbolId,
        name: Name,
        specifiers: &Specifiers,
        declarator: &Declarator,
    ) {
        let requested = self.requested_alignment(declarator.ty, specifiers, declarator.attributes, declarator.position);
        let assembly_name = declarator.assembly_name.map(|string| self.name_in(string));
        let symbol = &mut self.unit.symbols[id];
        symbol.align = symbol.align.max(self.unit.types.align(symbol.ty)).max(requested.unwrap_or(1));
        symbol.attributes.no_return |= specifiers.is_no_return;
        symbol.assembly_name = symbol.assembly_name.or(assembly_name);
        if assembly_name.is_some() && symbol.assembly_name != assembly_name {
            self.report(declarator.position, RENAMED, &[&name]);
        }
        let mut list = declarator.attributes;
        while let Some((attribute, position, rest)) = self.split_attributes(list) {
            self.apply_attribute(id, name, attribute, position);
            list = rest;
        }
        if declarator.attributes.is_some() {
            self.define_by_attributes(id, name, declarator);
        }
        let symbol = &mut self.unit.symbols[id];
        if symbol.linkage == Linkage::External && symbol.attributes.visibility.is_none() {
            symbol.attributes.visibility = self.pragmas.visibilities.last().copied();
        }
    }

    fn apply_attribute(&mut self, id: SymbolId, name: Name, attribute: Attribute, position: Position) {
        let symbol = &mut self.unit.symbols[id];
        let (attributes, advice, earlier) = (&mut symbol.attributes, &mut symbol.advice, symbol.position);
        let is_function = self.unit.types.is_function(symbol.ty);
        match attribute {
            Attribute::Section(section) if *attributes.section.get_or_insert(section) != section => {
                self.report_clash(position, SECTION_CONFLICT, name, earlier);
            }
            Attribute::Visibility(visibility) if symbol.linkage == Linkage::External => {
                attributes.visibility = Some(visibility)
            }
            Attribute::TlsModel(model) if symbol.is_thread_local => attributes.tls_model = Some(model),
            Attribute::Common(is_common) => attributes.common = Some(is_common),
            Attribute::Weak => attributes.weak = true,
            Attribute::Used => attributes.used = true,
            Attribute::Retain => attributes.retain = true,
            Attribute::Unused => advice.may_be_unused = true,
            Attribute::Deprecated(deprecation) => advice.deprecation = Some(deprecation),
            Attribute::Copy(source) => self.copy_attributes(source, id),
            Attribute::Version(version) => self.file.versions.push((id, version, position)),
            Attribute::Cleanup(_) => _ = self.report(position, IGNORED, &[&"cleanup"]),
            _ if is_function => apply_function_attribute(symbol, attribute),
            _ => {}
        }
    }

    /// All but those that concern linkage, inlining or deprecation.
    fn copy_attributes(&mut self, source: SymbolId, id: SymbolId) {
        let Symbol { attributes: from, advice, align, .. } = self.unit.symbols[source];
        let symbol = &mut self.unit.symbols[id];
        let to = &mut symbol.attributes;
        (to.section, to.tls_model) = (to.section.or(from.section), to.tls_model.or(from.tls_model));
        (to.constructor, to.destructor) = (to.constructor.or(from.constructor), to.destructor.or(from.destructor));
        (to.used, to.retain, to.cold) = (to.used || from.used, to.retain || from.retain, to.cold || from.cold);
        (to.no_return, to.returns_twice) = (to.no_return || from.no_return, to.returns_twice || from.returns_twice);
        symbol.advice = Advice { deprecation: symbol.advice.deprecation, ..advice };
        symbol.align = symbol.align.max(align);
    }

    /// `alias`, `weakref` and `ifunc` each make a declaration into a definition.
    fn define_by_attributes(&mut self, id: SymbolId, name: Name, declarator: &Declarator) {
        let (mut target, mut is_reference, mut is_indirect) =
            (None, self.unit.symbols[id].history.is_weak_reference, false);
        for (attribute, _) in self.each_attribute(declarator.attributes) {
            match attribute {
                Attribute::Alias(name) => target = Some(name),
                Attribute::WeakReference(name) => (target, is_reference) = (target.or(name), true),
                Attribute::Indirect(name) => (target, is_indirect) = (Some(name), true),
                _ => {}
            }
        }
        self.unit.symbols[id].history.is_weak_reference = is_reference;
        let Symbol { linkage, position: earlier, attributes, .. } = self.unit.symbols[id];
        if is_reference && linkage == Linkage::External {
            self.report(declarator.position, WEAK_REFERENCE_NOT_STATIC, &[&name]);
        } else if attributes.weak && !is_reference && linkage != Linkage::External {
            self.report(declarator.position, WEAK_NOT_PUBLIC, &[&name]);
        }
        let Some(target) = target else { return };
        let symbol = &mut self.unit.symbols[id];
        let is_redefined =
            matches!(symbol.contents, Contents::Data(_) | Contents::Function(_)) && !symbol.is_inline_only;
        (symbol.position, symbol.is_inline_only, symbol.history.is_deferred) = (declarator.position, false, false);
        symbol.contents = match (is_reference, is_indirect) {
            (true, _) => Contents::WeakReference(target),
            (false, true) => Contents::Indirect(target),
            (false, false) => Contents::Alias(target),
        };
        self.file.aliases.push(id);
        if is_redefined {
            self.report_clash(declarator.position, REDEFINED, name, earlier);
        }
    }

    /// `symver("name@VERSION")` is the assembler's directive of that name.
    pub(super) fn emit_versions(&mut self) {
        for (id, version, position) in std::mem::take(&mut self.file.versions) {
            let symbol = &self.unit.symbols[id];
            let Some(name) = symbol.assembly_name.or(symbol.name) else { continue };
            let directive = [b".symver ", self.bytes(name), b", ", self.bytes(version), b"\0"].concat();
            let string = self.add_string(&directive);
            self.ready.push_back(Definition::Assembly(string, position));
        }
    }
}

fn apply_function_attribute(symbol: &mut Symbol, attribute: Attribute) {
    let (attributes, advice) = (&mut symbol.attributes, &mut symbol.advice);
    match attribute {
        Attribute::Constructor(priority) => attributes.constructor = Some(priority),
        Attribute::Destructor(priority) => attributes.destructor = Some(priority),
        Attribute::Optimize(optimization) => apply_optimization(symbol, optimization),
        Attribute::Target(options) => attributes.target = Some(options),
        Attribute::Naked => attributes.naked = true,
        Attribute::NoReturn => attributes.no_return = true,
        Attribute::ReturnsTwice => attributes.returns_twice = true,
        Attribute::AlwaysInline => (attributes.always_inline, symbol.is_inline) = (true, true),
        Attribute::NoInline => attributes.no_inline = true,
        Attribute::GnuInline => symbol.history.has_gnu_inline = true,
        Attribute::NoInstrumentFunction => attributes.no_instrument_function = true,
        Attribute::NoStackProtector => attributes.no_stack_protector = true,
        Attribute::Cold => attributes.cold = true,
        Attribute::Const => attributes.reads_nothing = true,
        Attribute::Pure => attributes.writes_nothing = true,
        Attribute::Format(format) => advice.format = Some(format),
        Attribute::Nonnull(mask) => advice.nonnull |= mask,
        Attribute::FormatArgument(mask) => advice.templates |= mask,
        Attribute::Sentinel(distance) => advice.sentinel = Some(distance),
        Attribute::ResultUse(result) => advice.result = result,
        _ => {}
    }
}

pub(super) fn apply_optimization(symbol: &mut Symbol, optimization: Optimization) {
    symbol.attributes.level = optimization.level.or(symbol.attributes.level);
    symbol.attributes.wrapping |= optimization.wrapping;
    symbol.attributes.no_strict_aliasing |= optimization.no_strict_aliasing;
}
