//! A function's scopes and the variables in them. Each line is made in the scope that is open, and the code
//! generator works out from the lines which addresses each scope covers.

use super::{Detail, spelling, static_home};
use crate::body::Body;
use crate::home::Home;
use base::List;
use base::name::Name;
use base::source::Position;
use ir::debug::{self, Binding, Derivation, MAX_BINDINGS, Reach, Scope, ScopeId, Source};
use ir::{LineId, Op};
use syntax::tree::{Function, Length, LocalId, StatementId, StatementKind, SymbolId, Type, TypeKind};

#[derive(Clone, Copy)]
pub struct Scopes {
    pub current: ScopeId,
    /// An artificial function is being expanded, all of which is charged to its call.
    pub is_muted: bool,
    /// The next block is a function's body, which shares the scope of its parameters.
    awaits_body: bool,
    /// The first of the locals that have not been given their homes.
    first_homeless: usize,
}

impl Default for Scopes {
    fn default() -> Scopes {
        Scopes { current: ScopeId::FUNCTION, is_muted: false, awaits_body: true, first_homeless: 0 }
    }
}

/// What to go back to when a scope ends.
pub struct Outer(Scopes, Option<LineId>);

impl Body<'_> {
    fn description(&mut self) -> &mut debug::Body {
        self.builder.function.debug.as_mut().expect("the function is being described")
    }

    #[inline]
    fn describes_variables(&self) -> bool {
        self.lowerer.options.debug == Detail::Variables && !self.scopes.is_muted
    }

    pub fn start_description(&mut self) {
        if self.lowerer.options.debug != Detail::None {
            let subprogram = self.lowerer.subprogram(self.unit, self.context, self.function);
            self.builder.function.debug = Some(Box::new(debug::Body::new(subprogram)));
            self.describe_parameters(self.function);
        }
    }

    fn describe_parameters(&mut self, function: &Function) {
        if self.describes_variables() {
            function.parameters.iter().for_each(|parameter| self.add_variable(parameter.local, true));
        }
    }

    /// Optimized code has no end to its prologue, so the parameters must be readable from its first instruction.
    /// On the function's first line, each is therefore the value that is about to be stored in it.
    pub fn describe_arrivals(&mut self) {
        let Some(first_line) = self.builder.line.take() else { return };
        if !self.describes_variables() || !self.is_optimized() {
            return;
        }
        let function = &self.builder.function;
        let homes = self.homeless.iter().take(MAX_BINDINGS).filter_map(|&(local, id)| {
            match (*self.lowerer.homes.get(id)?)? {
                Home::At(home) => Some((local, home)),
                _ => None,
            }
        });
        let stores_to = |(local, home)| {
            function.values.iter().filter_map(move |instruction| match instruction.op {
                Op::Store { address, offset, value, .. } if address == home => {
                    let size = function.ty(value).size() as u8;
                    Some(Binding::new(local, offset as u16, size, Source::Value(value)))
                }
                _ => None,
            })
        };
        let bindings: Vec<Binding> = homes.flat_map(stores_to).take(MAX_BINDINGS).collect();
        self.builder.function.lines[first_line].bindings = self.description().bindings.add(bindings);
    }

    /// A block that declares nothing needs no scope.
    #[inline]
    pub fn open_block(&mut self, statements: List<StatementId>) -> Option<Outer> {
        if !self.describes_variables() || std::mem::take(&mut self.scopes.awaits_body) {
            return None;
        }
        let declares = |&id: &StatementId| {
            matches!(self.tree.statements[id].kind, StatementKind::Declare { .. } | StatementKind::DeclareStatic(_))
        };
        let outer = Outer(self.scopes, self.builder.line);
        self.tree.statement_lists[statements].iter().any(declares).then(|| {
            let scope = Scope { parent: Some(self.scopes.current), inlined: None };
            self.scopes.current = self.description().scopes.push(scope);
            outer
        })
    }

    #[inline]
    pub fn close_block(&mut self, outer: Option<Outer>) {
        outer.into_iter().for_each(|Outer(scopes, _)| self.scopes = scopes);
    }

    /// Enters the body of a function that is expanded in line, once its parameters have their values.
    pub fn open_expansion(&mut self, callee: &Function) -> Option<Outer> {
        let call = self.builder.function.lines[self.builder.line.filter(|_| !self.scopes.is_muted)?];
        let (outer, subprogram) =
            (Outer(self.scopes, self.builder.line), self.lowerer.subprogram(self.unit, self.context, callee));
        self.scopes =
            Scopes { is_muted: subprogram.is_artificial, first_homeless: self.homeless.len(), ..Scopes::default() };
        let inlined = Some((subprogram, call.origin()));
        self.scopes.current = self.description().scopes.push(Scope { parent: Some(outer.0.current), inlined });
        self.describe_parameters(callee);
        Some(outer)
    }

    pub fn close_expansion(&mut self, outer: Option<Outer>) {
        if let Some(Outer(scopes, line)) = outer {
            self.describe_homes();
            (self.scopes, self.builder.line) = (scopes, line);
        }
    }

    #[inline]
    pub fn describe_local(&mut self, id: LocalId) {
        if self.describes_variables() {
            self.add_variable(id, false);
        }
    }

    pub fn describe_static(&mut self, id: SymbolId, lowered: ir::Symbol) {
        let symbol = &self.unit.symbols[id];
        if self.describes_variables() && symbol.name.is_some() {
            let local = self.add_local(symbol.name, symbol.position, symbol.ty);
            self.description().locals[local].home = Some(static_home(symbol, lowered));
        }
    }

    fn add_variable(&mut self, id: LocalId, is_parameter: bool) {
        let variable = &self.tree.locals[id];
        if variable.name.is_some() {
            let local = self.add_local(variable.name, variable.position, variable.ty);
            self.description().locals[local].is_parameter = is_parameter;
            self.homeless.push((local, id));
        }
    }

    fn add_local(&mut self, name: Option<Name>, position: Position, ty: Type) -> debug::LocalId {
        let (fixed, derivations) = self.take_apart(ty);
        let local = debug::Local {
            name: name.map(|name| spelling(self.context, name)),
            origin: self.lowerer.origin(self.context, position),
            scope: self.scopes.current,
            is_parameter: false,
            ty: self.lowerer.notes.types.id(self.types, fixed),
            derivations,
            size: self.types.size(ty),
            home: None,
            reach: Reach::Direct,
        };
        self.description().locals.push(local)
    }

    /// Splits off the part of a type that differs from call to call, and adds a local for each length in it.
    fn take_apart(&mut self, mut ty: Type) -> (Type, Vec<Derivation>) {
        let mut derivations = Vec::new();
        while self.types.is_variably_modified(ty)
            && let Some(inner) = self.types.pointee(ty).or(self.types.element(ty))
        {
            derivations.push(match self.types.kind(ty) {
                TypeKind::Array { length: Length::Variable(length), .. } => {
                    let local = self.add_local(None, Position::NOWHERE, self.types.size_type());
                    self.homeless.push((local, length));
                    Derivation::VariableArray
                }
                TypeKind::Array { .. } => Derivation::Array(self.types.known_length(ty)),
                _ => Derivation::Pointer,
            });
            ty = inner;
        }
        derivations.reverse();
        (ty, derivations)
    }

    /// Homes are made on first use, so they are known only when the function or the expansion ends.
    pub fn describe_homes(&mut self) {
        let function = &mut self.builder.function;
        let Some(description) = &mut function.debug else { return };
        for (local, id) in self.homeless.drain(self.scopes.first_homeless..) {
            let (address, reach) = match *self.lowerer.homes.entry(id) {
                Some(Home::At(address)) => (address, Reach::Direct),
                Some(Home::Aligned { room, align }) => (room, Reach::Aligned(align)),
                Some(Home::Behind(slot)) => (slot, Reach::Indirect),
                None => continue,
            };
            let local = &mut description.locals[local];
            (local.home, local.reach) = (Some(debug::Home::At(address)), reach);
        }
    }
}
