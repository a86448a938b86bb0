//! Functions and static variables: the things that get a symbol in the object file.

use super::{FunctionId, LabelId, StringId, Type};
use base::define_id;
use base::name::Name;
use base::source::Position;
use target::{TlsModel, Visibility};

define_id! {
    pub struct SymbolId;
}

/// All the declarations of one function or variable so far, merged.
pub struct Symbol {
    /// `None` for a compound literal at file scope.
    pub name: Option<Name>,
    /// The name in `asm("...")` or `#pragma redefine_extname`.
    pub assembly_name: Option<Name>,
    pub position: Position,
    pub ty: Type,
    pub align: u32,
    pub linkage: Linkage,
    pub contents: Contents,
    pub is_thread_local: bool,
    /// Some declaration says `inline` or `always_inline`.
    pub is_inline: bool,
    /// The body is only for inlining, and another unit defines the symbol (C17 6.7.4, or GNU's
    /// `extern inline`). A later declaration may clear this.
    pub is_inline_only: bool,
    pub attributes: Attributes,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Linkage {
    /// A static local or a compound literal, whose name is not unique in the unit.
    None,
    Internal,
    External,
}

pub enum Contents {
    Declared,
    /// A variable defined without an initializer.
    Zero,
    Data(Box<Data>),
    Function(FunctionId),
    /// `alias("name")`, or `#pragma weak a = name`. The name is an assembly name, here and below.
    Alias(Name),
    /// `weakref("name")`
    WeakReference(Name),
    /// `ifunc("resolver")`
    Indirect(Name),
}

/// The attributes that outlast parsing.
#[derive(Clone, Copy, Default)]
pub struct Attributes {
    pub section: Option<Name>,
    /// From the attribute or from `#pragma GCC visibility`.
    pub visibility: Option<Visibility>,
    pub tls_model: Option<TlsModel>,
    /// With its priority, which is 65535 unless given.
    pub constructor: Option<u16>,
    pub destructor: Option<u16>,
    /// `common` or `nocommon`.
    pub common: Option<bool>,
    pub weak: bool,
    pub used: bool,
    pub retain: bool,
    pub naked: bool,
    pub no_return: bool,
    pub returns_twice: bool,
    pub always_inline: bool,
    pub no_inline: bool,
    pub no_instrument_function: bool,
    pub cold: bool,
    /// The `const` attribute: the result depends on the arguments alone.
    pub reads_nothing: bool,
    /// The `pure` attribute.
    pub writes_nothing: bool,
}

/// The initial value of a static variable.
#[derive(Default)]
pub struct Data {
    /// More than the type's size if a flexible array member is initialized.
    pub size: u64,
    /// The first bytes; the rest are zero.
    pub bytes: Vec<u8>,
    /// The parts that only the linker can fill, by rising offset. Their bytes above are ignored.
    pub addresses: Vec<DataAddress>,
}

#[derive(Clone, Copy, Debug)]
pub struct DataAddress {
    pub offset: u64,
    pub size: u8,
    pub base: AddressBase,
    pub addend: i64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AddressBase {
    Symbol(SymbolId),
    String(StringId),
    /// A label of the function that declares the variable.
    Label(LabelId),
    /// `&&first - &&second`
    LabelDifference(LabelId, LabelId),
}
