// The constraints of C17 6.10: preprocessing directives.
// options: -std=c17 -pedantic

#if 1.0 //! error: '1.0' is not an integer, so it cannot be in a preprocessor expression
#endif
#if "text" //! error: token '"text"' is not valid here in a preprocessor expression
#endif
#if 1 = 1 //! error: missing binary operator before token '='
#endif
#if (1, 2) //! warning: comma operator in operand of #if
#endif
#if 1 / 0 //! error: division by zero in #if
#endif
#if 9223372036854775807 + 1 //! warning: integer overflow in preprocessor expression
#endif
#if 0b1 //! warning: ISO C before C23 does not support binary constants
#endif
#if defined //! error: operator 'defined' requires an identifier, alone or in parentheses
#endif
#if //! error: expected a value in preprocessor expression
#endif
#if 0 && (1 / 0, 2) || defined(A) || defined B
#endif
#ifdef 1 //! error: macro names must be identifiers
#endif
#ifdef A B //! warning: extra tokens at end of #ifdef directive
#endif A //! warning: extra tokens at end of #endif directive
#else //! error: #else without #if
#include stddef.h //! error: expected "FILENAME" or <FILENAME>
#include <stddef.h> more //! warning: extra tokens at end of #include directive
#	define TABBED 1
#define FED 1 //! warning: form feed or vertical tab in a preprocessing directive
#unknown //! error: invalid preprocessing directive #unknown

#define SAME (1 + 2)
#define SAME (1   + /* spacing */ 2)
#define SAME (1+2) //! warning: "SAME" redefined
#define CALL(a) a
#define CALL(b) b //! warning: "CALL" redefined
#define TIGHT+1 //! warning: white space is required after the macro name
#define defined //! error: 'defined' cannot be used as a macro name
#undef defined //! error: 'defined' cannot be used as a macro name
#define 1 //! error: macro names must be identifiers
#define TWICE(a, a) //! error: duplicate macro parameter 'a'
#define UNCLOSED(a //! error: expected ')' to end the macro's parameters
#define NOT_VARIADIC __VA_ARGS__ //! warning: '__VA_ARGS__' can only appear in the expansion of a variadic macro
#define NAMED(__VA_ARGS__) //! warning: '__VA_ARGS__' can only appear in the expansion of a variadic macro
int __VA_ARGS__; //! warning: '__VA_ARGS__' can only appear in the expansion of a variadic macro
#define HASH #
#define STRING(a) #b //! error: '#' is not followed by a macro parameter
#define STARTS ## a //! error: '##' needs an operand on each side
#define ENDS(a) a ## //! error: '##' needs an operand on each side

#define PAIR(a, b) 1
#define REST(a, ...) 1
int fine = PAIR(, ) + REST(1, );
int few(void) { return PAIR(1); } //! error: too few arguments to macro 'PAIR' //! error: 'PAIR' undeclared
int many(void) { return PAIR(1, 2, 3); } //! error: too many arguments to macro //! error: 'PAIR' undeclared
int no_rest = REST(1); //! warning: before C23, the "..." of macro 'REST' needs at least one argument
#if defined __VA_ARGS__ //! warning: __VA_ARGS__
#endif
int dropped = PAIR(__VA_ARGS__, 1); //! warning: __VA_ARGS__
#define NEVER_USED a\u0041 //! error: not valid in an identifier
