//! The C library's functions that the compiler knows: those that have a `__builtin_` form, and whose
//! type it can supply when a program forgets the header.
//!
//! A signature is a letter for the result and one for each parameter; see `lettered_type` in `library_call.rs`.

use crate::tree::*;

#[derive(Clone, Copy)]
pub(crate) struct LibraryFunction {
    pub header: &'static str,
    pub signature: &'static str,
    /// What `r` and `k` stand for in the signature.
    pub real: FloatKind,
}

/// Gives the signatures of one header's functions.
type Header = fn(&[u8]) -> Option<&'static str>;

pub(crate) fn find(name: &[u8]) -> Option<LibraryFunction> {
    let plain = |header, signature| LibraryFunction { header, signature, real: FloatKind::Double };
    let headers: [(_, Header); 4] =
        [("string.h", string), ("stdio.h", stdio), ("stdlib.h", stdlib), ("ctype.h", ctype)];
    let listed = headers.into_iter().find_map(|(header, signature)| Some(plain(header, signature(name)?)));
    listed.or_else(|| other(name).map(|(header, signature)| plain(header, signature))).or_else(|| {
        let (signature, real) = in_family(name, math)?;
        Some(LibraryFunction { header: if signature.contains('k') { "complex.h" } else { "math.h" }, signature, real })
    })
}

/// Looks up a name that ends in the suffix of a floating type, as `sinf` and `sinf128` do, or in none.
pub(super) fn in_family<T>(name: &[u8], stem: fn(&[u8]) -> Option<T>) -> Option<(T, FloatKind)> {
    stem(name).map(|found| (found, FloatKind::Double)).or_else(|| {
        let (name, kind) = match name {
            [name @ .., b'f'] => (name, FloatKind::Float),
            [name @ .., b'l'] => (name, FloatKind::LongDouble),
            [name @ .., b'q'] => (name, FloatKind::Float128),
            _ => {
                let start = name.iter().rposition(|&byte| byte == b'f')?;
                (&name[..start], FloatKind::numbered(&name[start + 1..])?)
            }
        };
        Some((stem(name)?, kind))
    })
}

fn string(name: &[u8]) -> Option<&'static str> {
    Some(match name {
        b"memcpy" | b"memmove" | b"mempcpy" => "ppPz",
        b"memset" => "ppiz",
        b"memchr" => "pPiz",
        b"memcmp" | b"bcmp" => "iPPz",
        b"bcopy" => "vPpz",
        b"bzero" => "vpz",
        b"strlen" => "zS",
        b"strnlen" => "zSz",
        b"strcpy" | b"stpcpy" | b"strcat" => "ssS",
        b"strncpy" | b"stpncpy" | b"strncat" => "ssSz",
        b"strcmp" | b"strcasecmp" => "iSS",
        b"strncmp" | b"strncasecmp" => "iSSz",
        b"strchr" | b"strrchr" | b"index" | b"rindex" => "sSi",
        b"strstr" | b"strpbrk" => "sSS",
        b"strspn" | b"strcspn" => "zSS",
        b"strdup" => "sS",
        b"strndup" => "sSz",
        b"__memcpy_chk" | b"__memmove_chk" | b"__mempcpy_chk" => "ppPzz",
        b"__memset_chk" => "ppizz",
        b"__strcpy_chk" | b"__stpcpy_chk" | b"__strcat_chk" => "ssSz",
        b"__strncpy_chk" | b"__stpncpy_chk" | b"__strncat_chk" => "ssSzz",
        _ => return None,
    })
}

fn stdio(name: &[u8]) -> Option<&'static str> {
    Some(match name.strip_suffix(b"_unlocked").unwrap_or(name) {
        b"printf" | b"scanf" => "iS.",
        b"fprintf" | b"fscanf" => "ipS.",
        b"sprintf" => "isS.",
        b"snprintf" => "iszS.",
        b"sscanf" => "iSS.",
        b"vprintf" | b"vscanf" => "iSa",
        b"vfprintf" | b"vfscanf" => "ipSa",
        b"vsprintf" => "isSa",
        b"vsnprintf" => "iszSa",
        b"vsscanf" => "iSSa",
        b"puts" => "iS",
        b"putchar" => "ii",
        b"fputc" | b"putc" => "iip",
        b"fputs" => "iSp",
        b"fwrite" => "zPzzp",
        b"__printf_chk" => "iiS.",
        b"__fprintf_chk" => "ipiS.",
        b"__sprintf_chk" => "isizS.",
        b"__snprintf_chk" => "iszizS.",
        b"__vprintf_chk" => "iiSa",
        b"__vfprintf_chk" => "ipiSa",
        b"__vsprintf_chk" => "isizSa",
        b"__vsnprintf_chk" => "iszizSa",
        _ => return None,
    })
}

fn stdlib(name: &[u8]) -> Option<&'static str> {
    Some(match name {
        b"abort" => "v",
        b"exit" | b"_Exit" => "vi",
        b"malloc" => "pz",
        b"calloc" | b"aligned_alloc" => "pzz",
        b"realloc" => "ppz",
        b"posix_memalign" => "ipzz",
        b"free" => "vp",
        b"abs" => "ii",
        b"labs" => "ll",
        b"llabs" => "xx",
        _ => return None,
    })
}

fn ctype(name: &[u8]) -> Option<&'static str> {
    match name {
        b"isalnum" | b"isalpha" | b"isascii" | b"isblank" | b"iscntrl" | b"isdigit" | b"isgraph" | b"islower" => {
            Some("ii")
        }
        b"isprint" | b"ispunct" | b"isspace" | b"isupper" | b"isxdigit" | b"toascii" | b"tolower" | b"toupper" => {
            Some("ii")
        }
        _ => None,
    }
}

fn other(name: &[u8]) -> Option<(&'static str, &'static str)> {
    Some(match name {
        b"alloca" => ("alloca.h", "pz"),
        b"imaxabs" => ("inttypes.h", "qq"),
        b"ffs" => ("strings.h", "ii"),
        b"ffsl" => ("strings.h", "il"),
        b"ffsll" => ("strings.h", "ix"),
        b"_exit" => ("unistd.h", "vi"),
        b"fork" => ("unistd.h", "i"),
        b"execl" | b"execle" | b"execlp" => ("unistd.h", "iSS."),
        b"strftime" => ("time.h", "zszSP"),
        b"feclearexcept" | b"feraiseexcept" | b"fetestexcept" | b"fesetround" => ("fenv.h", "ii"),
        b"fegetround" => ("fenv.h", "i"),
        _ => return None,
    })
}

fn math(stem: &[u8]) -> Option<&'static str> {
    Some(match stem {
        b"sin" | b"cos" | b"tan" | b"asin" | b"acos" | b"atan" | b"sinh" | b"cosh" | b"tanh" | b"asinh" => "rr",
        b"acosh" | b"atanh" | b"exp" | b"exp2" | b"exp10" | b"expm1" | b"log" | b"log2" | b"log10" | b"log1p" => "rr",
        b"logb" | b"sqrt" | b"cbrt" | b"fabs" | b"ceil" | b"floor" | b"trunc" | b"round" | b"roundeven" => "rr",
        b"rint" | b"nearbyint" | b"erf" | b"erfc" | b"lgamma" | b"tgamma" | b"significand" => "rr",
        b"j0" | b"j1" | b"y0" | b"y1" | b"gamma" | b"pow10" => "rr",
        b"pow" | b"atan2" | b"hypot" | b"fmod" | b"remainder" | b"drem" | b"copysign" | b"nextafter" => "rrr",
        b"fmin" | b"fmax" | b"fdim" | b"scalb" => "rrr",
        b"fma" => "rrrr",
        b"ldexp" | b"scalbn" => "rri",
        b"scalbln" => "rrl",
        b"jn" | b"yn" => "rir",
        b"frexp" => "rri*",
        b"modf" => "rrr*",
        b"remquo" => "rrri*",
        b"sincos" => "vrr*r*",
        b"ilogb" => "ir",
        b"lrint" | b"lround" => "lr",
        b"llrint" | b"llround" => "xr",
        b"nan" => "rS",
        b"creal" | b"cimag" | b"cabs" | b"carg" => "rk",
        b"conj" | b"cproj" | b"cexp" | b"clog" | b"csqrt" | b"csin" | b"ccos" | b"ctan" | b"casin" | b"cacos" => "kk",
        b"catan" | b"csinh" | b"ccosh" | b"ctanh" | b"casinh" | b"cacosh" | b"catanh" => "kk",
        b"cpow" => "kkk",
        _ => return None,
    })
}

/// Names that ISO C leaves to the program, so that only GNU C may assume their meaning.
pub(super) fn is_extension(name: &[u8]) -> bool {
    const NAMES: &str = "alloca bcmp bcopy bzero index rindex ffs ffsl ffsll fork execl execle execlp _exit stpcpy \
        stpncpy posix_memalign gamma drem scalb pow10 j0 j1 jn y0 y1 yn";
    NAMES.split(' ').any(|known| known.as_bytes() == name)
}

/// The format attribute that a function of `printf`'s or `scanf`'s family has without saying so.
pub(super) fn format_of(name: &[u8], signature: &str) -> Option<Format> {
    let holds = |word: &[u8]| name.windows(word.len()).any(|window| window == word);
    let style = if holds(b"printf") { FormatStyle::Printf } else { holds(b"scanf").then_some(FormatStyle::Scanf)? };
    let template = signature.len() as u8 - 2;
    Some(Format { style, template, first_value: if signature.ends_with('.') { template + 1 } else { 0 } })
}
