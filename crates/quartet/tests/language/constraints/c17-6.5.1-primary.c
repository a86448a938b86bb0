// The constraints of C17 6.5.1 and 6.5.2: primary and postfix expressions.
// options: -std=c17 -pedantic

struct whole { int member; const int fixed; } whole, *to_whole;
struct partial *to_partial;
struct partial make_partial(void);
int number, *pointer, row[2], function(int), variadic(int, ...);
const int constant;
double real;
double _Complex complex;
void *anything;

void generic(int n) {
    undeclared; //! error: 'undeclared' undeclared
    _Generic(n, int: 1, long: 2, default: 3);
    _Generic(n, default: 1, default: 2); //! error: '_Generic' has two associations for 'default'
    _Generic(n, struct partial: 1, default: 2); //! error: a '_Generic' association cannot have type 'struct
    _Generic(n, int(void): 1, default: 2); //! error: a '_Generic' association cannot have type 'int (void)'
    _Generic(n, int (*)[n]: 1, default: 2); //! error: a '_Generic' association cannot have type 'int (*)[*]'
    _Generic(n, int: 1, signed: 2); //! error: '_Generic' has two associations for 'int'
    _Generic(n, long: 1); //! error: '_Generic' has no association for type 'int'
    _Generic(&row, int (*)[]: 1, int (*)[2]: 2); //! error: '_Generic' has two associations for 'int (*)[2]'
}

void subscripts(void) {
    row[1], 1[row], pointer[0];
    number[1]; //! error: a value of type 'int' cannot be subscripted
    row[real]; //! error: array subscript has non-integer type 'double'
    row[pointer]; //! error: array subscript has non-integer type 'int *'
    to_partial[0]; //! error: arithmetic on a pointer to the incomplete //! error: invalid use of the incomplete type
    (&function)[0]; //! error: a value of type 'int (*)(int)' cannot be subscripted
    (void)&anything[0]; //! warning: pointer of type 'void *' used in arithmetic
}

void calls(void) {
    function(1), (*function)(1.0), variadic(1, whole);
    number(); //! error: the called object has type 'int', which is not a function or a pointer to one
    make_partial(); //! error: the function returns the incomplete type 'struct partial'
    function(); //! error: too few arguments to function 'function'
    function(1, 2); //! error: too many arguments to function 'function'
    variadic(); //! error: too few arguments to function 'variadic'
    function(whole); //! error: incompatible types in passing argument 1 of 'function'
    function(pointer); //! warning: passing argument 1 of 'function' makes the integer 'int' from the pointer 'int
    variadic(1, (void)0); //! error: a void value is not ignored as it ought to be
    variadic(1, *to_partial); //! error: invalid use of the incomplete type 'struct partial'
}

void members(void) {
    whole.member, to_whole->member;
    number.member; //! error: request for member 'member' in 'int', which is not a struct or union
    to_whole.member; //! error: request for member 'member' in 'struct whole *', which is not a struct or union
    whole.missing; //! error: 'struct whole' has no member named 'missing'
    whole->member; //! error: the left side of '->' has type 'struct whole', which is not a pointer
    pointer->member; //! error: request for member 'member' in 'int', which is not a struct or union
    to_partial->member; //! error: request for member 'member' in the incomplete type 'struct partial'
}

void increments(void) {
    number++, real--, pointer++;
    constant++; //! error: increment or decrement of read-only variable 'constant'
    whole.fixed--; //! error: increment or decrement of read-only member 'fixed'
    1++; //! error: an lvalue is required as the operand of increment or decrement
    row++; //! error: increment or decrement of an expression of type 'int[2]'
    whole++; //! error: increment or decrement of read-only variable 'whole'
    complex++; //! warning: ISO C forbids '++' and '--' on complex types
    anything++; //! warning: pointer of type 'void *' used in arithmetic
    to_partial++; //! error: arithmetic on a pointer to the incomplete type 'struct partial'
}

void literals(int n) {
    (int[]){1, n}, (struct whole){1}, (int (*)[n]){0};
    (int[n]){1}; //! error: a compound literal cannot have a variable size
    (struct partial){1}; //! error: the size of '<anonymous>' is not known, as its type 'struct partial' is
    (void){1}; //! error: the size of '<anonymous>' is not known, as its type 'void' is incomplete
    (int(void)){1}; //! error: the size of '<anonymous>' is not known, as its type 'int (void)' is incomplete
    (int[1]){1, 2}; //! warning: excess elements in the initializer of 'int[1]'
}

int *at_file_scope = (int[]){number}; //! error: initializer element is not constant
int measured = sizeof((int[]){number}); //! error: initializer element is not constant
