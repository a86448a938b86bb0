//! The typed tree: what the parser hands to the stages after it.
//!
//! Nodes live in the vectors of a [`Unit`]. Types, symbols and strings last as long as it does. A
//! function's expressions, statements, locals and labels last until the parser is asked for the
//! next definition, and then their space is reused; only inline functions keep theirs to the end.
//! A unit with errors in it is never lowered.

mod builtin;
mod expression;
mod signature;
mod statement;
mod symbol;
mod tagged;
mod type_names;
mod type_relations;
mod type_table;
mod types;
mod wrappers;

pub use builtin::*;
pub use expression::*;
pub use signature::*;
pub use statement::*;
pub use symbol::*;
pub use tagged::*;
pub use type_table::Types;
pub use types::*;

use base::{IdVec, List, ListPool};

/// One translation unit.
pub struct Unit {
    pub types: Types,
    pub symbols: IdVec<SymbolId, Symbol>,
    pub functions: IdVec<FunctionId, Function>,
    /// Each literal's bytes as the target holds them, with the terminator.
    pub strings: IdVec<StringId, List<u8>>,
    pub bytes: ListPool<u8>,
    pub bodies: Bodies,
    /// A bit for the DWARF number of each register that holds a global variable.
    pub reserved_registers: u32,
}

impl Unit {
    pub(crate) fn new(target: &'static target::Target, language: &base::language::Language) -> Unit {
        Unit {
            types: Types::new(target, language),
            symbols: IdVec::with_capacity(512),
            functions: IdVec::default(),
            strings: IdVec::default(),
            bytes: ListPool::default(),
            bodies: Bodies::default(),
            reserved_registers: 0,
        }
    }

    /// A narrow string without its terminator.
    pub fn text(&self, string: StringId) -> &[u8] {
        self.bytes[self.strings[string]].split_last().map_or(&[], |(_, text)| text)
    }

    /// The bits of a constant node: an integer extended as its sign says, or a floating value.
    #[inline]
    pub fn constant(&self, expression: ExpressionId) -> Option<u128> {
        let Expression { kind, ty, .. } = self.bodies.expressions[expression];
        match kind {
            ExpressionKind::Integer(bits) if self.types.is_signed(ty) => Some(bits as i64 as u128),
            ExpressionKind::Integer(bits) => Some(bits.into()),
            ExpressionKind::WideConstant(id) => Some(self.bodies.wide_constants[id]),
            _ => None,
        }
    }

    /// The value of a constant node of integer type.
    #[inline]
    pub fn integer(&self, expression: ExpressionId) -> Option<i128> {
        let bits = self.constant(expression)?;
        self.types.is_integer(self.bodies.expressions[expression].ty).then_some(bits as i128)
    }

    /// The function that a call's `callee` names directly.
    #[inline]
    pub fn called_symbol(&self, callee: ExpressionId) -> Option<SymbolId> {
        let ExpressionKind::AddressOf(function) = self.bodies.expressions[callee].kind else { return None };
        match self.bodies.expressions[function].kind {
            ExpressionKind::Symbol(symbol) => Some(symbol),
            _ => None,
        }
    }

    /// The bit-field whose value an expression has, which decides how it is promoted.
    #[inline]
    pub fn bit_field(&self, mut expression: ExpressionId) -> Option<BitField> {
        use ExpressionKind::*;
        loop {
            expression = match self.bodies.expressions[expression].kind {
                Member { field, .. } => return self.types.fields[field].bits,
                Assign { target, .. } | Update { target, .. } => target,
                Comma(_, last) | Block { result: Some(last), .. } => last,
                _ => return None,
            };
        }
    }
}

/// The nodes of function bodies.
#[derive(Default)]
pub struct Bodies {
    pub expressions: IdVec<ExpressionId, Expression>,
    pub statements: IdVec<StatementId, Statement>,
    pub locals: IdVec<LocalId, Local>,
    pub labels: IdVec<LabelId, Label>,
    pub wide_constants: IdVec<WideConstantId, u128>,
    pub assemblies: IdVec<AssemblyId, Assembly>,
    pub expression_lists: ListPool<ExpressionId>,
    pub statement_lists: ListPool<StatementId>,
    pub initializers: ListPool<Initializer>,
    pub cases: ListPool<Case>,
}

/// The sizes of the vectors of [`Bodies`] at some moment.
#[derive(Clone, Copy, Default)]
pub(crate) struct Mark([usize; 10]);

impl Bodies {
    pub(crate) fn mark(&self) -> Mark {
        Mark([
            self.expressions.len(),
            self.statements.len(),
            self.locals.len(),
            self.labels.len(),
            self.wide_constants.len(),
            self.assemblies.len(),
            self.expression_lists.size(),
            self.statement_lists.size(),
            self.initializers.size(),
            self.cases.size(),
        ])
    }

    /// Forgets every node made since the mark.
    pub(crate) fn release(&mut self, Mark(sizes): Mark) {
        self.expressions.truncate(sizes[0]);
        self.statements.truncate(sizes[1]);
        self.locals.truncate(sizes[2]);
        self.labels.truncate(sizes[3]);
        self.wide_constants.truncate(sizes[4]);
        self.assemblies.truncate(sizes[5]);
        self.expression_lists.truncate(sizes[6]);
        self.statement_lists.truncate(sizes[7]);
        self.initializers.truncate(sizes[8]);
        self.cases.truncate(sizes[9]);
    }
}

/// Something at file scope that may need code or data.
#[derive(Clone, Copy, Debug)]
pub enum Definition {
    /// A function with its body. An inline function that was kept as tokens comes just before the
    /// first definition that refers to it, or never.
    Function(FunctionId),
    /// A variable. Those with only tentative definitions come last.
    Variable(SymbolId),
    /// `asm("...");`
    Assembly(StringId, base::source::Position),
}
