// The constraints that C23 adds to 6.10.
// options: -std=c23 -pedantic

#define OPTION(...) __VA_OPT__(a)
#define NOT_VARIADIC(a) __VA_OPT__(a) //! warning: '__VA_OPT__' can only appear in the expansion of a variadic macro
#define BARE(...) __VA_OPT__ //! error: '__VA_OPT__' must be followed by '(', and cannot be nested
#define NESTED(...) __VA_OPT__(__VA_OPT__(a)) //! error: '__VA_OPT__' must be followed by '(', and cannot be
#define STARTS(...) __VA_OPT__(## a) //! error: '##' needs an operand on each side
#define UNCLOSED(...) __VA_OPT__(a //! error: unterminated '__VA_OPT__'
int __VA_OPT__; //! warning: '__VA_OPT__' can only appear in the expansion of a variadic macro
#if __has_include(<stddef.h>) && __has_c_attribute(nodiscard) && __has_embed(__FILE__ limit(1)) && true
#elifdef A
#endif
#if __has_include(stddef.h) //! error: expected "FILENAME" or <FILENAME> //! error: missing binary operator before token
#endif
#if __has_c_attribute(1) //! error: '__has_c_attribute' needs a name in //! error: missing binary operator before token
#endif
#if 0
#elifdef 1 //! error: macro names must be identifiers
#endif
int outside = __has_include(<stddef.h>); //! error: '__has_include' used outside //! error: expected an expression before
#define __has_include //! warning: "__has_include" redefined
#undef __has_embed //! warning: undefining "__has_embed"
char bytes[] = {
#embed __FILE__ limit(1) prefix(1,) suffix(,) if_empty(0)
#embed __FILE__ limit(-1) //! error: the operand of 'limit' is negative
#embed __FILE__ limit(1) limit(1) //! error: malformed or repeated #embed parameter
#embed __FILE__ limit(defined A) //! error: 'defined' cannot be used in an #embed parameter
#embed __FILE__ limit //! error: unknown #embed parameter 'limit'
#embed __FILE__ unknown(1) //! error: unknown #embed parameter 'unknown'
#embed name //! error: expected "FILENAME" or <FILENAME>
};
