#define //! error: no macro name
#define 3 //! error: must be identifiers
#define defined //! error: cannot be used as a macro name
#define a(x, x) //! error: duplicate macro parameter
#define b(x y) //! error: expected ')'
#define c(x) #y //! error: '#' is not followed
#define d ## x //! error: needs an operand
#define e(...) __VA_OPT__(x //! error: unterminated '__VA_OPT__'
#define f(x) __VA_ARGS__ //! warning: can only appear
#frobnicate //! error: invalid preprocessing directive
