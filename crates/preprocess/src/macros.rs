//! The macros that are defined: a table indexed by name, and every definition there has been.

use crate::builtin::Builtin;
use crate::token::Token;
use base::name::{Name, Names};
use base::source::Position;
use base::{HashMap, IdVec, List, ListPool, define_id};
use std::ops::Range;

define_id! {
    pub struct MacroId;
}

pub struct Macro {
    pub name: Name,
    /// Where the name is in the definition.
    pub position: Position,
    /// What follows the name there, to the end of the line.
    pub text: Range<u32>,
    pub form: Form,
    /// Its expansion is being read, so its name means only itself (C17 6.10.3.4).
    pub is_active: bool,
    pub is_used: bool,
}

#[derive(Clone, Copy)]
pub enum Form {
    /// Most macros in system headers are never used, so their text is read only when they are.
    Unread,
    Read(Body),
    Builtin(Builtin),
    /// `#pragma GCC poison`.
    Poisoned,
}

#[derive(Clone, Copy, Default)]
pub struct Body {
    pub tokens: List<Token>,
    /// `None` for an object-like macro.
    pub parameters: Option<List<Name>>,
    /// The last parameter takes all the remaining arguments.
    pub is_variadic: bool,
    /// It has no parameters to replace and nothing to paste.
    pub is_verbatim: bool,
}

pub struct Table {
    pub current: IdVec<Name, Option<MacroId>>,
    pub all: IdVec<MacroId, Macro>,
    pub tokens: ListPool<Token>,
    pub parameters: ListPool<Name>,
    /// `#pragma push_macro`.
    pub pushed: HashMap<Name, Vec<Option<MacroId>>>,
    /// While a body is read: the number, from 1, of each name that is a parameter.
    pub parameter_numbers: IdVec<Name, u16>,
    pub known: KnownNames,
}

/// The identifiers that mean something to the preprocessor without being macros.
#[derive(Clone, Copy)]
pub struct KnownNames {
    pub defined: Name,
    pub variadic_arguments: Name,
    pub variadic_option: Name,
}

impl Table {
    pub fn new(names: &mut Names) -> Table {
        let [defined, variadic_arguments, variadic_option] =
            ["defined", "__VA_ARGS__", "__VA_OPT__"].map(|name| names.intern(name.as_bytes()));
        Table {
            current: IdVec::with_capacity(4096),
            all: IdVec::with_capacity(2048),
            tokens: ListPool::default(),
            parameters: ListPool::default(),
            pushed: HashMap::default(),
            parameter_numbers: IdVec::default(),
            known: KnownNames { defined, variadic_arguments, variadic_option },
        }
    }

    /// The macro that an identifier names.
    #[inline(always)]
    pub fn find(&self, identifier: Token) -> Option<MacroId> {
        *<[_]>::get(&self.current, identifier.data as usize)?
    }

    pub fn named(&self, name: Name) -> Option<MacroId> {
        *self.current.get(name)?
    }

    #[inline]
    pub fn define(&mut self, name: Name, position: Position, text: Range<u32>, form: Form) -> MacroId {
        let id = self.all.push(Macro { name, position, text, form, is_active: false, is_used: false });
        *self.current.entry(name) = Some(id);
        id
    }
}
