//! Declarations of variables: automatic ones, static ones, and those with linkage.

use super::Attribute;
use super::declarator::Declarator;
use super::specifier::Specifiers;
use super::symbol::REDEFINED;
use crate::Parser;
use crate::keyword::Storage;
use crate::report::messages;
use crate::scope::{Meaning, Space};
use crate::tokens::Parsed;
use crate::tree::{
    Contents, Definition, ExpressionId, Initializer, Linkage, Local, LocalId, Qualifiers, StatementKind, SymbolId, Type,
};
use base::List;
use base::name::Name;
use base::source::Position;
use preprocess::Kind;

messages! {
    pub(super) UNKNOWN_SIZE = error("the size of '{}' is not known, as its type '{}' is incomplete");
    AUTOMATIC_AT_FILE_SCOPE = error("file-scope declaration of '{}' specifies 'auto' or 'register'");
    AUTOMATIC_THREAD_LOCAL = error("thread-local variable '{}' must be 'static' or 'extern'");
    EXTERN_INITIALIZED = error("'{}' has both 'extern' and an initializer");
    EXTERN_DEFINED = warning(Unnamed, "'{}' is initialized and declared 'extern'");
    STATIC_VARIABLE_SIZE = error("the storage size of '{}' is not constant");
    ALIGNED_REGISTER = error("alignment specified for 'register' variable '{}'");
    IGNORED_ASM_NAME = warning(Unnamed, "ignoring the 'asm' name of '{}', which is neither 'static' nor 'register'");
    LOCAL_SECTION = error("a section cannot be specified for the automatic variable '{}'");
    NOT_INFERABLE = error("the type of '{}' can be inferred only for a plain name with an initializer");
    INFERRED_BIT_FIELD = error("the type of '{}' cannot be inferred from a bit-field");
    OWN_INITIALIZER = error("'{}' is used in the initializer that gives it its type");
}

/// A variable whose declarator has been read.
#[derive(Clone, Copy)]
struct Variable<'a> {
    name: Name,
    specifiers: &'a Specifiers,
    declarator: &'a Declarator,
    /// The initializer, if it had to be read to find the type.
    given: Option<ExpressionId>,
}

impl Parser<'_> {
    /// Declares a variable, and reads its initializer if it has one.
    pub(super) fn variable(&mut self, name: Name, specifiers: &Specifiers, declarator: &Declarator) -> Parsed<()> {
        self.forbid_function_specifiers("variable", specifiers, declarator);
        let mut declarator = *declarator;
        let given = if specifiers.is_inferred { self.infer_type(name, specifiers, &mut declarator)? } else { None };
        let variable = Variable { name, specifiers, declarator: &declarator, given };
        match specifiers.storage {
            _ if specifiers.is_constexpr => self.constexpr_variable(variable),
            _ if self.scopes.is_file() => self.linked_variable(variable),
            Some(Storage::Extern) => {
                self.check_nested_extern(name, declarator.position);
                self.linked_variable(variable)
            }
            Some(Storage::Static) => self.static_local(variable).map(drop),
            _ => self.automatic_variable(variable),
        }
    }

    /// Reads the initializer early, as the type comes from it.
    fn infer_type(
        &mut self,
        name: Name,
        specifiers: &Specifiers,
        declarator: &mut Declarator,
    ) -> Parsed<Option<ExpressionId>> {
        if declarator.outermost.is_some() || !self.eat(Kind::Equal) {
            declarator.ty = self.fail_type(declarator.position, NOT_INFERABLE, &[&declarator.name]);
            return Ok(None);
        }
        let (mentions, initializer) = (self.mentions_of(name), self.assignment_expression()?);
        if !specifiers.is_gnu_inferred && self.mentions_of(name) != mentions {
            self.report(declarator.position, OWN_INITIALIZER, &[&name]);
        } else if self.is_bit_field(initializer) {
            self.report(declarator.position, INFERRED_BIT_FIELD, &[&declarator.name]);
        }
        let initializer = self.value(initializer);
        declarator.ty = self.qualify(self.type_of(initializer), declarator.ty.qualifiers(), declarator.position);
        Ok(Some(initializer))
    }

    fn mentions_of(&self, name: Name) -> u32 {
        match self.scopes.find(Space::Ordinary, name) {
            Some(Meaning::Local(local)) => self.unit.bodies.locals[local].mentions,
            Some(Meaning::Symbol(symbol)) => self.unit.symbols[symbol].mentions,
            _ => 0,
        }
    }

    #[cold]
    fn constexpr_variable(&mut self, written: Variable) -> Parsed<()> {
        self.check_constexpr(written.specifiers, written.declarator, written.given.is_some() || self.at(Kind::Equal));
        let specifiers = &Specifiers { storage: Some(Storage::Static), ..*written.specifiers };
        let declarator = &Declarator { ty: written.declarator.ty.qualified(Qualifiers::CONST), ..*written.declarator };
        let variable = Variable { specifiers, declarator, ..written };
        if self.scopes.is_file() {
            return self.linked_variable(variable);
        }
        self.static_local(variable).map(|id| self.note_written_storage(id, written.specifiers.storage))
    }

    fn linked_variable(&mut self, Variable { name, specifiers, declarator, given }: Variable) -> Parsed<()> {
        let position = declarator.position;
        match specifiers.storage {
            Some(Storage::Register) if declarator.assembly_name.is_some() => {
                return self.register_variable(name, specifiers, declarator);
            }
            Some(Storage::Static) if self.types().is_unsized_array(declarator.ty) && !self.at(Kind::Equal) => {
                self.extension(position, "a static array with neither a size nor an initializer");
            }
            Some(Storage::Auto | Storage::Register) => _ = self.report(position, AUTOMATIC_AT_FILE_SCOPE, &[&name]),
            _ => {}
        }
        let id = self.declare_linked(name, specifiers, declarator);
        let is_extern = specifiers.storage == Some(Storage::Extern);
        if given.is_none() && !self.eat(Kind::Equal) {
            if !is_extern && !std::mem::replace(&mut self.unit.symbols[id].history.is_tentative, true) {
                self.unit.symbols[id].position = position;
                self.file.tentative.push(id);
            }
            return Ok(());
        }
        let symbol = &self.unit.symbols[id];
        if !matches!(symbol.contents, Contents::Declared) {
            self.report_clash(position, REDEFINED, name, symbol.position);
        } else if is_extern && !self.scopes.is_file() {
            self.report(position, EXTERN_INITIALIZED, &[&name]);
        } else if is_extern && !declarator.ty.is_const() {
            self.report(position, EXTERN_DEFINED, &[&name]);
        }
        self.unit.symbols[id].position = position;
        self.initialize_symbol(id, specifiers.is_constexpr, given)?;
        self.ready.push_back(Definition::Variable(id));
        Ok(())
    }

    /// Reads the initializer of a static object into its symbol.
    pub(crate) fn initialize_symbol(
        &mut self,
        id: SymbolId,
        is_constexpr: bool,
        given: Option<ExpressionId>,
    ) -> Parsed<()> {
        let symbol = &self.unit.symbols[id];
        let ty = self.initializable_type(symbol.ty, symbol.name, symbol.position);
        let (ty, data) = self.static_initializer(ty, is_constexpr, given)?;
        let symbol = &mut self.unit.symbols[id];
        (symbol.ty, symbol.contents, symbol.history.is_constexpr) = (ty, Contents::Data(Box::new(data)), is_constexpr);
        (symbol.align, symbol.history.has_views) = (symbol.align.max(self.unit.types.align(ty)), false);
        Ok(())
    }

    /// An initializer can complete an array, but no other type.
    #[inline]
    fn initializable_type(&mut self, ty: Type, name: Option<Name>, position: Position) -> Type {
        if self.types().is_unsized_array(ty) { ty } else { self.complete_type(ty, name, position) }
    }

    #[inline]
    pub(super) fn complete_type(&mut self, ty: Type, name: Option<Name>, position: Position) -> Type {
        if self.types().is_complete(ty) { ty } else { self.fail_type(position, UNKNOWN_SIZE, &[&name, &ty]) }
    }

    fn static_local(&mut self, Variable { name, specifiers, declarator, given }: Variable) -> Parsed<SymbolId> {
        let (mut declarator, position) = (*declarator, declarator.position);
        if self.types().has_variable_size(declarator.ty) {
            declarator.ty = self.fail_type(position, STATIC_VARIABLE_SIZE, &[&name]);
        } else if self.has_folded_size(declarator.ty) {
            self.report_folded_length(position);
        }
        self.forbid_jumps_past(declarator.ty);
        if !declarator.ty.is_const() {
            self.note_static_in_function(name, position);
        }
        let id = self.add_symbol(specifiers, &declarator, Linkage::None);
        self.declare(name, Meaning::Symbol(id), position);
        self.describe_symbol(id, name, specifiers, &declarator);
        if given.is_some() || self.eat(Kind::Equal) {
            self.initialize_symbol(id, specifiers.is_constexpr, given)?;
        } else if matches!(self.unit.symbols[id].contents, Contents::Declared) {
            self.unit.symbols[id].ty = self.complete_type(declarator.ty, Some(name), position);
            self.unit.symbols[id].contents = Contents::Zero;
        }
        self.push_statement(StatementKind::DeclareStatic(id), position);
        Ok(id)
    }

    fn automatic_variable(&mut self, Variable { name, specifiers, declarator, given }: Variable) -> Parsed<()> {
        let position = declarator.position;
        let local = self.add_local(name, specifiers, declarator);
        self.declare(name, Meaning::Local(local), position);
        let initializers = if given.is_some() || self.eat(Kind::Equal) {
            if self.has_folded_size(declarator.ty) && !self.at_empty_braces() {
                self.report_folded_length(position);
            }
            let preludes = self.stacks.preludes.len();
            let initializers = self.initialize_local(local, given)?;
            self.run_preludes(preludes);
            Some(initializers)
        } else {
            self.unit.bodies.locals[local].ty = self.complete_type(declarator.ty, Some(name), position);
            None
        };
        if declarator.attributes.is_some() {
            self.apply_local_attributes(local, declarator);
        }
        self.forbid_jumps_past(declarator.ty);
        if self.types().has_variable_size(declarator.ty) || self.unit.bodies.locals[local].cleanup.is_some() {
            self.unit.bodies.locals[local].outer_guard = self.function.guard.replace(local);
        }
        self.push_statement(StatementKind::Declare { local, initializers }, position);
        Ok(())
    }

    #[inline]
    fn add_local(&mut self, name: Name, specifiers: &Specifiers, declarator: &Declarator) -> LocalId {
        let (ty, position) = (declarator.ty, declarator.position);
        let requested = self.requested_alignment(ty, specifiers, declarator.attributes, position);
        let mut local = Local::new(Some(name), position, ty, self.types().align(ty).max(requested.unwrap_or(1)));
        local.is_register = specifiers.storage == Some(Storage::Register);
        local.register = declarator.assembly_name.filter(|_| local.is_register);
        local.attributes = declarator.attributes;
        if specifiers.is_thread_local {
            self.report(position, AUTOMATIC_THREAD_LOCAL, &[&name]);
        } else if declarator.assembly_name.is_some() && !local.is_register {
            self.report(position, IGNORED_ASM_NAME, &[&name]);
        } else if local.is_register && specifiers.align.is_some() {
            self.report(position, ALIGNED_REGISTER, &[&name]);
        }
        self.unit.bodies.locals.push(local)
    }

    #[inline]
    pub(crate) fn initialize_local(
        &mut self,
        local: LocalId,
        given: Option<ExpressionId>,
    ) -> Parsed<List<Initializer>> {
        let Local { ty, name, position, .. } = self.unit.bodies.locals[local];
        let ty = self.initializable_type(ty, name, position);
        let (ty, initializers) = self.automatic_initializer(ty, given)?;
        let is_fixed = ty.is_const() && !ty.is_volatile() && self.types().is_scalar(ty);
        let constant = self.unit.bodies.initializers[initializers].first().map(|only| only.value).filter(|_| is_fixed);
        let local = &mut self.unit.bodies.locals[local];
        (local.ty, local.constant) = (ty, constant);
        Ok(initializers)
    }

    fn apply_local_attributes(&mut self, local: LocalId, declarator: &Declarator) {
        let mut list = declarator.attributes;
        while let Some((attribute, position, rest)) = self.split_attributes(list) {
            match attribute {
                Attribute::Unused | Attribute::Used => self.unit.bodies.locals[local].may_be_unused = true,
                Attribute::Section(_) => _ = self.report(position, LOCAL_SECTION, &[&declarator.name]),
                Attribute::Cleanup(function) => {
                    let (callee, variable) = (self.symbol_node(function, position), self.local_node(local, position));
                    let address = self.address_of(variable, position);
                    self.unit.bodies.locals[local].cleanup = Some(self.call_with(callee, &[address], position));
                    self.unit.bodies.locals[local].may_be_unused = true;
                }
                _ => {}
            }
            list = rest;
        }
    }
}
