//! What attributes and `asm` names mean on a function or a static variable.

use super::attribute::{AttributeNode, IGNORED};
use super::declarator::Declarator;
use super::specifier::Specifiers;
use super::symbol::REDEFINED;
use super::{Attribute, Optimization};
use crate::Parser;
use crate::report::messages;
use crate::tree::{Contents, Definition, Linkage, Symbol, SymbolId};
use base::name::Name;

messages! {
    SECTION_CONFLICT = error("the section of '{}' conflicts with an earlier declaration");
    RENAMED = warning(Pragmas, "the 'asm' name of '{}' conflicts with an earlier one, and is ignored");
    WEAK_NOT_PUBLIC = error("weak declaration of '{}' must be public");
    WEAK_REFERENCE_NOT_STATIC = error("'weakref' symbol '{}' must have static linkage");
    WEAK_INDIRECT = error("the indirect function '{}' cannot be weak");
}

impl Parser<'_> {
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

        symbol.assembly_name = symbol.assembly_name.or(assembly_name);
        if assembly_name.is_some() && symbol.assembly_name != assembly_name {
            self.report(declarator.position, RENAMED, &[&name]);
        }
        if declarator.attributes.is_some() {
            self.apply_attributes(id, name, declarator);
        }
        let symbol = &mut self.unit.symbols[id];
        if symbol.linkage == Linkage::External && symbol.attributes.visibility.is_none() {
            symbol.attributes.visibility = self.pragmas.visibilities.last().copied();
        }
    }

    fn apply_attributes(&mut self, id: SymbolId, name: Name, declarator: &Declarator) {
        let (mut list, signature) = (declarator.attributes, self.types().signature(self.unit.symbols[id].ty));
        while let Some(node) = list.map(|id| self.file.attributes[id]) {
            if node.attribute != Attribute::Hint
                && signature.is_none_or(|signature| self.check_function_attribute(node, signature))
            {
                self.apply_attribute(id, name, node);
            }
            list = node.next;
        }
        self.unit.symbols[id].history.attributes = match self.unit.symbols[id].history.attributes {
            None => declarator.attributes,
            earlier => self.joined_attributes(earlier, declarator.attributes, |_| true),
        };
        self.define_by_attributes(id, name, declarator);
    }

    #[inline]
    fn apply_attribute(&mut self, id: SymbolId, name: Name, node: AttributeNode) {
        let AttributeNode { attribute, position, .. } = node;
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

            Attribute::Version(version) => self.file.versions.push((id, version, position)),
            Attribute::Cleanup(_) => _ = self.report(position, IGNORED, &[&"cleanup"]),

            _ if is_function => apply_function_attribute(symbol, attribute),
            Attribute::Constructor(_)
            | Attribute::Destructor(_)
            | Attribute::AlwaysInline
            | Attribute::NoInline
            | Attribute::Objection(_)
                if !symbol.ty.is_error() =>
            {
                _ = self.report(position, IGNORED, &[&node.name])
            }
            _ => {}
        }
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
        } else if attributes.weak && is_indirect {
            self.report(declarator.position, WEAK_INDIRECT, &[&name]);
        }
        let Some(target) = target else { return };
        let symbol = &mut self.unit.symbols[id];
        let is_redefined = match symbol.contents {
            Contents::Declared | Contents::Zero | Contents::WeakReference(_) => false,
            Contents::Alias(earlier) => earlier != target || is_indirect,
            Contents::Indirect(earlier) => earlier != target || !is_indirect,
            Contents::Data(_) | Contents::Spent | Contents::Function(_) => !symbol.is_inline_only,
        };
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
        Attribute::AlignsStack => attributes.aligns_stack = true,
        Attribute::NoStackProtector => attributes.no_stack_protector = true,
        Attribute::Cold => attributes.cold = true,
        Attribute::Const => attributes.reads_nothing = true,
        Attribute::Pure => attributes.writes_nothing = true,
        Attribute::Format(format) => advice.format = Some(format),
        Attribute::Nonnull(positions) => advice.nonnull |= positions.mask,
        Attribute::FormatArgument(positions) => advice.templates |= positions.mask,
        Attribute::Objection(objection) => advice.objection = Some(objection),
        Attribute::Sentinel(distance) => advice.sentinel = Some(distance),
        Attribute::ResultUse(result) => advice.result = result,
        _ => {}
    }
}

pub(super) fn apply_optimization(symbol: &mut Symbol, optimization: Optimization) {
    symbol.attributes.level = optimization.level.or(symbol.attributes.level);
    symbol.attributes.wrapping |= optimization.wrapping;
    symbol.attributes.no_strict_aliasing |= optimization.no_strict_aliasing;
    symbol.attributes.strict_floats |= optimization.strict_floats;
}
