//! The typed tree: what the parser hands to the stages after it.
//!
//! Nodes live in the vectors of a [`Unit`]. Types, symbols and strings last as long as it does. A
//! function's expressions, statements, locals and labels last until the parser is asked for the
//! next definition, and then their space is reused; only inline functions keep theirs to the end.
//! A unit with errors in it is never lowered.

mod builtin;
mod expression;
mod statement;
mod symbol;
mod type_names;
mod type_relations;
mod type_table;
mod types;

pub use builtin::*;
pub use expression::*;
pub use statement::*;
pub use symbol::*;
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
