// options: -std=c11 -pedantic
#ident "x" //! warning: #ident is an extension
#define named(rest...) //! warning: named variadic macros
#define some(first, ...)
some(1) //! warning: needs at least one argument
some(1, 2)
#if (1, 2) //! warning: comma operator
#endif
#ident "y" //! warning: #ident is an extension
//= #ident "x" #ident "y"
