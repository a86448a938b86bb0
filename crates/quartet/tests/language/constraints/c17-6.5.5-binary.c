// The constraints of C17 6.5.5 to 6.5.15: binary and conditional operators.
// options: -std=c17 -pedantic

struct whole { int member; } whole;
struct other { int member; } other;
struct partial *to_partial;
int number, *pointer, function(void), (*to_row)[2], (*to_unsized)[];
const int *to_constant, (*to_constant_row)[2];
_Atomic int *to_atomic;
long *to_long;
void *anything;
double real;
double _Complex complex;

void arithmetic(void) {
    real * complex, number % 2, pointer + 1, 1 + pointer, pointer - to_constant, number << 1L, number & 1;
    pointer * 2; //! error: invalid operands to binary '*'
    whole / 2; //! error: invalid operands to binary '/'
    real % 2; //! error: invalid operands to binary '%'
    pointer + pointer; //! error: invalid operands to binary '+'
    pointer + real; //! error: invalid operands to binary '+'
    anything + 1; //! warning: pointer of type 'void *' used in arithmetic
    function + 1; //! warning: pointer of type 'int (*)(void)' used in arithmetic
    to_partial + 1; //! error: arithmetic on a pointer to the incomplete type 'struct partial'
    1 - pointer; //! error: invalid operands to binary '-'
    pointer - to_long; //! error: invalid operands to binary '-'
    pointer - to_atomic; //! error: invalid operands to binary '-'
    anything - anything; //! warning: pointer of type 'void *' used in arithmetic
    to_partial - to_partial; //! error: arithmetic on a pointer to the incomplete type 'struct partial'
    to_row - to_unsized; //! error: arithmetic on a pointer to the incomplete type 'int[]'
    to_row - to_constant_row; //! warning: ISO C before C23 does not support mixing pointers to arrays with
    real << 1; //! error: invalid operands to binary '<<'
    1 >> real; //! error: invalid operands to binary '>>'
    real & 1; //! error: invalid operands to binary '&'
    pointer ^ 1; //! error: invalid operands to binary '^'
    complex | 1; //! error: invalid operands to binary '|'
}

void comparisons(void) {
    real < number, pointer < to_constant, to_partial < to_partial, to_row < to_unsized;
    complex == real, pointer == anything, pointer == 0, function == 0, function == (void *)0;
    complex < real; //! error: invalid operands to binary '<'
    pointer < to_long; //! warning: comparison of the distinct pointer types 'int *' and 'long *' lacks a cast
    pointer < anything; //! warning: comparison of the distinct pointer types 'int *' and 'void *' lacks a cast
    pointer < 0; //! warning: ISO C forbids ordered comparison of a pointer with integer zero
    pointer < 1; //! warning: comparison between a pointer and an integer
    function < function; //! warning: ISO C forbids ordered comparisons of pointers to functions
    whole == whole; //! error: invalid operands to binary '=='
    pointer == to_long; //! warning: comparison of the distinct pointer types 'int *' and 'long *' lacks a cast
    pointer == to_atomic; //! warning: comparison of the distinct pointer types 'int *' and '_Atomic int *' lacks a
    pointer == 1; //! warning: comparison between a pointer and an integer
    pointer == real; //! error: invalid operands to binary '=='
    function == anything; //! warning: ISO C forbids comparing 'void *' with a function pointer
    to_row == to_constant_row; //! warning: ISO C before C23 does not support mixing pointers to arrays with
    pointer && real, pointer || complex;
    whole && 1; //! error: a scalar is required here, not 'struct whole'
    0 || whole; //! error: a scalar is required here, not 'struct whole'
}

void conditionals(void) {
    pointer ? real : 1, 1 ? whole : whole, 1 ? (void)0 : (void)1, 1 ? pointer : 0, 1 ? to_constant : anything;
    whole ? 1 : 2; //! error: a scalar is required here, not 'struct whole'
    1 ? whole : other; //! error: type mismatch in a conditional expression
    1 ? whole : 1; //! error: type mismatch in a conditional expression
    1 ? (void)0 : 1; //! warning: ISO C forbids a conditional expression with only one void side
    1 ? pointer : to_long; //! warning: pointer type mismatch in a conditional expression
    1 ? pointer : 1; //! warning: pointer and integer mixed in a conditional expression
    1 ? pointer : real; //! error: type mismatch in a conditional expression
    1 ? function : anything; //! warning: ISO C forbids a conditional expression between 'void *' and a function
    1 ? to_row : to_constant_row; //! warning: ISO C before C23 does not support mixing pointers to arrays with
}
