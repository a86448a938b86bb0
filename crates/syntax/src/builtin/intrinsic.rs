//! The table of builtins that are more than a call to the library.

use super::library::in_family;
use crate::tree::{AtomicOperation, BinaryOperator, Builtin, Comparison, FloatKind};

#[derive(Clone, Copy)]
pub(super) enum Intrinsic {
    /// Its arguments are not all expressions.
    Special(Special),
    /// Its arguments are converted as a signature says; see the library's table for the letters.
    Typed(Typed, &'static str, FloatKind),
    /// It takes from so many to so many arguments, of whatever types they have.
    Generic(Generic, u8, u8),
}

#[derive(Clone, Copy)]
pub(super) enum Special {
    VaStart,
    VaArg,
    Offset,
    TypesCompatible,
    Choose,
    HasAttribute,
    IsConstant,
    ClassifyType,
    ObjectSize,
    ConvertVector,
    TypeGenericMath,
}

#[derive(Clone, Copy)]
pub(super) enum Typed {
    /// A node of the tree, with these arguments.
    Node(Builtin),
    /// The same, and the arguments must be constants.
    Levelled(Builtin),
    Expect,
    AlignedAlloca,
    Prefetch,
    /// Its value is its first argument's.
    Identity,
    AssumeAligned,
    Infinity,
    NotANumber {
        is_quiet: bool,
    },
    IntegerAbsolute,
    StringLength,
    StringCompare,
    Part {
        imaginary: bool,
    },
    Conjugate,
    IntegerPower,
    ClearCache,
    Line,
    File,
    Function,
}

#[derive(Clone, Copy)]
pub(super) enum Generic {
    VaEnd,
    VaCopy,
    ClearPadding,
    Classify(Class),
    /// `None` asks whether the operands are unordered.
    Compare(Option<Comparison>),
    Complex,
    Overflow(BinaryOperator),
    OverflowTest(BinaryOperator),
    Shuffle,
    ShuffleVector,
    Identity,
    Atomic(Atomic),
    /// A `__sync` builtin, which takes no memory order.
    Sync(Sync),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Class {
    NotANumber,
    Infinite,
    SignedInfinite,
    Finite,
    Normal,
    Negative,
    /// `fpclassify`
    Any,
}

/// The forms that are `indirect` take and give their values through pointers.
#[derive(Clone, Copy)]
pub(super) enum Atomic {
    Load { indirect: bool },
    Store { indirect: bool },
    Exchange { indirect: bool },
    CompareExchange { indirect: bool },
    Update { operation: AtomicOperation, returns_new: bool },
    TestAndSet,
    Clear,
    IsLockFree { always: bool },
}

#[derive(Clone, Copy)]
pub(super) enum Sync {
    Update { operation: AtomicOperation, returns_new: bool },
    CompareAndSwap { returns_old: bool },
    Release,
    Synchronize,
}

pub(super) fn named(name: &[u8]) -> Option<Intrinsic> {
    if let Some(name) = name.strip_prefix(b"__builtin_") {
        special(name)
            .map(Intrinsic::Special)
            .or_else(|| generic(name))
            .or_else(|| typed(name))
            .or_else(|| for_library(name))
    } else if let Some(name) = name.strip_prefix(b"__atomic_") {
        atomic(name)
    } else {
        sync(without_size(name.strip_prefix(b"__sync_")?).0)
    }
}

fn special(name: &[u8]) -> Option<Special> {
    Some(match name {
        b"va_start" | b"c23_va_start" => Special::VaStart,
        b"va_arg" => Special::VaArg,
        b"offsetof" => Special::Offset,
        b"types_compatible_p" => Special::TypesCompatible,
        b"choose_expr" => Special::Choose,
        b"has_attribute" => Special::HasAttribute,
        b"constant_p" => Special::IsConstant,
        b"classify_type" => Special::ClassifyType,
        b"object_size" | b"dynamic_object_size" => Special::ObjectSize,
        b"convertvector" => Special::ConvertVector,
        b"tgmath" => Special::TypeGenericMath,
        _ => return None,
    })
}

fn generic(name: &[u8]) -> Option<Intrinsic> {
    use Generic::*;
    let (generic, least, most) = match name {
        b"va_end" => (VaEnd, 1, 1),
        b"va_copy" => (VaCopy, 2, 2),
        b"isnan" | b"isnanf" | b"isnanl" => (Classify(Class::NotANumber), 1, 1),
        b"isinf" | b"isinff" | b"isinfl" | b"isinf_sign" => {
            (Classify(if name == b"isinf_sign" { Class::SignedInfinite } else { Class::Infinite }), 1, 1)
        }
        b"isfinite" | b"finite" | b"finitef" | b"finitel" => (Classify(Class::Finite), 1, 1),
        b"isnormal" => (Classify(Class::Normal), 1, 1),
        b"signbit" | b"signbitf" | b"signbitl" => (Classify(Class::Negative), 1, 1),
        b"fpclassify" => (Classify(Class::Any), 6, 6),
        b"isless" => (Compare(Some(Comparison::Less)), 2, 2),
        b"islessequal" => (Compare(Some(Comparison::LessOrEqual)), 2, 2),
        b"isgreater" => (Compare(Some(Comparison::Greater)), 2, 2),
        b"isgreaterequal" => (Compare(Some(Comparison::GreaterOrEqual)), 2, 2),
        b"islessgreater" => (Compare(Some(Comparison::NotEqual)), 2, 2),
        b"isunordered" => (Compare(None), 2, 2),
        b"clear_padding" => (ClearPadding, 1, 1),
        b"complex" => (Complex, 2, 2),
        b"shuffle" => (Shuffle, 2, 3),
        b"shufflevector" => (ShuffleVector, 3, u8::MAX),
        b"assoc_barrier" => (Identity, 1, 1),
        _ => match name.strip_suffix(b"_overflow_p") {
            Some(operator) => (OverflowTest(overflow_operator(operator)?), 3, 3),
            None => (Overflow(overflow_operator(name.strip_suffix(b"_overflow")?)?), 3, 3),
        },
    };
    Some(Intrinsic::Generic(generic, least, most))
}

fn overflow_operator(name: &[u8]) -> Option<BinaryOperator> {
    match name {
        b"add" => Some(BinaryOperator::Add),
        b"sub" => Some(BinaryOperator::Subtract),
        b"mul" => Some(BinaryOperator::Multiply),
        _ => None,
    }
}

fn typed(name: &[u8]) -> Option<Intrinsic> {
    use Typed::*;
    let (typed, signature) = match name {
        b"expect" => (Expect, "lll"),
        b"expect_with_probability" => (Expect, "lllr"),
        b"unreachable" => (Node(Builtin::Unreachable), "v"),
        b"trap" => (Node(Builtin::Trap), "v"),
        b"alloca_with_align" => (AlignedAlloca, "pzz"),
        b"alloca_with_align_and_max" => (AlignedAlloca, "pzzz"),
        b"stack_save" => (Node(Builtin::StackSave), "p"),
        b"stack_restore" => (Node(Builtin::StackRestore), "vp"),
        b"prefetch" => (Prefetch, "vV."),
        b"frame_address" => (Levelled(Builtin::FrameAddress), "pI"),
        b"return_address" => (Levelled(Builtin::ReturnAddress), "pI"),
        b"extract_return_addr" | b"frob_return_addr" => (Identity, "pp"),
        b"assume_aligned" => (AssumeAligned, "pPz."),
        b"apply_args" => (Node(Builtin::ApplyArguments), "p"),
        b"apply" => (Node(Builtin::Apply), "pppz"),
        b"return" => (Node(Builtin::ReturnApplied), "vp"),
        b"setjmp" => (Node(Builtin::SetJump), "ip"),
        b"longjmp" => (Node(Builtin::LongJump), "vpi"),
        b"va_arg_pack" => (Node(Builtin::VaArgPack), "i"),
        b"va_arg_pack_len" => (Node(Builtin::VaArgPackLength), "i"),
        b"bswap16" => (Node(Builtin::ByteSwap), "HH"),
        b"bswap32" => (Node(Builtin::ByteSwap), "II"),
        b"bswap64" => (Node(Builtin::ByteSwap), "QQ"),
        b"bswap128" => (Node(Builtin::ByteSwap), "OO"),
        b"__clear_cache" => (ClearCache, "vpp"),
        b"LINE" => (Line, "i"),
        b"FILE" => (File, "S"),
        b"FUNCTION" => (Function, "S"),
        _ => {
            let floating =
                || in_family(name, floating).map(|((typed, signature), real)| Intrinsic::Typed(typed, signature, real));
            return bit_count(name).or_else(|| sized_overflow(name)).or_else(floating);
        }
    };
    Some(Intrinsic::Typed(typed, signature, FloatKind::Double))
}

/// Splits off the `l` or `ll` that names the operand's type: 0 for `int`, up to 2 for `long long`.
fn without_length(name: &[u8]) -> (&[u8], usize) {
    match name {
        [b'm', b'u', b'l', rest @ ..] if rest.iter().all(|&byte| byte == b'l') => (b"mul", rest.len().min(2)),
        [stem @ .., b'l', b'l'] => (stem, 2),
        [stem @ .., b'l'] => (stem, 1),
        _ => (name, 0),
    }
}

fn bit_count(name: &[u8]) -> Option<Intrinsic> {
    let (stem, length) = without_length(name);
    let builtin = match stem {
        b"clz" => Builtin::CountLeadingZeros,
        b"ctz" => Builtin::CountTrailingZeros,
        b"popcount" => Builtin::CountOnes,
        b"parity" => Builtin::Parity,
        b"ffs" => Builtin::FindFirstSet,
        b"clrsb" => Builtin::CountRedundantSignBits,
        _ => return None,
    };
    Some(Intrinsic::Typed(Typed::Node(builtin), ["iI", "iL", "iX"][length], FloatKind::Double))
}

/// `sadd_overflow`, `umull_overflow` and the like.
fn sized_overflow(name: &[u8]) -> Option<Intrinsic> {
    let (sign, rest) = name.strip_suffix(b"_overflow")?.split_first()?;
    let (stem, length) = without_length(rest);
    let signatures = match sign {
        b's' => ["biii*", "blll*", "bxxx*"],
        b'u' => ["bIII*", "bLLL*", "bXXX*"],
        _ => return None,
    };
    Some(Intrinsic::Typed(
        Typed::Node(Builtin::Overflow(overflow_operator(stem)?)),
        signatures[length],
        FloatKind::Double,
    ))
}

fn floating(stem: &[u8]) -> Option<(Typed, &'static str)> {
    Some(match stem {
        b"inf" | b"huge_val" => (Typed::Infinity, "r"),

        b"nans" => (Typed::NotANumber { is_quiet: false }, "rS"),
        b"powi" => (Typed::IntegerPower, "rri"),
        _ => return None,
    })
}

/// The library's functions that gcc expands in line even without optimization. Programs come to
/// depend on that: they use them in initializers, or link without libm.
pub(super) fn for_library(name: &[u8]) -> Option<Intrinsic> {
    let stem = |stem: &[u8]| match stem {
        b"fabs" => Some((Typed::Node(Builtin::AbsoluteValue), "rr")),
        b"copysign" => Some((Typed::Node(Builtin::CopySign), "rrr")),
        b"nan" => Some((Typed::NotANumber { is_quiet: true }, "rS")),
        b"creal" => Some((Typed::Part { imaginary: false }, "rk")),
        b"cimag" => Some((Typed::Part { imaginary: true }, "rk")),
        b"conj" => Some((Typed::Conjugate, "kk")),
        _ => None,
    };
    let (typed, signature) = match name {
        b"alloca" => (Typed::Node(Builtin::Alloca), "pz"),
        b"abs" => (Typed::IntegerAbsolute, "ii"),
        b"labs" => (Typed::IntegerAbsolute, "ll"),
        b"llabs" => (Typed::IntegerAbsolute, "xx"),
        b"imaxabs" => (Typed::IntegerAbsolute, "qq"),
        b"strlen" => (Typed::StringLength, "zS"),
        b"strcmp" => (Typed::StringCompare, "iSS"),
        _ => return in_family(name, stem).map(|((typed, signature), real)| Intrinsic::Typed(typed, signature, real)),
    };
    Some(Intrinsic::Typed(typed, signature, FloatKind::Double))
}

/// Splits off a suffix such as `_n` or `_4`. The pointer's type tells the size anyway.
fn without_size(name: &[u8]) -> (&[u8], bool) {
    let stem = [&b"_n"[..], b"_1", b"_2", b"_4", b"_8", b"_16"].iter().find_map(|suffix| name.strip_suffix(*suffix));
    (stem.unwrap_or(name), stem.is_some())
}

/// `fetch_add` or `add_fetch`, where `link` is what stands between the words.
fn update(name: &[u8], link: &[u8]) -> Option<(AtomicOperation, bool)> {
    let before = name.strip_suffix(b"fetch").and_then(|name| name.strip_suffix(link));
    let operation = match before.or_else(|| name.strip_prefix(b"fetch")?.strip_prefix(link))? {
        b"add" => AtomicOperation::Add,
        b"sub" => AtomicOperation::Subtract,
        b"and" => AtomicOperation::And,
        b"or" => AtomicOperation::Or,
        b"xor" => AtomicOperation::Xor,
        b"nand" => AtomicOperation::Nand,
        _ => return None,
    };
    Some((operation, before.is_some()))
}

fn atomic(name: &[u8]) -> Option<Intrinsic> {
    let fence = |builtin| Some(Intrinsic::Typed(Typed::Node(builtin), "vi", FloatKind::Double));
    let (stem, is_sized) = without_size(name);
    let indirect = !is_sized;
    let (atomic, count) = match stem {
        b"thread_fence" => return fence(Builtin::ThreadFence),
        b"signal_fence" => return fence(Builtin::SignalFence),
        b"load" => (Atomic::Load { indirect }, 2 + u8::from(indirect)),
        b"store" => (Atomic::Store { indirect }, 3),
        b"exchange" => (Atomic::Exchange { indirect }, 3 + u8::from(indirect)),
        b"compare_exchange" => (Atomic::CompareExchange { indirect }, 6),
        b"test_and_set" => (Atomic::TestAndSet, 2),
        b"clear" => (Atomic::Clear, 2),
        b"always_lock_free" => (Atomic::IsLockFree { always: true }, 2),
        b"is_lock_free" => (Atomic::IsLockFree { always: false }, 2),
        _ => update(stem, b"_").map(|(operation, returns_new)| (Atomic::Update { operation, returns_new }, 3))?,
    };
    Some(Intrinsic::Generic(Generic::Atomic(atomic), count, count))
}

/// Any further arguments name the variables to protect, and gcc ignores them too.
fn sync(name: &[u8]) -> Option<Intrinsic> {
    let (sync, count) = match name {
        b"bool_compare_and_swap" => (Sync::CompareAndSwap { returns_old: false }, 3),
        b"val_compare_and_swap" => (Sync::CompareAndSwap { returns_old: true }, 3),
        b"lock_test_and_set" => (Sync::Update { operation: AtomicOperation::Exchange, returns_new: false }, 2),
        b"lock_release" => (Sync::Release, 1),
        b"synchronize" => (Sync::Synchronize, 0),
        _ => update(name, b"_and_").map(|(operation, returns_new)| (Sync::Update { operation, returns_new }, 2))?,
    };
    Some(Intrinsic::Generic(Generic::Sync(sync), count, u8::MAX))
}
