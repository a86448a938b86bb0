//! Everything that the preprocessor can say.

use base::diagnostic::{Kind, Message, Warning};

macro_rules! messages {
    ($($name:ident = $kind:ident $(($warning:ident))? $text:literal;)*) => {
        $(pub const $name: Message = Message { kind: Kind::$kind $((Warning::$warning))?, text: $text };)*
    };
}

messages! {
    // Tokens.
    NULL_CHARACTER = Warning(Unnamed) "null character ignored";
    UNTERMINATED_COMMENT = Error "unterminated comment";
    LINE_COMMENT = Error "C++ style comments are not allowed in ISO C90";
    GNU_LINE_COMMENT = Violation(Pedantic) "C++ style comments are not allowed in ISO C90";
    CONTINUED_COMMENT = Warning(Comment) "multi-line comment";
    NESTED_COMMENT = Warning(Comment) "\"/*\" within comment";
    UNTERMINATED_QUOTE = Violation(Unnamed) "missing terminating {} character";
    NOT_IN_IDENTIFIER = Error "universal character \\{} is not valid in an identifier";

    // Literals.
    INVALID_DIGIT = Error "invalid digit \"{}\" in integer constant";
    INVALID_SUFFIX = Error "invalid suffix \"{}\" on integer constant";
    EMPTY_CHARACTER = Error "empty character constant";
    LONG_CHARACTER = Warning(Unnamed) "character constant too long for its type";
    LONG_UTF8_CHARACTER = Error "character constant too long for its type";
    MULTIPLE_CHARACTERS = Warning(Multichar) "multi-character character constant";
    NOT_UTF8 = Error "a wide literal must be written in UTF-8";
    GNU_ESCAPE = Violation(Pedantic) "non-ISO-standard escape sequence '\\{}'";
    UNKNOWN_ESCAPE = Violation(Unnamed) "unknown escape sequence '\\{}'";
    EMPTY_HEX_ESCAPE = Error "\\x used with no following hex digits";
    ESCAPE_RANGE = Violation(Unnamed) "{} escape sequence out of range";
    INCOMPLETE_UNIVERSAL = Error "incomplete universal character name after \\{}";
    INVALID_UNIVERSAL = Error "\\{} is not a valid universal character";

    // Definitions.
    NO_MACRO_NAME = Error "no macro name given in #{} directive";
    BAD_MACRO_NAME = Error "macro names must be identifiers";
    RESERVED_MACRO_NAME = Error "'{}' cannot be used as a macro name";
    NO_SPACE_AFTER_NAME = Violation(Unnamed) "white space is required after the macro name";
    EXPECTED_PARAMETER = Error "expected a parameter name";
    TOO_MANY_PARAMETERS = Error "a macro may have at most 65535 parameters";
    DUPLICATE_PARAMETER = Error "duplicate macro parameter '{}'";
    UNCLOSED_PARAMETERS = Error "expected ')' to end the macro's parameters";
    NAMED_VARIADIC = Violation(VariadicMacros) "ISO C does not permit named variadic macros";
    EARLY_VARIADIC = Violation(VariadicMacros) "variadic macros were introduced in C99";
    PASTE_AT_END = Error "'##' needs an operand on each side";
    STRINGIZE_WITHOUT_PARAMETER = Error "'#' is not followed by a macro parameter";
    MISPLACED_OPTION = Error "'__VA_OPT__' must be followed by '(', and cannot be nested";
    UNCLOSED_OPTION = Error "unterminated '__VA_OPT__'";
    NOT_VARIADIC = Violation(Unnamed) "'{}' can only appear in the expansion of a variadic macro";
    REDEFINED = Violation(Unnamed) "\"{}\" redefined";
    PREVIOUS_DEFINITION = Note "this is the location of the previous definition";
    BUILTIN_REDEFINED = Warning(BuiltinMacroRedefined) "\"{}\" redefined";
    BUILTIN_UNDEFINED = Warning(BuiltinMacroRedefined) "undefining \"{}\"";
    UNUSED_MACRO = Warning(UnusedMacros) "macro '{}' is not used";

    // Expansion.
    TOO_FEW_ARGUMENTS = Error "too few arguments to macro '{}': {} given, but it needs {}";
    TOO_MANY_ARGUMENTS = Error "too many arguments to macro '{}': {} given, but it takes {}";
    NO_VARIABLE_ARGUMENTS = Violation(Pedantic) "before C23, the \"...\" of macro '{}' needs at least one argument";
    DEFINED_HERE = Note "macro '{}' defined here";
    UNCLOSED_CALL = Error "unterminated argument list invoking macro '{}'";
    INVALID_PASTE = Error "pasting \"{}\" and \"{}\" does not give a valid preprocessing token";
    FINAL_BACKSLASH = Warning(Unnamed) "invalid string literal, ignoring final '\\'";
    POISONED = Error "attempt to use poisoned '{}'";
    DATE_TIME = Warning(DateTime) "macro '{}' might prevent reproducible builds";
    OUTSIDE_DIRECTIVE = Error "'{}' used outside of a preprocessing directive";
    MALFORMED_QUERY = Error "'{}' needs a name in parentheses";
    NESTED_TOO_DEEPLY = Fatal "macro calls or operators are nested more than {} deep";
    TOO_MANY_TOKENS = Fatal "the expansion of this macro takes more than {} tokens";
    OUT_OF_ROOM = Fatal "{}";

    // Conditionals.
    WITHOUT_IF = Error "#{} without #if";
    AFTER_ELSE = Error "#{} after #else";
    CONDITIONAL_BEGAN = Note "the conditional began here";
    UNTERMINATED_CONDITIONAL = Error "unterminated #if";
    ENDIF_LABEL = Violation(EndifLabels) "extra tokens at end of #{} directive";
    EXPECTED_OPERATOR = Error "missing binary operator before token '{}'";
    EXPECTED_IN_CONDITION = Error "expected '{}' in preprocessor expression";
    MISSING_OPERAND = Error "expected a value in preprocessor expression";
    INVALID_OPERAND = Error "token '{}' is not valid here in a preprocessor expression";
    MALFORMED_DEFINED = Error "operator 'defined' requires an identifier, alone or in parentheses";
    DEFINED_FROM_MACRO = Warning(ExpansionToDefined) "this use of 'defined' may not be portable";
    UNDEFINED_IN_CONDITION = Warning(Undef) "\"{}\" is not defined, evaluates to 0";
    NOT_AN_INTEGER = Error "'{}' is not an integer, so it cannot be in a preprocessor expression";
    CONSTANT_TOO_LARGE = Violation(Unnamed) "integer constant is too large for its type";
    CONSTANT_IS_UNSIGNED = Violation(Unnamed) "integer constant is so large that it is unsigned";
    DIVISION_BY_ZERO = Error "division by zero in #if";
    OVERFLOW = Violation(Unnamed) "integer overflow in preprocessor expression";
    COMMA_IN_CONDITION = Violation(Pedantic) "comma operator in operand of #if";

    // Files.
    NOT_FOUND = Fatal "{}: No such file or directory";
    NO_LIBRARY = Fatal "{}: No such file or directory; on Debian the C library's headers are in the package {}";
    UNREADABLE = Fatal "{}: {}";
    INCLUDED_TOO_DEEPLY = Fatal "#include is nested more than {} deep";
    EXPECTED_HEADER_NAME = Error "expected \"FILENAME\" or <FILENAME>";
    NEXT_IN_MAIN = Warning(Unnamed) "#include_next in primary source file";
    PRECOMPILED_NOT_USED = Warning(InvalidPch) "{} is not used, because {}";
    IMPORT = Warning(Deprecated) "#import is a deprecated GCC extension";
    MALFORMED_EMBED = Error "malformed or repeated #embed parameter";
    UNKNOWN_PARAMETER = Error "unknown #embed parameter '{}'";
    NEGATIVE_COUNT = Error "the operand of '{}' is negative";

    // Other directives.
    INVALID_DIRECTIVE = Error "invalid preprocessing directive #{}";
    EXTENSION_DIRECTIVE = Violation(Pedantic) "#{} is an extension to this standard";
    MALFORMED_DIRECTIVE = Error "invalid #{} directive";
    EXTRA_TOKENS = Violation(Unnamed) "extra tokens at end of #{} directive";
    ERROR_DIRECTIVE = Error "#error {}";
    WARNING_DIRECTIVE = Warning(Cpp) "#warning {}";
    BAD_LINE_NUMBER = Error "'{}' is not a line number";
    LINE_OUT_OF_RANGE = Violation(Pedantic) "line number out of range";
    BAD_FILE_NAME = Error "'{}' is not a valid file name";
    BAD_MARKER_FLAG = Error "invalid flag '{}' in line marker";

    // Pragmas.
    MALFORMED_PRAGMA_OPERATOR = Error "_Pragma takes a parenthesized string literal";
    PRAGMA_NEEDS_STRING = Warning(Pragmas) "this pragma needs a string";
    PRAGMA_WARNING = Warning(Unnamed) "{}";
    PRAGMA_ERROR = Error "{}";
    ONCE_IN_MAIN = Warning(Unnamed) "#pragma once in main file";
    SYSTEM_HEADER_IN_MAIN = Warning(Unnamed) "#pragma system_header ignored outside include file";
    POISONING_MACRO = Warning(Unnamed) "poisoning existing macro '{}'";
    MALFORMED_DIAGNOSTIC = Warning(Pragmas) "expected push, pop, or ignored, warning or error and a \"-W\" option";
    UNKNOWN_WARNING = Warning(Pragmas) "unknown option '{}' after '#pragma GCC diagnostic'";
    PRAGMA_MESSAGE = Remark "#pragma message: {}";
}
