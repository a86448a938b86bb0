int unknown;
int octal = 09; //! error: invalid digit
double exponent = 1e+; //! error: invalid floating constant
double hexadecimal = 0x1.8; //! error: invalid floating constant
enum { VARIES = unknown }; //! error: not an integer constant
enum { REAL = 1.0 }; //! error: non-integer type 'double'
int sized[unknown]; //! error: variably modified type at file scope
int copied = unknown; //! error: not constant
int narrow = (int)(long)&unknown; //! error: not constant
_Static_assert(sizeof(char) == 2, "bytes"); //! error: static assertion failed: "bytes"
