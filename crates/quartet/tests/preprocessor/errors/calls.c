#define two(a, b) a ## b
two(1) //! error: too few arguments
two(1, 2, 3) //! error: too many arguments
two(+, -) //! error: does not give a valid preprocessing token
two(1, //! error: unterminated argument list
