//! What the programmer may have meant by a name that means nothing.

use crate::Parser;
use crate::builtin::library;
use crate::report::messages;
use crate::scope::Meaning;
use crate::tree::Type;
use base::diagnostic::Message;
use base::name::Name;
use base::source::Position;

messages! {
    MISSING_HEADER = note("'{}' is declared in <{}>; add '#include <{}>'");
}

/// The headers of the standard names that are not functions.
const HEADERS: &[(&str, &str)] = &[
    ("assert.h", "assert static_assert"),
    ("errno.h", "errno EDOM ERANGE EINVAL ENOMEM ENOENT EINTR EAGAIN EEXIST EACCES"),
    ("float.h", "FLT_MAX FLT_MIN FLT_EPSILON DBL_MAX DBL_MIN DBL_EPSILON LDBL_MAX LDBL_MIN"),
    ("inttypes.h", "PRId32 PRIu32 PRIx32 PRId64 PRIu64 PRIx64"),
    ("limits.h", "CHAR_BIT CHAR_MAX CHAR_MIN UCHAR_MAX SHRT_MAX SHRT_MIN USHRT_MAX INT_MAX INT_MIN UINT_MAX"),
    ("limits.h", "LONG_MAX LONG_MIN ULONG_MAX LLONG_MAX LLONG_MIN ULLONG_MAX PATH_MAX"),
    ("math.h", "INFINITY NAN HUGE_VAL M_PI M_E isfinite"),
    ("setjmp.h", "jmp_buf setjmp longjmp"),
    ("signal.h", "signal raise sig_atomic_t SIGINT SIGTERM SIGSEGV SIGABRT"),
    ("stdarg.h", "va_list va_start va_arg va_end va_copy"),
    ("stdbool.h", "bool true false"),
    ("stddef.h", "NULL size_t ptrdiff_t wchar_t offsetof max_align_t"),
    ("stdint.h", "int8_t int16_t int32_t int64_t uint8_t uint16_t uint32_t uint64_t intptr_t uintptr_t"),
    ("stdint.h", "intmax_t uintmax_t SIZE_MAX INT32_MAX INT32_MIN UINT32_MAX INT64_MAX INT64_MIN UINT64_MAX"),
    ("stdio.h", "FILE EOF BUFSIZ stdin stdout stderr SEEK_SET SEEK_CUR SEEK_END fopen fclose fflush fgets fgetc"),
    ("stdio.h", "getc getchar fread fseek ftell feof ferror perror remove rename"),
    ("stdlib.h", "EXIT_SUCCESS EXIT_FAILURE RAND_MAX atoi atol atof strtol strtoul strtod rand srand qsort"),
    ("stdlib.h", "bsearch getenv system atexit"),
    ("string.h", "strerror strtok"),
    ("sys/types.h", "ssize_t off_t pid_t"),
    ("time.h", "time_t clock_t time clock CLOCKS_PER_SEC"),
    ("unistd.h", "read write close sleep usleep getpid"),
];

fn header_of(name: &[u8]) -> Option<&'static str> {
    let listed = HEADERS.iter().find(|(_, names)| names.split(' ').any(|known| known.as_bytes() == name));
    listed.map(|&(header, _)| header).or_else(|| library::find(name).map(|function| function.header))
}

impl Parser<'_> {
    /// `; did you mean 'x'?` for the candidate most like `name`, or nothing if none is close. Of equals,
    /// the first wins.
    #[cold]
    pub(crate) fn did_you_mean(&mut self, name: Name, candidates: &[Name]) -> String {
        let Some(left) = self.predefined.suggestions_left.checked_sub(1) else { return String::new() };
        self.predefined.suggestions_left = left;
        let closest = base::spelling::closest(self.bytes(name), candidates.iter().map(|&name| self.bytes(name)));
        closest.map_or(String::new(), |right| format!("; did you mean '{}'?", String::from_utf8_lossy(right)))
    }

    /// Reports a name with no meaning. The message takes the name and a suggestion, which is made among
    /// the names whose meaning `fits`.
    #[cold]
    pub(crate) fn report_unknown(
        &mut self,
        position: Position,
        message: Message,
        name: Name,
        fits: fn(Meaning) -> bool,
    ) {
        let header = header_of(self.bytes(name));
        let suggestion = if header.is_some() {
            String::new()
        } else {
            let declared = self.scopes.all().iter().rev().filter(|binding| fits(binding.meaning));
            let wants_type = fits(Meaning::Typedef(Type::INT));
            let keywords = self.tokens.keywords.all().filter(|(_, keyword)| keyword.begins_declaration() == wants_type);
            let candidates: Vec<Name> =
                declared.map(|binding| binding.name).chain(keywords.map(|(name, _)| name)).collect();
            self.did_you_mean(name, &candidates)
        };
        if self.report(position, message, &[&name, &suggestion])
            && let Some(header) = header
        {
            self.report(position, MISSING_HEADER, &[&name, &header, &header]);
        }
    }
}
