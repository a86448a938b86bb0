// The constraints of C17 6.5.16: assignment.
// options: -std=c17 -pedantic

struct whole { int member; } whole, make(void);
struct other { int member; } other;
struct guarded { struct { const int fixed[1]; } inner; } guarded;
struct partial *to_partial;
int number, *pointer, **to_pointer, row[2], function(void), (*to_function)(void), (*to_row)[2];
const int constant, *to_constant, **to_to_constant, (*to_constant_row)[2];
_Atomic int *to_atomic, atomic;
unsigned *to_unsigned;
void *anything;
_Bool truth;
double real;

void simple(void) {
    number = real, whole = make(), to_constant = pointer, anything = pointer, pointer = 0, truth = pointer;
    1 = 2; //! error: an lvalue is required as the operand of assignment
    make().member = 1; //! error: an lvalue is required as the operand of assignment
    constant = 1; //! error: assignment of read-only variable 'constant'
    row = pointer; //! error: assignment of an expression of type 'int[2]'
    function = 0; //! error: assignment of an expression of type 'int (void)'
    guarded = guarded; //! error: assignment of read-only variable 'guarded'
    *to_partial = *to_partial; //! error: assignment of an expression of type 'struct partial'
    whole = other; //! error: incompatible types in assignment
    number = whole; //! error: incompatible types in assignment
    number = (void)0; //! error: a void value is not ignored as it ought to be
    number = pointer; //! warning: assignment makes the integer 'int' from the pointer 'int *' without a cast
    pointer = number; //! warning: assignment makes the pointer 'int *' from the integer 'int' without a cast
    pointer = real; //! error: incompatible types in assignment
    pointer = to_constant; //! warning: assignment discards the 'const' qualifier from the pointer's target
    anything = to_constant; //! warning: assignment discards the 'const' qualifier from the pointer's target
    pointer = to_unsigned; //! warning: pointer targets differ in signedness in assignment
    pointer = to_atomic; //! warning: incompatible pointer type in assignment
    to_to_constant = to_pointer; //! warning: incompatible pointer type in assignment
    to_constant_row = to_row; //! warning: ISO C before C23 does not support mixing pointers to arrays with
    anything = to_function; //! warning: ISO C forbids converting between a function pointer and 'void *'
    to_function = anything; //! warning: ISO C forbids converting between a function pointer and 'void *'
}

void compound(void) {
    pointer += 1, real *= 2, number <<= 1, atomic += 1;
    constant += 1; //! error: assignment of read-only variable 'constant'
    pointer += pointer; //! error: invalid operands to binary '+'
    pointer -= real; //! error: invalid operands to binary '-'
    pointer *= 2; //! error: invalid operands to binary '*'
    number += pointer; //! warning: assignment makes the integer 'int' from the pointer 'int *' without a cast
    to_partial += 1; //! error: arithmetic on a pointer to the incomplete type 'struct partial'
    anything -= 1; //! warning: pointer of type 'void *' used in arithmetic
    real %= 2; //! error: invalid operands to binary '%'
    whole += 1; //! error: invalid operands to binary '+'
}
void to_boolean(void) { truth += pointer; } //! warning: adding a pointer
