// The constraints of C17 6.7 and 6.7.1: declarations and storage classes.
// options: -std=c17 -pedantic

struct tag;
enum { ENUMERATOR };
int; //! warning: declaration does not declare anything
struct { int member; }; //! warning: declaration does not declare anything
const struct tag; //! warning: declaration does not declare anything
static struct tag; //! warning: declaration does not declare anything
_Alignas(8) struct tag; //! warning: declaration does not declare anything

typedef int same, same, *to_int, row[], prototype(int);
enum colour { RED };
typedef long same; //! error: conflicting types for 'same'
typedef int row[2]; //! error: conflicting types for 'row'
typedef int prototype(); //! error: conflicting types for 'prototype'
typedef enum colour *to_colour;
typedef unsigned *to_colour; //! error: conflicting types for 'to_colour'
int same; //! error: 'same' redeclared as a different kind of symbol
int ENUMERATOR; //! error: 'ENUMERATOR' redeclared as a different kind of symbol

extern int linked, linked;
extern long linked; //! error: conflicting types for 'linked'
extern const int linked; //! error: conflicting types for 'linked'
_Atomic int atomic_result(void);
int atomic_result(void); //! error: conflicting types
int function(char);
int function(); //! error: conflicting types for 'function'

void repeated(int parameter, int n) {
    int local, parameter; //! error: redeclaration of 'parameter'
    int local; //! error: redeclaration of 'local'
    extern int local; //! error: 'local' redeclared as a different kind of symbol
    typedef int variable[n];
    typedef int variable[n]; //! error: redefinition of typedef 'variable' with a variably modified type
    extern double linked; //! error: conflicting types for 'linked'
}

static extern int two; //! error: multiple storage classes in declaration specifiers
static static int twice; //! error: multiple storage classes in declaration specifiers
typedef static int named; //! error: multiple storage classes in declaration specifiers
static _Thread_local int per_thread;
typedef _Thread_local int thread_type; //! error: typedef 'thread_type' cannot be declared thread-local
_Thread_local void thread_function(void); //! error: function 'thread_function' cannot be declared thread-local
static int per_thread; //! error: 'per_thread' is thread-local in only some of its declarations

void storage(void) {
    static _Thread_local int kept;
    _Thread_local int automatic; //! error: thread-local variable 'automatic' must be 'static' or 'extern'
    register _Thread_local int in_register; //! error: thread-local variable 'in_register' must be 'static' or
    static void inner(void); //! error: invalid storage class for function 'inner'
    register void quick(void); //! error: invalid storage class for function 'quick'
}

static int hidden;
void linkage(int hidden) {
    { extern int hidden; } //! error: non-static declaration of 'hidden' follows a static declaration
}

extern int completed[];
void composite(void) {
    { extern int completed[3]; sizeof completed; }
    sizeof completed; //! error: invalid application of 'sizeof' to the incomplete type 'int[]'
    { extern int completed[4]; } //! error: conflicting types for 'completed'
}
