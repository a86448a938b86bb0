// The constraints of C17 6.7.2: type specifiers, structs, enums and tags.
// options: -std=c17 -pedantic

static implicit; //! warning: type defaults to 'int' in the declaration of 'implicit'
long long int unsigned fine;
long long long longest; //! error: 'long' repeats or contradicts an earlier specifier
short long neither; //! error: 'long' repeats or contradicts an earlier specifier
signed unsigned both; //! error: 'unsigned' repeats or contradicts an earlier specifier
unsigned float real; //! error: invalid combination of type specifiers
int char two; //! error: two or more data types in declaration specifiers
long _Bool truth; //! error: invalid combination of type specifiers
_Complex int gaussian; //! warning: ISO C forbids complex integer types
_Complex plain; //! warning: ISO C forbids plain '_Complex' for 'double _Complex'
typedef int named;
named long longer; //! error: invalid combination of type specifiers

struct flexible { int length, items[]; };
union holder { struct flexible inner; };
struct members {
    int; //! warning: declaration does not declare anything
    struct inner { int a; }; //! warning: declaration does not declare anything
    struct { int anonymous; };
    struct members itself; //! error: member 'itself' has incomplete type 'struct members'
    void nothing; //! error: member 'nothing' has incomplete type 'void'
    int function(void); //! error: member 'function' is declared as a function
    static int stored; //! error: 'static' is not allowed here
};
struct repeats {
    struct { int anonymous; };
    int anonymous; //! error: duplicate member 'anonymous'
};
struct nests { struct flexible inner; int after; }; //! warning: ISO C forbids nesting a structure with a flexible
struct nests_union { union holder inner; int after; }; //! warning: ISO C forbids nesting a structure with a
struct flexible several[2]; //! warning: ISO C forbids arrays of structures with a flexible array member
union holder holders[2]; //! warning: ISO C forbids arrays of structures with a flexible array member
struct only { int items[]; }; //! error: flexible array member 'items' is not at the end of a struct with other
struct early { int length, items[], after; }; //! error: flexible array member 'items' is not at the end of a
union overlaid { int length, items[]; }; //! error: flexible array member 'items' is not at the end of a struct
struct empty {}; //! warning: ISO C forbids a struct or union with no named members
struct unnamed { int : 3; }; //! warning: ISO C forbids a struct or union with no named members

struct bits {
    int whole : 32, : 0;
    _Bool truth : 1;
    int wide : 33; //! error: the width of bit-field 'wide' must be from 1 to 32
    _Bool wide_truth : 2; //! error: the width of bit-field 'wide_truth' must be from 1 to 1
    int negative : -1; //! error: the width of bit-field 'negative' must be from 1 to 32
    int zero : 0; //! error: the width of bit-field 'zero' must be from 1 to 32
    int varying : fine; //! error: the width of a bit-field is not an integer constant
    int fraction : 1.0; //! error: the width of a bit-field has non-integer type 'double'
    float real : 3; //! error: bit-field 'real' has invalid type 'float'
    int *pointer : 3; //! error: bit-field 'pointer' has invalid type 'int *'
    _Atomic int atomic : 3; //! error: bit-field 'atomic' has invalid type '_Atomic int'
};

void variable(int n) {
    struct { int row[n]; } sized; //! warning: ISO C forbids members of variably modified type
    struct { int (*to_row)[n]; } modified; //! warning: ISO C forbids members of variably modified type
}

enum range { LARGEST = 2147483647, SMALLEST = -2147483647 - 1 };
enum large { LARGE = 2147483648 }; //! warning: ISO C before C23 does not support enumerator values outside the
enum next { LAST = 2147483647, BEYOND }; //! error: overflow in enumeration values
enum real { HALF = 0.5 }; //! error: an enumerator's value has non-integer type 'double'
enum none {}; //! error: expected identifier before '}'

struct flexible { int again; }; //! error: redefinition of 'struct flexible'
enum range { AGAIN }; //! error: redefinition of 'enum range'
struct outer { struct outer { int a; } b; }; //! error: redefinition of 'struct //! error: member 'b' has incomplete
union flexible *wrong_kind; //! error: 'flexible' is defined as the wrong kind of tag
enum later *too_early; //! warning: ISO C forbids forward references to enums

_Atomic(int *) atomic;
_Atomic(int[2]) atomic_row; //! error: '_Atomic' cannot be applied to 'int[2]'
_Atomic(int(void)) *atomic_function; //! error: '_Atomic' cannot be applied to 'int (void)'
_Atomic(const int) atomic_constant; //! error: '_Atomic' applied to the qualified type 'const int'
_Atomic(_Atomic int) atomic_twice; //! error: '_Atomic' applied to the qualified type '_Atomic int'
