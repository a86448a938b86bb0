// The constraints that C23 adds to 6.7.
// options: -std=c23 -pedantic

int variable;
constexpr int fine = (int)1.0, copy = fine;
static constexpr double half = 0.5f;
constexpr int *null = nullptr;
constexpr int bare; //! error: 'constexpr' object 'bare' needs an initializer
extern constexpr int linked = 1; //! error: 'constexpr' object 'linked' cannot be 'extern' or thread-local
thread_local constexpr int per_thread = 1; //! error: 'constexpr' object 'per_thread' cannot be 'extern' or
typedef constexpr int type; //! error: typedef 'type' cannot be declared constexpr
constexpr int function(void); //! error: function 'function' cannot be declared constexpr
constexpr volatile int changing = 1; //! error: 'constexpr' object 'changing' cannot be volatile, restrict,
constexpr _Atomic int atomic = 1; //! error: 'constexpr' object 'atomic' cannot be volatile, restrict, atomic
constexpr struct { volatile int member; } changing_member = {1}; //! error: 'constexpr' object
constexpr int varying = variable; //! error: initializer element is not constant
constexpr unsigned negative = -1; //! error: a 'constexpr' initializer of type 'int' does not keep its value as
constexpr float rounded = 0.1; //! error: a 'constexpr' initializer of type 'double' does not keep its value as
constexpr int from_real = 1.0; //! error: a 'constexpr' initializer of type 'double' does not keep its value as
constexpr double from_complex = __builtin_complex(1.0, 0.0); //! error: a 'constexpr' initializer of type
constexpr int *address = &variable; //! error: a 'constexpr' pointer must be null
constexpr unsigned char signs[] = "\xff"; //! error: a 'constexpr' initializer of type 'char' does not keep its
constexpr int overflows = 0 * (2147483647 + 1); //! warning: integer overflow in an //! error: initializer element is not
extern const int redeclared;
constexpr int redeclared = 1; //! error: static declaration of 'redeclared' follows a non-static declaration

auto inferred = 1.0;
static auto kept = &variable;
auto uninitialized; //! error: the type of 'uninitialized' can be inferred only for a plain name with an
auto *derived = &variable; //! error: the type of 'derived' can be inferred only for a plain name with an
auto first = 1, second = 2; //! error: a declaration with an inferred type may have only one declarator
auto int typed; //! error: file-scope declaration of 'typed' specifies 'auto' or 'register'
typedef auto named = 1; //! error: multiple storage classes //! warning: type defaults to 'int' in //! error: typedef 'named' is
void shadows(void) { auto variable = variable; } //! error: 'variable' is used in the initializer that gives it
static implicit; //! warning: type defaults to 'int' in the declaration of 'implicit'

_BitInt(2) smallest;
unsigned _BitInt(1) smallest_unsigned;
_BitInt(1) only_sign; //! error: the width of this '_BitInt' must be from 2 to 128
unsigned _BitInt(0) nothing; //! error: the width of this '_BitInt' must be from 1 to 128
_BitInt(variable) unknown; //! error: the width of a '_BitInt' is not an integer constant
_BitInt(1 << 30) vast; //! error: the width of this '_BitInt' must be from 1 to 128
long _BitInt(8) longer; //! error: invalid combination of type specifiers
struct bits { int narrow : 3; _BitInt(5) wide : 6; } bits; //! error: the width of bit-field 'wide' must be from
typeof(bits.narrow) of_bit_field; //! error: 'typeof' applied to a bit-field

enum small : unsigned char;
enum small : unsigned char { LARGEST = 255 };
enum beyond : unsigned char { BEYOND = 256 }; //! error: the value of enumerator 'BEYOND' is outside the range of
enum next : bool { NO, YES, MAYBE }; //! error: the value of enumerator 'MAYBE' is outside the range of '_Bool'
enum real : float { REAL }; //! error: 'float' cannot be the underlying type of an enum
enum precise : _BitInt(8) { PRECISE }; //! error: '_BitInt(8)' cannot be the underlying type of an enum
typedef enum small small;
enum nested : small { NESTED }; //! error: 'small' cannot be the underlying type of an enum
enum small : int; //! error: 'enum small' is redeclared with a different underlying type
enum small : unsigned char object; //! error: 'enum small' is redeclared with a //! error: an enum's underlying type may be
enum promised : long;
enum promised { PROMISED }; //! error: 'enum promised' is redeclared with a different underlying type
enum wide { WIDE = 1LL << 40, WIDER };
enum widest { LAST = 18446744073709551615u, PAST }; //! error: overflow in enumeration //! warning: ISO C forbids
enum spread { LOW = -1, HIGH = 18446744073709551615u }; //! warning: ISO C forbids enumerations that are wider than

struct pair { int first, second; };
struct pair { int first, second; };
struct pair { int first, third; }; //! error: redefinition of 'struct pair'
struct pair { long first, second; }; //! error: redefinition of 'struct pair'
enum colour { RED, GREEN };
enum colour { RED, GREEN };
enum colour { RED, GREEN = 2 }; //! error: redefinition of 'enum colour'

void none(), only_rest(...), unnamed(int);
void calls(void) { none(1); } //! error: too many arguments to function 'none'
void old(a) int a; {} //! warning: ISO C forbids old-style function definitions
void empty(int n) { int scalar = {}, sized[n] = {}; }
int no_length[] = {}; //! warning: ISO C forbids zero-size arrays
static_assert(true);
static_assert(false); //! error: static assertion failed
enum : int; //! error: only in its definition
enum aligned : _Alignas(8) int { ALIGNED }; //! error: cannot have an alignment
enum untyped : const { UNTYPED }; //! error: needs a type specifier
struct spaced { long long first; int second; };
struct spaced { long long first; _Alignas(8) int second; }; //! error: redefinition
