//! Which attributes exist, and what arguments each takes.
//!
//! An attribute that could change a program's meaning or its ABI is either implemented or refused.
//! Only those that merely guide gcc's optimizer or its warnings are accepted as hints, with no effect.

use super::Attribute;
use crate::tree;
use base::name::Name;

/// How to read an attribute.
#[derive(Clone, Copy)]
pub(super) enum Form {
    /// It has no arguments.
    Plain(Attribute),
    Aligned,
    VectorSize,
    Mode,
    /// Its argument is a string, which names something in the object file.
    Named(fn(Name) -> Attribute),
    WeakReference,
    Visibility,
    TlsModel,
    Priority(fn(u16) -> Attribute),
    StorageOrder,
    Cleanup,
    Copy,
    Deprecated {
        is_unavailable: bool,
    },
    Nodiscard,
    Format,
    FormatArgument,
    Nonnull,
    Sentinel,
    Optimize,
    Target,
    /// `regparm`.
    Registers,
    Objection {
        is_error: bool,
    },
    /// Up to so many parameters that give a size or an alignment.
    Allocation(usize),
    AssumedAlignment,
    Access,
    Deallocator,
    /// A hint whose arguments are not looked at.
    Dropped,
    Refused,
}

/// `__packed__` is `packed`, safe from macros.
#[inline]
pub(super) fn without_underscores(name: &[u8]) -> &[u8] {
    name.strip_prefix(b"__").and_then(|name| name.strip_suffix(b"__")).unwrap_or(name)
}

pub(super) fn gnu_attribute(name: &[u8]) -> Option<Form> {
    use Attribute::*;
    Some(match without_underscores(name) {
        b"alias" => Form::Named(Alias),
        b"aligned" => Form::Aligned,
        b"always_inline" => Form::Plain(AlwaysInline),
        b"cleanup" => Form::Cleanup,
        b"cold" => Form::Plain(Cold),
        b"common" => Form::Plain(Common(true)),
        b"const" | b"__const" => Form::Plain(Const),
        b"constructor" => Form::Priority(Constructor),
        b"copy" => Form::Copy,
        b"deprecated" => Form::Deprecated { is_unavailable: false },
        b"destructor" => Form::Priority(Destructor),
        b"fallthrough" => Form::Plain(Fallthrough),
        b"force_align_arg_pointer" => Form::Plain(AlignsStack),
        b"format" => Form::Format,
        b"format_arg" => Form::FormatArgument,
        b"gnu_inline" => Form::Plain(GnuInline),
        b"ifunc" => Form::Named(Indirect),
        b"may_alias" => Form::Plain(MayAlias),
        b"mode" => Form::Mode,
        b"naked" => Form::Plain(Naked),
        b"no_instrument_function" => Form::Plain(NoInstrumentFunction),
        b"no_stack_protector" => Form::Plain(NoStackProtector),
        b"nocommon" => Form::Plain(Common(false)),
        b"noinline" | b"noipa" => Form::Plain(NoInline),
        b"nonnull" => Form::Nonnull,
        b"noreturn" | b"volatile" => Form::Plain(NoReturn),
        b"optimize" => Form::Optimize,
        b"packed" => Form::Plain(Packed),
        b"pure" => Form::Plain(Pure),
        b"retain" => Form::Plain(Retain),
        b"returns_twice" => Form::Plain(ReturnsTwice),
        b"scalar_storage_order" => Form::StorageOrder,
        b"section" => Form::Named(Section),
        b"sentinel" => Form::Sentinel,
        b"symver" => Form::Named(Version),
        b"target" => Form::Target,
        b"tls_model" => Form::TlsModel,
        b"transparent_union" => Form::Plain(TransparentUnion),
        b"unavailable" => Form::Deprecated { is_unavailable: true },
        b"unused" => Form::Plain(Unused),
        b"used" => Form::Plain(Used),
        b"vector_size" => Form::VectorSize,
        b"visibility" => Form::Visibility,
        b"warn_unused_result" => Form::Plain(ResultUse(tree::ResultUse::Required)),
        b"weak" => Form::Plain(Weak),
        b"weakref" => Form::WeakReference,
        b"access" => Form::Access,
        b"alloc_align" => Form::Allocation(1),
        b"alloc_size" => Form::Allocation(2),
        b"assume_aligned" => Form::AssumedAlignment,
        b"designated_init" => Form::Plain(DesignatedInitializers),
        b"error" => Form::Objection { is_error: true },
        b"malloc" => Form::Deallocator,
        b"warning" => Form::Objection { is_error: false },
        b"nothrow" | b"leaf" | b"artificial" | b"hot" | b"flatten" | b"returns_nonnull" => Form::Plain(Hint),
        b"noclone" | b"no_icf" | b"no_reorder" | b"externally_visible" | b"noplt" | b"nonstring" => Form::Plain(Hint),
        b"no_sanitize_address" | b"no_sanitize_thread" | b"no_sanitize_undefined" => Form::Plain(Hint),
        b"no_address_safety_analysis" | b"no_sanitize_coverage" | b"no_profile_instrument_function" => {
            Form::Plain(Hint)
        }
        b"no_split_stack" | b"no_stack_limit" | b"nocf_check" | b"uninitialized" | b"tainted_args" => Form::Plain(Hint),
        b"no_sanitize" | b"simd" | b"warn_if_not_aligned" => Form::Dropped,
        b"target_clones" | b"warn_unused" | b"sysv_abi" | b"gcc_struct" | b"cdecl" => Form::Dropped,
        b"regparm" => Form::Registers,
        b"stdcall" => Form::Plain(Convention(tree::Convention::Usual { registers: 0, callee_pops: true })),
        b"fastcall" => Form::Plain(Convention(tree::Convention::Fast { registers: 2 })),
        b"thiscall" => Form::Plain(Convention(tree::Convention::Fast { registers: 1 })),
        b"pcs" | b"sseregparm" | b"callee_pop_aggregate_return" | b"isr" => Form::Refused,
        b"ms_abi" | b"ms_struct" | b"interrupt" | b"noinit" => Form::Refused,
        b"persistent" | b"stack_protect" | b"zero_call_used_regs" | b"patchable_function_entry" => Form::Refused,
        b"no_caller_saved_registers" | b"ms_hook_prologue" => Form::Refused,
        b"indirect_branch" | b"function_return" | b"aarch64_vector_pcs" => Form::Refused,
        _ => return None,
    })
}

/// With the version that `__has_c_attribute` gives.
pub(super) fn standard_attribute(name: &[u8]) -> Option<(Form, u32)> {
    Some(match without_underscores(name) {
        b"deprecated" => (Form::Deprecated { is_unavailable: false }, 201904),
        b"fallthrough" => (Form::Plain(Attribute::Fallthrough), 201904),
        b"maybe_unused" => (Form::Plain(Attribute::Unused), 201904),
        b"nodiscard" => (Form::Nodiscard, 202003),
        b"noreturn" | b"_Noreturn" => (Form::Plain(Attribute::NoReturn), 202202),
        b"unsequenced" | b"reproducible" => (Form::Plain(Attribute::Effectless), 202207),
        _ => return None,
    })
}

fn without_gnu_prefix(name: &[u8]) -> Option<&[u8]> {
    name.strip_prefix(b"gnu::").or_else(|| name.strip_prefix(b"__gnu__::"))
}

/// `__has_attribute`
pub(crate) fn gnu_attribute_version(name: &[u8]) -> u32 {
    let form = gnu_attribute(without_gnu_prefix(name).unwrap_or(name));
    form.is_some_and(|form| !matches!(form, Form::Refused)).into()
}

/// `__has_c_attribute`
pub(crate) fn standard_attribute_version(name: &[u8]) -> u32 {
    match without_gnu_prefix(name) {
        Some(name) => gnu_attribute_version(name),
        None => standard_attribute(name).map_or(0, |(_, version)| version),
    }
}
