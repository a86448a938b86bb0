//! The macros that are defined: a table indexed by name, and every definition there has been.

use crate::builtin::Builtin;
use crate::token::{Kind, Token};
use base::name::{Name, Names};
use base::source::Position;
use base::{HashMap, Id, IdVec, List, ListPool, define_id};
use std::hint::select_unpredictable;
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
    /// Most macros in headers are never used, so their text is read only when they are. Many of the rest are used
    /// once, so what is read is kept only from the second use on.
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
    /// The last entry is always `None`.
    current: IdVec<Name, Option<MacroId>>,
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
        let mut current = IdVec::with_capacity(4096);
        current.push(None);
        Table {
            current,
            all: IdVec::with_capacity(2048),
            tokens: ListPool::default(),
            parameters: ListPool::default(),
            pushed: HashMap::default(),
            parameter_numbers: IdVec::default(),
            known: KnownNames { defined, variadic_arguments, variadic_option },
        }
    }

    /// The macro that a token names. Whether a token is an identifier is a coin toss, so there is
    /// no branch on it: any other reads the last entry.
    #[inline(always)]
    pub fn find(&self, token: Token) -> Option<MacroId> {
        let index = select_unpredictable(token.kind == Kind::Identifier, token.data as usize, usize::MAX);
        let current: &[_] = &self.current;
        current[index.min(current.len() - 1)]
    }

    /// Takes tokens off the `pending` stack and adds them to `out`, up to the first that needs thought.
    #[inline(always)]
    pub fn move_plain_tokens(&self, pending: &mut Vec<Token>, out: &mut Vec<Token>) {
        let mut left = &pending[..];
        while let [rest @ .., token] = left
            && !token.is_control()
            && self.find(*token).is_none()
        {
            out.push(token.whole());
            left = rest;
        }
        pending.truncate(left.len());
    }

    #[inline]
    pub fn set(&mut self, name: Name, definition: Option<MacroId>) {
        self.current.entry(Name::new(name.index() + 1));
        self.current[name] = definition;
    }

    #[inline(always)]
    pub fn named(&self, name: Name) -> Option<MacroId> {
        *self.current.get(name)?
    }

    #[inline]
    pub fn define(&mut self, name: Name, position: Position, text: Range<u32>, form: Form) -> MacroId {
        let id = self.all.push(Macro { name, position, text, form, is_active: false, is_used: false });
        self.set(name, Some(id));
        id
    }
}
