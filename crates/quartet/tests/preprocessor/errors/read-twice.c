// options: -Wall
// What is wrong in a macro's body is said once, however often the body is read.
#define NESTED 1 /* a /* b */ //! warning: within comment
NESTED NESTED NESTED //= 1 1 1
