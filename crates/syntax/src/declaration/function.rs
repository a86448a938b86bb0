//! Declarations and definitions of functions (C23 6.9.2), and the rules of `inline`.

use super::declarator::{Declarator, Derivation};
use super::parameter::{NOT_PROTOTYPE, Parameters};
use super::specifier::Specifiers;
use super::symbol::REDEFINED;
use super::symbol_attribute::apply_optimization;
use crate::Parser;
use crate::keyword::Storage;
use crate::report::messages;
use crate::scope::{Meaning, ScopeKind, Space};
use crate::tokens::Parsed;
use crate::tree::{
    Contents, Definition, Function, Linkage, Local, LocalId, Parameter, Signature, Spelling, Symbol, SymbolId, Type,
};
use base::language::Standard;
use base::name::Name;
use base::source::Position;
use preprocess::Kind;

messages! {
    pub(super) BAD_STORAGE = error("invalid storage class for function '{}'");
    INCOMPLETE_RESULT = error("the return type '{}' is incomplete");
    INCOMPLETE_PARAMETER = error("parameter '{}' has incomplete type '{}'");
    COUNT_MISMATCH = error("the number of parameters of '{}' does not match its prototype");
    PARAMETER_MISMATCH = error("parameter '{}' has type '{}', but the prototype says '{}'");
    OLD_STYLE = warning(OldStyleDefinition, "old-style function definition");
    NO_PROTOTYPE = warning(MissingPrototypes, "no previous prototype for '{}'");
    NO_DECLARATION = warning(MissingDeclarations, "no previous declaration for '{}'");
    NESTED_EXTERN = warning(NestedExterns, "nested extern declaration of '{}'");
}

impl Parser<'_> {
    /// Whether a body, or the parameter declarations of an old-style definition, come next.
    #[inline]
    pub(super) fn at_function_body(&mut self, declarator: &Declarator) -> bool {
        let Some(Derivation::Function(signature)) = declarator.outermost else { return false };
        self.at(Kind::LeftBrace)
            || !signature.has_prototype && !self.file.parameters.identifiers.is_empty() && self.at_declaration()
    }

    /// For a declaration with linkage in a block. Only the block's first of each name is reported.
    pub(crate) fn check_nested_extern(&mut self, name: Name, position: Position) {
        if self.scopes.find_here(Space::Ordinary, name).is_none() {
            self.report(position, NESTED_EXTERN, &[&name]);
        }
    }

    pub(super) fn declare_function(
        &mut self,
        name: Name,
        specifiers: &Specifiers,
        declarator: &Declarator,
        defines: bool,
    ) -> SymbolId {
        self.forbid_object_specifiers("function", specifiers, declarator);
        match specifiers.storage {
            None | Some(Storage::Extern) if self.scopes.is_file() => {}
            None | Some(Storage::Extern) => self.check_nested_extern(name, declarator.position),
            Some(Storage::Static) if self.scopes.is_file() => {}
            _ => _ = self.report(declarator.position, BAD_STORAGE, &[&name]),
        }
        if let Some(word) = specifiers.function_word()
            && self.bytes(name) == b"main"
            && self.context().language.hosted
        {
            self.report(declarator.position, super::MISPLACED_FUNCTION_SPECIFIER, &[&"function", &name, &word]);
        }
        let id = self.declare_linked(name, specifiers, declarator);
        if self.scopes.is_file() {
            self.note_inline_specifiers(id, specifiers, defines);
        }
        id
    }

    pub(super) fn follows_gnu_inline(&self, id: SymbolId) -> bool {
        self.unit.symbols[id].history.has_gnu_inline || self.context().language.gnu89_inline
    }

    /// An inline definition may neither hold nor name anything static that can change (C23 6.7.5).
    pub(crate) fn note_static_in_function(&mut self, name: Name, position: Position) {
        let function =
            self.function.symbol.filter(|&id| self.unit.symbols[id].is_inline_only && !self.follows_gnu_inline(id));
        self.file.inline_faults.extend(function.map(|function| (function, name, position)));
    }

    /// In ISO C, a function is defined for other units unless all its declarations say `inline` and none
    /// says `extern`. GNU C has it the other way round: only `extern inline` defines nothing.
    #[inline]
    fn note_inline_specifiers(&mut self, id: SymbolId, specifiers: &Specifiers, defines: bool) {
        let (is_gnu, is_extern) = (self.follows_gnu_inline(id), specifiers.storage == Some(Storage::Extern));
        let symbol = &mut self.unit.symbols[id];
        let history = &mut symbol.history;
        if specifiers.is_inline && !defines && !symbol.is_inline && symbol.linkage == Linkage::External {
            self.file.promised_inline.push(id);
        }
        symbol.is_inline |= specifiers.is_inline;
        history.has_plain_declaration |= !specifiers.is_inline || is_extern;
        history.has_bare_inline |= specifiers.is_inline && !is_extern;
        let is_exported = if is_gnu { history.has_bare_inline } else { history.has_plain_declaration };
        if defines {
            symbol.is_inline_only = specifiers.is_inline && symbol.linkage == Linkage::External && !is_exported;
        } else if is_exported && std::mem::take(&mut symbol.is_inline_only) && history.is_deferred {
            self.file.wanted.push(id);
        }
    }

    /// function-definition: specifiers declarator parameter-declaration* compound-statement
    pub(super) fn function_definition(&mut self, specifiers: &Specifiers, declarator: &Declarator) -> Parsed<()> {
        let (Some(name), position) = (declarator.name, declarator.position) else { return Ok(()) };
        self.check_implicit_int(specifiers, declarator);
        self.check_definition(name, specifiers, declarator);
        let ty = self.defined_type(name, specifiers, declarator.ty);
        let id = self.declare_function(name, specifiers, &Declarator { ty, ..*declarator }, true);
        if matches!(self.unit.symbols[id].contents, Contents::Alias(_) | Contents::Indirect(_))
            && declarator.attributes.is_some()
        {
            self.report(position, REDEFINED, &[&name]);
        }
        let keeps_inline = self.context().language.keeps_inline_functions;
        let symbol = &mut self.unit.symbols[id];
        (symbol.position, symbol.history.is_deferred) = (position, false);
        symbol.attributes.used |=
            keeps_inline && symbol.is_inline && !symbol.is_inline_only && !symbol.attributes.always_inline;
        apply_optimization(symbol, self.pragmas.optimization);
        symbol.attributes.target = symbol.attributes.target.or(self.pragmas.target);
        let Some(written) = self.types().signature(declarator.ty) else { return Ok(()) };
        let mut parameters = std::mem::take(&mut self.file.parameters);
        let result = if self.may_defer(id, written, &parameters) {
            self.defer(id, position, &parameters)
        } else {
            self.function_body(id, position, written.has_prototype, &mut parameters)
        };
        self.file.parameters = parameters;
        result
    }

    /// GNU C lets a definition in the old style lean on an earlier declaration: for a `void` result that it
    /// leaves out, and for a prototype, against which its parameters are checked one by one.
    fn defined_type(&mut self, name: Name, specifiers: &Specifiers, ty: Type) -> Type {
        let earlier =
            self.linked_symbol(name).map(|id| &self.unit.symbols[id]).filter(|symbol| !symbol.history.is_assumed);
        let (Some(before), Some(mut signature)) =
            (earlier.and_then(|symbol| self.types().signature(symbol.ty)), self.types().signature(ty))
        else {
            return ty;
        };
        let omits_void =
            specifiers.is_implicit_int && signature.result == Type::INT && self.types().is_void(before.result);
        if signature.has_prototype && !omits_void {
            return ty;
        }
        if omits_void {
            signature.result = before.result;
        }
        self.unit.types.function(Signature {
            result: signature.result,
            ..if signature.has_prototype { signature } else { before }
        })
    }

    /// Checks a definition against what was known before it.
    fn check_definition(&mut self, name: Name, specifiers: &Specifiers, declarator: &Declarator) {
        let position = declarator.position;
        let earlier = self.linked_symbol(name).filter(|&id| !self.unit.symbols[id].history.is_assumed);
        if let Some(id) = earlier.filter(|&id| self.unit.symbols[id].is_defined()) {
            let is_extern_inline = specifiers.is_inline && specifiers.storage == Some(Storage::Extern);
            let symbol = &self.unit.symbols[id];
            if self.types().is_function(symbol.ty)
                && !(symbol.is_inline_only && self.follows_gnu_inline(id) && !is_extern_inline)
            {
                self.report_clash(position, REDEFINED, name, symbol.position);
            }
        }
        let has_prototype = |ty| self.types().signature(ty).is_some_and(|signature| signature.has_prototype);
        let is_private =
            specifiers.storage == Some(Storage::Static) || specifiers.is_inline || self.bytes(name) == b"main";
        let lacks_prototype = earlier.is_none_or(|id| {
            self.unit.symbols[id].linkage == Linkage::External && !has_prototype(self.unit.symbols[id].ty)
        });
        let is_old_style = !has_prototype(declarator.ty);
        if is_old_style && earlier.is_none_or(|id| !has_prototype(self.unit.symbols[id].ty)) {
            self.report(position, NOT_PROTOTYPE, &[]);
        }
        if is_old_style && self.standard >= Standard::C23 {
            self.extension(position, "old-style function definitions");
        } else if is_old_style {
            self.report(position, OLD_STYLE, &[]);
        }
        if !is_private && lacks_prototype && !self.report(position, NO_PROTOTYPE, &[&name]) && earlier.is_none() {
            self.report(position, NO_DECLARATION, &[&name]);
        }
        self.forbid_unspecified_length(self.file.parameters.unspecified_length);
    }

    pub(super) fn function_body(
        &mut self,
        id: SymbolId,
        position: Position,
        has_prototype: bool,
        parameters: &mut Parameters,
    ) -> Parsed<()> {
        let outer = self.scopes.enter(ScopeKind::Block);
        let function = self.function_in_scope(id, position, has_prototype, parameters);
        self.scopes.leave(outer);
        self.leave_function();
        self.unit.symbols[id].history.is_tentative = function.is_err();
        let function = self.unit.functions.push(function?);
        let symbol = &mut self.unit.symbols[id];
        symbol.contents = Contents::Function(function);
        if symbol.is_inline {
            self.file.kept = self.unit.bodies.mark();
        }
        if symbol.nesting.is_none() {
            self.ready.push_back(Definition::Function(function));
        }
        Ok(())
    }

    fn function_in_scope(
        &mut self,
        id: SymbolId,
        position: Position,
        has_prototype: bool,
        parameters: &mut Parameters,
    ) -> Parsed<Function> {
        let first_label = self.unit.bodies.labels.next_id();
        self.enter_function(id);
        self.rebind_parameters(parameters);
        if !has_prototype {
            self.old_style_parameters(parameters)?;
        }
        let passed = self.passed_parameters(id, has_prototype, parameters);
        if !has_prototype {
            let types = passed
                .iter()
                .map(|parameter| parameter.passed_as.atomic_like(self.unit.bodies.locals[parameter.local].ty));
            self.file.old_style.insert(id, types.collect());
        }
        self.function.last_parameter = parameters.locals.last().copied();
        if !self.types().is_complete(self.function.result) && !self.types().is_void(self.function.result) {
            self.function.result = self.fail_type(position, INCOMPLETE_RESULT, &[&{ self.function.result }]);
        } else if !self.function.result.qualifiers().is_empty() && self.types().is_void(self.function.result) {
            self.extension(position, "defining a function whose result is a qualified 'void'");
        }
        let (statements, preludes) = (self.stacks.statements.len(), self.stacks.preludes.len());
        self.stacks.preludes.append(&mut parameters.preludes);
        self.run_preludes(preludes);
        let start = self.position();
        let end = self.block_items()?;
        let body = self.block_from(statements, start, Spelling::Plain);
        self.check_jumps();
        self.check_fallthroughs(body);
        let locals = base::Id::new(self.file.first_local)..self.unit.bodies.locals.next_id();
        let labels = first_label..self.unit.bodies.labels.next_id();
        Ok(Function {
            symbol: id,
            position,
            end,
            parameters: passed,
            body,
            locals,
            labels,
            has_nested: self.function.has_nested,
        })
    }

    fn rebind_parameters(&mut self, parameters: &Parameters) {
        for binding in parameters.bindings.iter().filter(|binding| !matches!(binding.meaning, Meaning::Local(_))) {
            self.scopes.bind(binding.name, binding.meaning, binding.position);
        }
        for &local in &parameters.locals {
            match self.unit.bodies.locals[local] {
                Local { name: Some(name), position, .. } if self.scopes.find_here(Space::Ordinary, name).is_none() => {
                    self.declare(name, Meaning::Local(local), position);
                }
                Local { name: Some(_), .. } => {}
                Local { position, .. } => self.since(Standard::C23, position, "unnamed parameters in a definition"),
            }
        }
    }

    /// Callers pass the parameters of an old-style definition promoted, unless they have seen a prototype.
    fn passed_parameters(&mut self, id: SymbolId, has_prototype: bool, parameters: &Parameters) -> Vec<Parameter> {
        let Symbol { ty, name, position, .. } = self.unit.symbols[id];
        let prototype = self.types().signature(ty).filter(|signature| signature.has_prototype && !has_prototype);
        if prototype.is_some_and(|prototype| prototype.parameters.len() != parameters.locals.len()) {
            self.report(position, COUNT_MISMATCH, &[&name]);
        } else if prototype.is_some_and(|prototype| prototype.is_variadic) {
            self.extension(position, "an old-style definition of a variadic function");
        }
        let pass = |(index, &local): (usize, &LocalId)| {
            let Local { name, position, ty, .. } = self.unit.bodies.locals[local];
            if !self.types().is_complete(ty) {
                self.unit.bodies.locals[local].ty = self.fail_type(position, INCOMPLETE_PARAMETER, &[&name, &ty]);
            }
            let promised =
                prototype.and_then(|prototype| self.types().type_lists[prototype.parameters].get(index).copied());
            Parameter {
                local,
                passed_as: if has_prototype { ty.unqualified() } else { self.old_style_type(local, promised) },
            }
        };
        parameters.locals.iter().enumerate().map(pass).collect()
    }

    fn old_style_type(&mut self, local: LocalId, promised: Option<Type>) -> Type {
        let Local { name, position, ty, .. } = self.unit.bodies.locals[local];
        let promoted = self.types().promoted_argument(ty);
        let Some(promised) =
            promised.filter(|&promised| !self.types().are_compatible_pointees(promised, promoted.atomic_like(ty)))
        else {
            return promoted;
        };
        if self.types().are_compatible_pointees(promised, ty) {
            self.extension(position, "an old-style parameter whose promoted type differs from the prototype's");
        } else {
            self.report(position, PARAMETER_MISMATCH, &[&name, &ty, &promised]);
        }
        promised
    }
}
