// The constraints of C17 6.9: external definitions.
// options: -std=c17 -pedantic

auto int automatic; //! error: file-scope declaration of 'automatic' specifies 'auto' or 'register'
register int kept; //! error: file-scope declaration of 'kept' specifies 'auto' or 'register'
; //! warning: ISO C forbids an extra ';' outside a function
static int once = 1;
static int once = 2; //! error: redefinition of 'once'
static void twice(void) {}
static void twice(void) {} //! error: redefinition of 'twice'

typedef int function(void);
function through_typedef { return 0; } //! error: expected ';' before '{'
int recovered;
typedef int typedefined(void) { return 0; } //! error: invalid storage class for function 'typedefined'
register int in_register(void) { return 0; } //! error: invalid storage class for function 'in_register'
struct partial incomplete(void) {} //! error: the return type 'struct partial' is incomplete
void unnamed(int) {} //! warning: ISO C before C23 does not support unnamed parameters in a definition
void nested(void) { void inner(void) {} } //! warning: ISO C forbids nested functions

void old(a, b) register int a; char b; {}
void undeclared(a) {} //! warning: the type of 'a' defaults to 'int'
void surplus(a) int a, b; {} //! error: declaration for parameter 'b' but no such parameter
void stored(a) static int a; {} //! error: 'static' is not allowed here
void initialized(a) int a = 1; {} //! error: parameter 'a' is initialized
void repeated(a, a) int a; {} //! error: multiple parameters named 'a'
void declares_nothing(a) int a; int; {} //! warning: declaration does not declare anything
void both(int a) int b; //! error: expected ';' before 'int'
