struct twice { int a; struct { int a; }; }; //! error: duplicate member 'a'
struct self { struct self inner; }; //! error: incomplete type 'struct self'
struct twice { int b; }; //! error: redefinition of 'struct twice'
union twice wrong; //! error: wrong kind of tag
struct wide { int a : 33; }; //! error: must be from 1 to 32
struct real { float a : 3; }; //! error: invalid type 'float'
struct middle { int n; int tail[]; int after; }; //! error: flexible array member 'tail'
enum repeated { A, A }; //! error: redeclaration of 'A'
enum overflows { LAST = 0x7fffffff, BEYOND }; //! error: overflow in enumeration
long char mixed; //! error: invalid combination
int negative[-1]; //! error: negative
int huge[1L << 62]; //! error: too large
void nothings[2]; //! error: incomplete element type 'void'
int returns(void)[3]; //! error: cannot return 'int[3]'
restrict int plain; //! error: 'restrict' needs a pointer
_Alignas(3) int odd; //! error: not a power of 2
_Alignas(1) int loose; //! error: cannot reduce
union twice { int complete; };
