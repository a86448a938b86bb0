//! Functions and static variables: the things that get a symbol in the object file.

use super::{FunctionId, LabelId, LocalId, StringId, Type};
use base::define_id;
use base::name::Name;
use base::source::Position;
use target::{TlsModel, Visibility};

define_id! {
    pub struct SymbolId;
    pub(crate) struct AttributeId;
}

/// Attributes as they were written. Only the parser can read them.
pub(crate) type AttributeList = Option<AttributeId>;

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
    /// An external function with its standard library meaning. Set when the program first names it.
    pub is_library: bool,
    /// How often the program names it, even where that is not evaluated or was folded away.
    pub mentions: u32,
    pub nesting: Option<Nesting>,
    pub attributes: Attributes,
    pub advice: Advice,
    pub(crate) history: History,
}

impl Symbol {
    #[inline]
    pub(crate) fn new(name: Option<Name>, position: Position, ty: Type, linkage: Linkage) -> Symbol {
        Symbol {
            name,
            assembly_name: None,
            position,
            ty,
            align: 1,
            linkage,
            contents: Contents::Declared,
            is_thread_local: false,
            is_inline: false,
            is_inline_only: false,
            is_library: false,
            mentions: 0,
            nesting: None,
            attributes: Attributes::default(),
            advice: Advice::default(),
            history: History::default(),
        }
    }

    /// Whether this unit has a definition of it, or will have by its end.
    pub fn is_defined(&self) -> bool {
        !matches!(self.contents, Contents::Declared) || self.history.is_tentative || self.history.is_deferred
    }
}

/// Where a nested function belongs.
#[derive(Clone, Copy)]
pub struct Nesting {
    pub enclosing: SymbolId,
    /// Once it is defined: a local of the enclosing function, with room for the code that its address points to.
    pub trampoline: Option<LocalId>,
}

/// What checking the next declaration needs to know of the earlier ones.
#[derive(Clone, Copy, Default)]
pub(crate) struct History {
    /// The program has not declared it: the type is the library's, or that of an implicit declaration.
    pub is_assumed: bool,
    /// A variable with no initializer so far, or a function whose body could not be parsed.
    pub is_tentative: bool,
    pub is_constexpr: bool,
    /// A `constexpr` object that is static only by our choice.
    pub is_formally_automatic: bool,
    pub is_formally_register: bool,
    /// A static function that has been named, but only where that is not evaluated.
    pub is_only_measured: bool,
    /// `weakref`, whose target may come in a later `alias`.
    pub is_weak_reference: bool,
    /// The body is waiting as tokens.
    pub is_deferred: bool,
    /// The parser expands calls itself, as it does those of `alloca`.
    pub is_builtin: bool,
    pub has_gnu_inline: bool,
    /// Some declaration at file scope has no `inline`, or has `extern` (C17 6.7.4).
    pub has_plain_declaration: bool,
    /// Some declaration has `inline` without `extern`, which in GNU C asks for a definition.
    pub has_bare_inline: bool,
    /// It has been called with no declaration in sight, and that has been reported.
    pub is_implicit: bool,
    /// Its declarations say different amounts about its type, so the type depends on which are in sight.
    pub has_views: bool,
    pub is_register: bool,
    /// What the library's function of this name computes.
    pub mathematics: Option<crate::constant::mathematics::Operation>,
    /// Those of all its declarations.
    pub attributes: AttributeList,
}

/// The attributes that only warnings read.
#[derive(Clone, Copy, Default)]
pub struct Advice {
    pub deprecation: Option<Deprecation>,
    pub format: Option<Format>,
    /// Bit `n` is set if argument `n`, counted from 0, must not be null.
    pub nonnull: u16,
    /// Bit `n` is set if the result is a format that takes the same values as argument `n`: `format_arg`.
    pub templates: u16,
    /// How far from the end of the arguments a null pointer must stand.
    pub sentinel: Option<u8>,
    pub result: ResultUse,
    /// The `error` or `warning` attribute.
    pub objection: Option<Objection>,
    pub may_be_unused: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ResultUse {
    #[default]
    Optional,
    /// `nodiscard`, which a cast to `void` satisfies.
    Expected,
    /// `warn_unused_result`
    Required,
}

/// `deprecated` or `unavailable`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Deprecation {
    pub reason: Option<StringId>,
    pub is_unavailable: bool,
}

/// What to say of each call that is left after optimization.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Objection {
    pub text: StringId,
    pub is_error: bool,
}

/// The `format` attribute. Arguments are counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Format {
    pub style: FormatStyle,
    pub template: u8,
    /// 0 if the values come as a `va_list`.
    pub first_value: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FormatStyle {
    Printf,
    Scanf,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Linkage {
    /// A static local, a compound literal or a nested function, whose name is not unique in the unit.
    None,
    Internal,
    External,
}

pub enum Contents {
    Declared,
    /// A variable defined without an initializer.
    Zero,
    Data(Box<Data>),
    /// Data that has been handed out, and that nothing can read again while compiling.
    Spent,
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
    /// The options of the `target` attribute and pragmas, with commas between them.
    pub target: Option<Name>,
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
    pub no_stack_protector: bool,
    /// `force_align_arg_pointer`: its callers may have aligned the stack only to a word.
    pub aligns_stack: bool,
    /// From `optimize("O2")`, as an attribute or a pragma.
    pub level: Option<base::language::Level>,
    /// From `optimize("wrapv")`, as an attribute or a pragma: signed arithmetic wraps in this function.
    pub wrapping: bool,
    /// From `optimize("no-strict-aliasing")`.
    pub no_strict_aliasing: bool,
    /// From `optimize("rounding-math")` or `optimize("signaling-nans")`.
    pub strict_floats: bool,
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
