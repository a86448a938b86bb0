// C17 6.9.2: a tentative definition with internal linkage needs a complete type.
// options: -std=c17 -pedantic

struct later public;
static int unsized[]; //! warning: ISO C forbids a static array with //! warning: array 'unsized' is assumed to have one
struct later { int member; };
