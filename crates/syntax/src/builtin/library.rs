//! The C library's functions that the compiler knows: those that have a `__builtin_` form, and whose
//! type it can supply when a program forgets the header.
//!
//! A signature is a letter for the result and one for each parameter; see [`Parser::lettered_type`].

use crate::Parser;
use crate::constant::mathematics::Operation;
use crate::tree::*;
use base::name::Name;
use base::source::Position;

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
fn is_extension(name: &[u8]) -> bool {
    const NAMES: &str = "alloca bcmp bcopy bzero index rindex ffs ffsl ffsll fork execl execle execlp _exit stpcpy \
        stpncpy posix_memalign gamma drem scalb pow10 j0 j1 jn y0 y1 yn";
    NAMES.split(' ').any(|known| known.as_bytes() == name)
}

/// The format attribute that a function of `printf`'s or `scanf`'s family has without saying so.
fn format_of(name: &[u8], signature: &str) -> Option<Format> {
    let holds = |word: &[u8]| name.windows(word.len()).any(|window| window == word);
    let style = if holds(b"printf") { FormatStyle::Printf } else { holds(b"scanf").then_some(FormatStyle::Scanf)? };
    let template = signature.len() as u8 - 2;
    Some(Format { style, template, first_value: if signature.ends_with('.') { template + 1 } else { 0 } })
}

impl Parser<'_> {
    fn lettered_type(&mut self, letter: u8, real: FloatKind) -> Type {
        let types = &mut self.unit.types;
        match letter {
            b'v' => Type::VOID,
            b'b' => Type::BOOL,
            b'i' => Type::INT,
            b'l' => Type::LONG,
            b'x' => Type::LONG_LONG,
            b'q' => types.integer_of_size(8, true).unwrap_or(Type::LONG_LONG),
            b'z' => types.size_type(),
            b'H' => Type::integer(IntegerKind::UnsignedShort),
            b'O' => Type::integer(IntegerKind::UnsignedInt128),
            b'I' | b'L' | b'X' | b'Q' => {
                let signed = self.lettered_type(letter.to_ascii_lowercase(), real);
                self.types().with_sign(signed, false)
            }
            b'r' => Type::float(real),
            b'k' => types.complex_of(Type::float(real)),
            b'p' => types.pointer_to(Type::VOID),
            b'P' => types.pointer_to(Type::VOID.qualified(Qualifiers::CONST)),
            b'V' => types.pointer_to(Type::VOID.qualified(Qualifiers::CONST.and(Qualifiers::VOLATILE))),
            b's' => types.pointer_to(Type::CHAR),
            b'S' => types.pointer_to(Type::CHAR.qualified(Qualifiers::CONST)),
            b'a' => types.element(self.predefined.va_list).map_or(self.predefined.va_list, |tag| types.pointer_to(tag)),
            _ => unreachable!("no type has the letter {}", letter as char),
        }
    }

    /// A `*` makes a pointer of the type before it, and a final `.` makes the function variadic.
    pub(super) fn lettered_signature(&mut self, letters: &'static str, real: FloatKind) -> Signature {
        if let Some(&signature) = self.predefined.signatures.get(&(letters, real)) {
            return signature;
        }
        let mut types = Vec::new();
        for letter in letters.trim_end_matches('.').bytes() {
            let ty = match types.pop_if(|_| letter == b'*') {
                Some(pointee) => self.unit.types.pointer_to(pointee),
                None => self.lettered_type(letter, real),
            };
            types.push(ty);
        }
        let parameters = self.unit.types.type_lists.add(types[1..].iter().copied());
        let signature = Signature {
            result: types[0],
            parameters,
            is_variadic: letters.ends_with('.'),
            has_prototype: true,
            no_return: false,
            convention: Default::default(),
        };
        self.predefined.signatures.insert((letters, real), signature);
        signature
    }

    fn function_type_of(&mut self, function: LibraryFunction) -> Type {
        let signature = self.lettered_signature(function.signature, function.real);
        self.unit.types.function(signature)
    }

    /// What the plain name means in the library, unless an option says not to assume so.
    fn assumed_meaning(&self, name: Name) -> Option<LibraryFunction> {
        let (language, name) = (&self.context().language, self.bytes(name));
        let is_disabled = language.disabled_builtins.iter().any(|disabled| disabled.as_bytes() == name);
        find(name)
            .filter(|_| language.builtins && language.hosted && !is_disabled && (language.gnu || !is_extension(name)))
    }

    pub(crate) fn library_type(&mut self, name: Name) -> Option<Type> {
        self.assumed_meaning(name).map(|function| self.function_type_of(function))
    }

    /// Finds out, when a function is first named, whether it is one that the compiler knows.
    pub(crate) fn recognize_function(&mut self, id: SymbolId) {
        let symbol = &self.unit.symbols[id];
        let (Some(name), Some(declared)) = (symbol.name, self.types().signature(symbol.ty)) else { return };
        if symbol.linkage != Linkage::External {
            return self.file.awaited.extend((!symbol.is_defined()).then_some(id));
        }
        let spelling = self.bytes(name);
        let bare = spelling.strip_prefix(b"__").or(spelling.strip_prefix(b"_")).unwrap_or(spelling);
        let returns_twice = matches!(bare, b"setjmp" | b"sigsetjmp" | b"vfork" | b"getcontext" | b"savectx");
        let is_builtin = super::intrinsic::named(spelling).is_some();
        let meaning = self.assumed_meaning(name).filter(|&function| self.resembles(declared, function));
        let symbol = &mut self.unit.symbols[id];
        symbol.attributes.returns_twice |= returns_twice;
        symbol.history.is_builtin = is_builtin;
        if let Some(function) = meaning {
            self.describe_library_function(id, name, function);
            self.unit.symbols[id].history.is_builtin = super::intrinsic::for_library(self.bytes(name)).is_some();
        }
    }

    /// Whether a declaration passes and returns its values as the library's function does.
    fn resembles(&mut self, declared: Signature, function: LibraryFunction) -> bool {
        let known = self.lettered_signature(function.signature, function.real);
        let types = self.types();
        let are_alike = |(&ours, &theirs): (&Type, &Type)| {
            types.size(ours) == types.size(theirs)
                && types.is_pointer(ours) == types.is_pointer(theirs)
                && types.is_float(ours) == types.is_float(theirs)
        };
        let (ours, theirs) = (&types.type_lists[declared.parameters], &types.type_lists[known.parameters]);
        are_alike((&declared.result, &known.result))
            && (!declared.has_prototype || ours.len() == theirs.len() && ours.iter().zip(theirs).all(are_alike))
    }

    fn describe_library_function(&mut self, id: SymbolId, name: Name, function: LibraryFunction) {
        let name = self.preprocessor.context().names.bytes(name);
        let symbol = &mut self.unit.symbols[id];
        symbol.is_library = true;
        if function.header == "math.h" {
            symbol.history.mathematics = in_family(name, Operation::named).map(|(operation, _)| operation);
        }
        symbol.attributes.no_return |= matches!(name, b"abort" | b"exit" | b"_exit" | b"_Exit");
        symbol.advice.format = symbol.advice.format.or_else(|| format_of(name, function.signature));
    }

    /// The function that `__builtin_NAME` calls, with the library's type whatever the program declared.
    pub(super) fn library_node(
        &mut self,
        spelling: &[u8],
        function: LibraryFunction,
        position: Position,
    ) -> ExpressionId {
        let (name, ty) = (self.intern(spelling), self.function_type_of(function));
        let declared = self.linked_symbol(name).filter(|&id| self.types().is_function(self.unit.symbols[id].ty));
        let id = declared.unwrap_or_else(|| self.assume_function(name, Position::NOWHERE, ty));
        if self.unit.symbols[id].history.is_assumed {
            self.describe_library_function(id, name, function);
        }
        let node = self.symbol_node(id, position);
        self.unit.bodies.expressions[node].ty = ty;
        node
    }

    /// A function of the compiler's support library, libgcc or libatomic.
    pub(super) fn support_call(
        &mut self,
        name: &str,
        signature: &'static str,
        real: FloatKind,
        arguments: &[ExpressionId],
        position: Position,
    ) -> ExpressionId {
        let callee = self.library_node(name.as_bytes(), LibraryFunction { header: "", signature, real }, position);
        self.call_with(callee, arguments, position)
    }
}
