// The constraints of C17 6.7.9 and 6.7.10: initializers and static assertions.
// options: -std=c17 -pedantic

struct pair { int first, second; } pair = {1, 2};
struct flexible { int length, items[]; };
int variable, row[2] = {[1] = 1}, braced = {1};
char exact[2] = "ab";

int scalar = {1, 2}; //! warning: excess elements in the initializer of 'int'
int deep = {{1}}; //! warning: too many braces around a scalar initializer
int excess[1] = {1, 2}; //! warning: excess elements in the initializer of 'int[1]'
struct pair three = {1, 2, 3}; //! warning: excess elements in the initializer of 'struct pair'
struct pair group = {1, 2, {3}}; //! error: extra brace group at the end of the initializer of 'struct pair'
union { int a, b; } either = {1, 2}; //! warning: excess elements in the initializer of 'union <anonymous>'
char text[1] = "ab"; //! warning: the string is too long for 'char[1]'
char texts[2] = {"a", "b"}; //! error: excess elements after the string that initializes 'char[2]'
int wide[] = "ab"; //! error: an array of 'int' cannot be initialized from a string of 'char'
struct flexible grown = {1, {2}}; //! warning: ISO C forbids initializing a flexible array member
struct pair empty = {}; //! warning: ISO C before C23 does not support empty initializer braces
struct partial incomplete = {1}; //! error: the size of 'incomplete' is not known, as its type 'struct partial'
int function(void) = 0; //! error: function 'function' is initialized like a variable
typedef int type = 0; //! error: typedef 'type' is initialized like a variable
int copied[2] = row; //! error: invalid initializer for 'int[2]'
struct pair unbraced = 1; //! error: incompatible types in initialization
int *mismatched = &pair; //! warning: incompatible pointer type in initialization

int varying = variable; //! error: initializer element is not constant
_Thread_local int per_thread = variable; //! error: initializer element is not constant
int *to_thread = &per_thread; //! error: initializer element is not constant
struct pair copy = pair; //! error: initializer element is not constant

void block(int n) {
    int automatic[] = {n};
    int sized[n] = {1}; //! error: a variable-sized object may be initialized only with '{}'
    static int *kept = &n; //! error: initializer element is not constant
    extern int linked = 1; //! error: 'linked' has both 'extern' and an initializer
}

int before[2] = {[-1] = 1}; //! error: array index in an initializer is outside the bounds of 'int[2]'
int after[2] = {[2] = 1}; //! error: array index in an initializer is outside the bounds of 'int[2]'
int unknown[2] = {[variable] = 1}; //! error: an array designator is not an integer constant
int fraction[2] = {[1.0] = 1}; //! error: an array designator has non-integer type 'double'
struct pair indexed = {[0] = 1}; //! error: an array index cannot designate part of 'struct pair'
int named[2] = {.first = 1}; //! error: request for member 'first' in 'int[2]', which is not a struct or union
struct pair missing = {.third = 1}; //! error: 'struct pair' has no member named 'third'

_Static_assert(1, "holds");
_Static_assert(0, "fails"); //! error: static assertion failed
_Static_assert(variable, "varies"); //! error: the condition of a static assertion is not an integer constant
_Static_assert(1.0, "floats"); //! error: the condition of a static assertion has non-integer type 'double'
_Static_assert(1); //! warning: ISO C before C23 does not support a static assertion with no message
char amended[3] = {"a", [1] = 'b'}; //! warning: designator after the string
