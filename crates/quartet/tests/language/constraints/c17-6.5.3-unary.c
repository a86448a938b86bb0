// The constraints of C17 6.5.3 and 6.5.4: unary operators and casts.
// options: -std=c17 -pedantic

struct whole { int member, bits : 3; } whole, make(void);
struct partial *to_partial;
union either { int number; } either;
int number, *pointer, row[2], function(void);
extern int unsized[];
const int constant;
double real;
double _Complex complex;

void prefixes(void) {
    ++number, --pointer, +real, -complex, ~number, !pointer, *pointer, &*pointer, &row[2], &function;
    ++constant; //! error: increment or decrement of read-only variable 'constant'
    --(number + 1); //! error: an lvalue is required as the operand of increment or decrement
    ++function; //! error: increment or decrement of an expression of type 'int (void)'
    *number; //! error: invalid operand of type 'int' to unary '*'
    +pointer; //! error: invalid operand of type 'int *' to unary '+'
    -pointer; //! error: invalid operand of type 'int *' to unary '-'
    ~real; //! error: invalid operand of type 'double' to unary '~'
    ~complex; //! warning: ISO C forbids '~' for complex conjugation
    !whole; //! error: a scalar is required here, not 'struct whole'
}

void addresses(register int parameter) {
    register struct whole kept;
    register int kept_row[2];
    &1; //! error: an lvalue is required as the operand of '&'
    &make().member; //! error: an lvalue is required as the operand of '&'
    &whole.bits; //! error: cannot take the address of a bit-field
    &parameter; //! error: the address of register variable 'parameter' is requested
    &kept.member; //! error: the address of register variable 'kept' is requested
    pointer = kept_row; //! error: the address of register variable 'kept_row' is requested
    kept_row[0]; //! warning: ISO C forbids subscripting a 'register' array
    &(int)number; //! error: an lvalue is required as the operand of '&'
    &(0, number); //! error: an lvalue is required as the operand of '&'
}

void sizes(void) {
    sizeof whole.member, sizeof +whole.bits, _Alignof(int[2]), sizeof(int (*)[]);
    sizeof function; //! warning: invalid application of 'sizeof' to 'int (void)'
    sizeof(void); //! warning: invalid application of 'sizeof' to 'void'
    sizeof *to_partial; //! error: invalid application of 'sizeof' to the incomplete type 'struct partial'
    sizeof unsized; //! error: invalid application of 'sizeof' to the incomplete type 'int[]'
    sizeof whole.bits; //! error: 'sizeof' applied to a bit-field
    _Alignof(int(void)); //! warning: invalid application of '_Alignof' to 'int (void)'
    _Alignof(void); //! warning: invalid application of '_Alignof' to 'void'
    _Alignof(struct partial); //! error: invalid application of '_Alignof' to the incomplete type 'struct partial'
    _Alignof(int[]); //! error: invalid application of '_Alignof' to the incomplete type 'int[]'
    _Alignof(number); //! warning: ISO C forbids '_Alignof' of an expression
}

void casts(void) {
    (void)whole, (long)pointer, (char *)pointer, (_Bool)pointer, (int)complex;
    (struct whole)whole; //! warning: ISO C forbids casting a struct or union to its own type
    (union either)number; //! warning: ISO C forbids casts to a union type
    (int[2])row; //! error: cannot convert 'int *' to 'int[2]'
    (int(void))function; //! error: cannot convert 'int (*)(void)' to 'int (void)'
    (int)whole; //! error: cannot convert 'struct whole' to 'int'
    (int)(void)0; //! error: a void value is not ignored as it ought to be
    (double)pointer; //! error: cannot convert 'int *' to 'double'
    (int *)real; //! error: cannot convert 'double' to 'int *'
    (void *)function; //! warning: ISO C forbids conversion between a function pointer and an object pointer
}
