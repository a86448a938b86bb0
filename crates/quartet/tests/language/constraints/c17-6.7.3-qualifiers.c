// The constraints of C17 6.7.3 to 6.7.5: qualifiers, function specifiers and alignment.
// options: -std=c17 -pedantic

typedef int row[2], function(void), *pointers[2];
int *restrict only;
restrict pointers each;
restrict int number; //! error: 'restrict' needs a pointer to an object, not 'int'
function *restrict to_function; //! error: 'restrict' needs a pointer to an object, not 'function *'
_Atomic row atomic_row; //! error: '_Atomic' cannot be applied to 'row'
_Atomic function atomic_function; //! error: '_Atomic' cannot be applied to 'function'
const function constant_function; //! warning: ISO C forbids qualified function types

inline int variable; //! warning: variable 'variable' declared 'inline'
_Noreturn int stopping; //! warning: variable 'stopping' declared '_Noreturn'
typedef inline void inlined(void); //! warning: typedef 'inlined' declared 'inline'
void takes(inline int parameter); //! warning: parameter 'parameter' declared 'inline'
inline int main(void); //! warning: function 'main' declared 'inline' //! warning: inline function 'main' is declared but
inline inline void twice(void) {}
inline void promised(void); //! warning: inline function 'promised' is declared but never defined

_Alignas(0) _Alignas(16) _Alignas(long) int aligned;
typedef _Alignas(8) int aligned_type; //! error: typedef 'aligned_type' cannot be declared with an alignment
_Alignas(8) void aligned_function(void); //! error: function 'aligned_function' cannot be declared with an
void aligned_parameter(_Alignas(8) int parameter); //! error: parameter 'parameter' cannot be declared with an
struct bits { _Alignas(8) int narrow : 3; }; //! error: alignment specified for bit-field 'narrow'
_Alignas(3) int odd; //! error: requested alignment 3 is not a power of 2 from 1 to 268435456
_Alignas(-8) int negative; //! error: requested alignment -8 is not a power of 2 from 1 to 268435456
_Alignas(aligned) int varying; //! error: an alignment is not an integer constant
_Alignas(1) int loose; //! error: '_Alignas' cannot reduce the alignment of 'int'
_Alignas(struct partial) int incomplete; //! error: invalid application of '_Alignof' to the incomplete type
int size = sizeof(_Alignas(8) int); //! error: '_Alignas' is not allowed here
int *literal = &(_Alignas(8) int){0};
int *loose_literal = &(_Alignas(1) int){0}; //! error: '_Alignas' cannot reduce the alignment of 'int'
void aligned_register(void) { register _Alignas(8) int kept; } //! error: alignment specified for 'register'
