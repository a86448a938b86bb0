// The constraints that C23 adds to 6.4 to 6.6.
// options: -std=c23 -pedantic

int separated = 1'000 + 0x1'0 + 0b1'0, character = u8'a';
double real = 1'0.0'1e1'0;
int before_suffix = 1'u; //! error: invalid suffix "'u" on integer constant
double after_exponent = 1e'1; //! error: invalid floating constant '1e'1'
double before_float_suffix = 1.0'f; //! error: invalid floating constant '1.0'f'
int two_units = u8'é'; //! error: character constant too long for its type
int two_wide_units = u'\U0001F600'; //! warning: character constant too long for its type
int two_characters = U'ab'; //! warning: character constant too long for its type
const void *mixed = u"a" U"b"; //! error: string literals with different prefixes cannot be joined

typedef typeof(nullptr) nullptr_t;
nullptr_t null = nullptr, zero = 0;
int *pointer = nullptr;
bool truth = nullptr;

void nulls(void) {
    null == pointer, null == 0, !null, (void *)null, (bool)null, 1 ? null : pointer, 1 ? null : null;
    int number = null; //! error: incompatible types in initialization
    null = pointer; //! error: incompatible types in assignment
    (int)null; //! error: cannot convert 'nullptr_t' to 'int'
    (nullptr_t)pointer; //! error: cannot convert 'int *' to 'nullptr_t'
    null < null; //! error: invalid operands to binary '<'
    null + 1; //! error: invalid operands to binary '+'
    null == 1; //! error: invalid operands to binary '=='
    1 ? null : 1; //! error: type mismatch in a conditional expression
}

void literals(int n) {
    &(static int){1}, (constexpr int){1}, (register int){n}, (static thread_local int){1};
    (static int){n}; //! error: initializer element is not constant
    (constexpr int){n}; //! error: initializer element is not constant
    &(register int){1}; //! error: the address of register variable '<anonymous>' is requested
    (thread_local int){1}; //! error: a compound literal cannot be thread-local without being static here
    (static register int){1}; //! error: multiple storage classes in declaration specifiers
    (static int)1; //! error: expected '{' before numeric constant
    (int[n]){}; //! error: a compound literal cannot have a variable size
    undeclared(); //! error: implicit declaration of function 'undeclared'
}

int in_register = sizeof (register int){1}; //! error: a compound literal cannot be 'register' here
constexpr struct { int member, row[1]; } whole = {1, {2}};
static_assert(whole.member == 1 && (constexpr int){2} == 2);
static_assert(whole.row[0] == 2); //! warning: the condition of a static assertion is not an integer constant
static_assert('\u0041' == 'A' && sizeof "\u0041" == 2);
