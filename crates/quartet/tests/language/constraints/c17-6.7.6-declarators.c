// The constraints of C17 6.7.6 to 6.7.8: declarators and typedefs.
// options: -std=c17 -pedantic

int n;
int empty[0]; //! warning: ISO C forbids zero-size arrays
int negative[-1]; //! error: the size of an array is negative
int fraction[1.0]; //! error: the size of an array has non-integer type 'double'
struct partial partials[2]; //! error: array has incomplete element type 'struct partial'
int rows[2][]; //! error: array has incomplete element type 'int[]'
int functions[2](void); //! error: array of functions of type 'int (void)'
int bracketed[static 2]; //! error: 'static' or qualifiers in an array declarator that is not a parameter's
int qualified[const 2]; //! error: 'static' or qualifiers in an array declarator that is not a parameter's
void outermost(int a[static const 2][3], int b[*], int c[n]);
void inner(int a[2][static 3]); //! error: 'static' or qualifiers in an array declarator that is not a
void pointed(int (*a)[const 3]); //! error: 'static' or qualifiers in an array declarator that is not a
void defined(int a[*]) {} //! error: '[*]' is allowed only in a function prototype
int variable[n]; //! error: variably modified type at file scope
int (*modified)[n]; //! error: variably modified type at file scope
typedef int variable_type[n]; //! error: variably modified type at file scope

void block(void) {
    int automatic[n];
    static int (*kept)[n];
    static int stored[n]; //! error: the storage size of 'stored' is not constant
    extern int linked[n]; //! error: 'linked' has linkage, so it cannot have a variably modified type
    extern int (*linked_pointer)[n]; //! error: 'linked_pointer' has linkage, so it cannot have a variably
    int (*returning(void))[n]; //! error: 'returning' has linkage, so it cannot have a variably modified type
    int unspecified[*]; //! error: '[*]' is allowed only in a function prototype
}

int returns_function(void)(void); //! error: a function cannot return 'int (void)'
int returns_array(void)[2]; //! error: a function cannot return 'int[2]'
void in_register(register int a);
void stored(static int a); //! error: 'static' is not allowed here
void automatic(auto int a); //! error: 'auto' is not allowed here
void names(a, b); //! warning: parameter names without types in a function declaration
void repeated(int a, int a); //! error: redeclaration of 'a'
void two_voids(void, void); //! error: 'void' must be the only parameter, and unqualified
void constant_void(const void); //! error: 'void' must be the only parameter, and unqualified
void nothing_named(...); //! error: before C23, '...' needs a named parameter before it
void declared(struct partial a);
void incomplete(struct partial a) {} //! error: parameter 'a' has incomplete type 'struct partial'
