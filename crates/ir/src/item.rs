//! The things that a unit is made of.

use crate::Function;
use base::define_id;
use target::Visibility;

define_id! {
    /// Symbols are numbered in the order of their [`Item::Declare`]s.
    pub struct Symbol;
}

#[derive(Debug)]
pub enum Item {
    /// Introduces the next symbol. One with no name is private to the unit.
    Declare(Option<Box<[u8]>>),
    Function(Box<Function>),
    Variable(Box<Variable>),
    Alias(Box<Alias>),
    /// Says more about a symbol that is defined elsewhere, or was defined before this was known.
    Annotate {
        symbol: Symbol,
        is_weak: bool,
        visibility: Visibility,
    },
    /// Has the function called before `main`, or after it.
    Initializer {
        function: Symbol,
        priority: u16,
        at_exit: bool,
    },
    /// The unit runs code that it writes on the stack.
    ExecutableStack,
    Assembly(Box<FileAssembly>),
    /// Gives a source file its number in [`Line`](crate::Line)s.
    File {
        number: u32,
        path: Box<[u8]>,
    },
    Debug(Box<crate::debug::Unit>),
}

impl Item {
    /// Makes the item what it would have been had nobody asked for lines, and says if it would have been at all.
    pub fn forget_lines(&mut self) -> bool {
        if let Item::Function(function) = self {
            function.forget_lines();
        }
        !matches!(self, Item::File { .. } | Item::Debug(_))
    }

    /// A rough measure of the work that it is.
    #[inline]
    pub fn size(&self) -> usize {
        if let Item::Function(function) = self { function.values.len() } else { 1 }
    }
}

/// Assembly text at file scope, with the file and line that it came from.
#[derive(Debug)]
pub struct FileAssembly {
    pub text: Box<[u8]>,
    pub origin: (Vec<u8>, u32),
}

/// What functions, variables and aliases have in common.
#[derive(Clone, Debug)]
pub struct Definition {
    pub symbol: Symbol,
    pub binding: Binding,
    pub visibility: Visibility,
    pub section: Option<Box<[u8]>>,
    pub align: u32,
    /// The linker keeps it even if nothing refers to it.
    pub is_retained: bool,
    /// The compiler keeps it even if nothing refers to it.
    pub is_used: bool,
    /// The linker or the loader may choose another definition.
    pub is_replaceable: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Binding {
    Local,
    Global,
    Weak,
    /// A variable that the linker merges with others of its name.
    Common,
}

impl Definition {
    pub fn local(symbol: Symbol, align: u32) -> Definition {
        let (binding, visibility) = (Binding::Local, Visibility::Default);
        Definition {
            symbol,
            binding,
            visibility,
            section: None,
            align,
            is_retained: false,
            is_used: false,
            is_replaceable: false,
        }
    }
}

#[derive(Debug)]
pub struct Variable {
    pub definition: Definition,
    pub storage: Storage,
    pub size: u64,
    /// The first bytes; the rest are zero.
    pub bytes: Vec<u8>,
    /// By rising offset.
    pub references: Vec<Reference>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Storage {
    Writable,
    /// Writable, and takes room in the file even if it is all zeros.
    Stored,
    ReadOnly,
    ThreadLocal,
    /// Characters with a zero at the end and nowhere else, which the linker may share.
    String,
}

/// Bytes of a variable that hold `symbol - minus + addend`.
#[derive(Clone, Copy, Debug)]
pub struct Reference {
    pub offset: u64,
    pub size: u8,
    pub symbol: Symbol,
    pub minus: Option<Symbol>,
    pub addend: i64,
}

#[derive(Debug)]
pub struct Alias {
    pub definition: Definition,
    pub target: Symbol,
    pub kind: AliasKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AliasKind {
    /// Another name for the target.
    Plain,
    /// A name through which references to the target are weak.
    WeakReference,
    /// A function that the loader chooses by calling the target.
    Indirect,
}
