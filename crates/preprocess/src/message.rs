//! Everything that the preprocessor can say.

base::messages! {
    // Tokens.
    pub NULL_CHARACTER = warning(Unnamed, "null character ignored");
    pub UNTERMINATED_COMMENT = error("unterminated comment");
    pub LINE_COMMENT = error("C++ style comments are not allowed in ISO C90");
    pub GNU_LINE_COMMENT = violation(Pedantic, "C++ style comments are not allowed in ISO C90");
    pub CONTINUED_COMMENT = warning(Comment, "multi-line comment");
    pub NESTED_COMMENT = warning(Comment, "\"/*\" within comment");
    pub UNTERMINATED_QUOTE = violation(Unnamed, "missing terminating {} character");
    pub NOT_IN_IDENTIFIER = error("universal character \\{} is not valid in an identifier");
    pub NOT_AT_START = error("universal character \\{} is not valid at the start of an identifier");
    pub VERTICAL_SPACE = violation(Pedantic, "form feed or vertical tab in a preprocessing directive");

    // Literals.
    pub INVALID_DIGIT = error("invalid digit \"{}\" in integer constant");
    pub INVALID_SUFFIX = error("invalid suffix \"{}\" on integer constant");
    pub EMPTY_CHARACTER = error("empty character constant");
    pub LONG_CHARACTER = warning(Unnamed, "character constant too long for its type");
    pub LONG_UTF8_CHARACTER = error("character constant too long for its type");
    pub MULTIPLE_CHARACTERS = warning(Multichar, "multi-character character constant");
    pub NOT_UTF8 = error("a wide literal must be written in UTF-8");
    pub GNU_ESCAPE = violation(Pedantic, "non-ISO-standard escape sequence '\\{}'");
    pub UNKNOWN_ESCAPE = violation(Unnamed, "unknown escape sequence '\\{}'");
    pub EMPTY_HEX_ESCAPE = error("\\x used with no following hex digits");
    pub ESCAPE_RANGE = violation(Unnamed, "{} escape sequence out of range");
    pub INCOMPLETE_UNIVERSAL = error("incomplete universal character name after \\{}");
    pub BASIC_UNIVERSAL = error("\\{} is not a valid universal character before C23");
    pub INVALID_UNIVERSAL = error("\\{} is not a valid universal character");

    // Definitions.
    pub NO_MACRO_NAME = error("no macro name given in #{} directive");
    pub BAD_MACRO_NAME = error("macro names must be identifiers");
    pub RESERVED_MACRO_NAME = error("'{}' cannot be used as a macro name");
    pub NO_SPACE_AFTER_NAME = violation(Unnamed, "white space is required after the macro name");
    pub EXPECTED_PARAMETER = error("expected a parameter name");
    pub TOO_MANY_PARAMETERS = error("a macro may have at most 65535 parameters");
    pub DUPLICATE_PARAMETER = error("duplicate macro parameter '{}'");
    pub UNCLOSED_PARAMETERS = error("expected ')' to end the macro's parameters");
    pub NAMED_VARIADIC = violation(VariadicMacros, "ISO C does not permit named variadic macros");
    pub EARLY_VARIADIC = violation(VariadicMacros, "variadic macros were introduced in C99");
    pub PASTE_AT_END = error("'##' needs an operand on each side");
    pub STRINGIZE_WITHOUT_PARAMETER = error("'#' is not followed by a macro parameter");
    pub MISPLACED_OPTION = error("'__VA_OPT__' must be followed by '(', and cannot be nested");
    pub UNCLOSED_OPTION = error("unterminated '__VA_OPT__'");
    pub NOT_VARIADIC = violation(Unnamed, "'{}' can only appear in the expansion of a variadic macro");
    pub REDEFINED = violation(Unnamed, "\"{}\" redefined");
    pub PREVIOUS_DEFINITION = note("this is the location of the previous definition");
    pub BUILTIN_REDEFINED = warning(BuiltinMacroRedefined, "\"{}\" redefined");
    pub BUILTIN_UNDEFINED = warning(BuiltinMacroRedefined, "undefining \"{}\"");
    pub UNUSED_MACRO = warning(UnusedMacros, "macro '{}' is not used");

    // Expansion.
    pub TOO_FEW_ARGUMENTS = error("too few arguments to macro '{}': {} given, but it needs {}");
    pub TOO_MANY_ARGUMENTS = error("too many arguments to macro '{}': {} given, but it takes {}");
    pub NO_VARIABLE_ARGUMENTS =
        violation(Pedantic, "before C23, the \"...\" of macro '{}' needs at least one argument");
    pub EMPTY_ARGUMENT = violation(Pedantic, "before C99, an argument of macro '{}' may not be empty");
    pub DEFINED_HERE = note("macro '{}' defined here");
    pub UNCLOSED_CALL = error("unterminated argument list invoking macro '{}'");
    pub INVALID_PASTE = error("pasting \"{}\" and \"{}\" does not give a valid preprocessing token");
    pub FINAL_BACKSLASH = warning(Unnamed, "invalid string literal, ignoring final '\\'");
    pub POISONED = error("attempt to use poisoned '{}'");
    pub DATE_TIME = warning(DateTime, "macro '{}' might prevent reproducible builds");
    pub OUTSIDE_DIRECTIVE = error("'{}' used outside of a preprocessing directive");
    pub MALFORMED_QUERY = error("'{}' needs a name in parentheses");
    pub NESTED_TOO_DEEPLY = fatal("macro calls or operators are nested more than {} deep");
    pub TOO_MANY_TOKENS = fatal("the expansion of this macro takes more than {} tokens");
    pub OUT_OF_ROOM = fatal("{}");

    // Conditionals.
    pub WITHOUT_IF = error("#{} without #if");
    pub AFTER_ELSE = error("#{} after #else");
    pub CONDITIONAL_BEGAN = note("the conditional began here");
    pub UNTERMINATED_CONDITIONAL = error("unterminated #if");
    pub ENDIF_LABEL = violation(EndifLabels, "extra tokens at end of #{} directive");
    pub EXPECTED_OPERATOR = error("missing binary operator before token '{}'");
    pub EXPECTED_IN_CONDITION = error("expected '{}' in preprocessor expression");
    pub MISSING_OPERAND = error("expected a value in preprocessor expression");
    pub INVALID_OPERAND = error("token '{}' is not valid here in a preprocessor expression");
    pub MALFORMED_DEFINED = error("operator 'defined' requires an identifier, alone or in parentheses");
    pub DEFINED_FROM_MACRO = warning(ExpansionToDefined, "this use of 'defined' may not be portable");
    pub UNDEFINED_IN_CONDITION = warning(Undef, "\"{}\" is not defined, evaluates to 0");
    pub NOT_AN_INTEGER = error("'{}' is not an integer, so it cannot be in a preprocessor expression");
    pub CONSTANT_TOO_LARGE = violation(Unnamed, "integer constant is too large for its type");
    pub CONSTANT_IS_UNSIGNED = violation(Unnamed, "integer constant is so large that it is unsigned");
    pub LONG_LONG = violation(LongLong, "ISO C90 does not support 'long long'");
    pub UNPORTABLE_LONG_LONG = warning(LongLong, "ISO C90 does not support 'long long'");
    pub BINARY_CONSTANT = violation(Pedantic, "ISO C before C23 does not support binary constants");
    pub DIVISION_BY_ZERO = error("division by zero in #if");
    pub OVERFLOW = violation(Unnamed, "integer overflow in preprocessor expression");
    pub COMMA_IN_CONDITION = violation(Pedantic, "comma operator in operand of #if");

    // Files.
    pub NOT_FOUND = fatal("{}: No such file or directory");
    pub NO_LIBRARY = fatal("{}: No such file or directory; on Debian the C library's headers are in the package {}");
    pub UNREADABLE = fatal("{}: {}");
    pub INCLUDED_TOO_OFTEN = fatal("headers are read more than {} times");
    pub INCLUDED_TOO_DEEPLY = fatal("#include is nested more than {} deep");
    pub EXPECTED_HEADER_NAME = error("expected \"FILENAME\" or <FILENAME>");
    pub NEXT_IN_MAIN = warning(Unnamed, "#include_next in primary source file");
    pub PRECOMPILED_NOT_USED = warning(InvalidPch, "{} is not used, because {}");
    pub IMPORT = warning(Deprecated, "#import is a deprecated GCC extension");
    pub MALFORMED_EMBED = error("malformed or repeated #embed parameter");
    pub UNKNOWN_PARAMETER = error("unknown #embed parameter '{}'");
    pub DEFINED_IN_COUNT = error("'defined' cannot be used in an #embed parameter");
    pub NEGATIVE_COUNT = error("the operand of '{}' is negative");

    // Other directives.
    pub INVALID_DIRECTIVE = error("invalid preprocessing directive #{}");
    pub EXTENSION_DIRECTIVE = violation(Pedantic, "#{} is an extension to this standard");
    pub MALFORMED_DIRECTIVE = error("invalid #{} directive");
    pub EXTRA_TOKENS = violation(Unnamed, "extra tokens at end of #{} directive");
    pub ERROR_DIRECTIVE = error("#error {}");
    pub WARNING_DIRECTIVE = warning(Cpp, "#warning {}");
    pub BAD_LINE_NUMBER = error("'{}' is not a line number");
    pub LINE_OUT_OF_RANGE = violation(Pedantic, "line number out of range");
    pub BAD_FILE_NAME = error("'{}' is not a valid file name");
    pub BAD_MARKER_FLAG = error("invalid flag '{}' in line marker");

    // Assertions.
    pub MALFORMED_ASSERTION = error("expected a predicate, and then its answer in parentheses");
    pub DEPRECATED_ASSERTION = warning(Deprecated, "assertions are a deprecated GCC extension");

    // Pragmas.
    pub MALFORMED_PRAGMA_OPERATOR = error("_Pragma takes a parenthesized string literal");
    pub PRAGMA_NEEDS_STRING = warning(Pragmas, "this pragma needs a string");
    pub PRAGMA_WARNING = warning(Unnamed, "{}");
    pub PRAGMA_ERROR = error("{}");
    pub ONCE_IN_MAIN = warning(Unnamed, "#pragma once in main file");
    pub SYSTEM_HEADER_IN_MAIN = warning(Unnamed, "#pragma system_header ignored outside include file");
    pub POISONING_MACRO = warning(Unnamed, "poisoning existing macro '{}'");
    pub MALFORMED_DIAGNOSTIC = warning(Pragmas, "expected push, pop, or ignored, warning or error and a \"-W\" option");
    pub UNKNOWN_WARNING = warning(Pragmas, "unknown option '{}' after '#pragma GCC diagnostic'");
    pub PRAGMA_MESSAGE = remark("#pragma message: {}");
}
