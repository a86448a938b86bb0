// What C99 forbids and later standards allow.
// options: -std=c99 -pedantic

typedef int twice;
typedef int twice; //! warning: ISO C before C11 does not support redefinition of a typedef
struct anonymous { int named; struct { int inner; }; }; //! warning: ISO C before C11 does not support anonymous
_Static_assert(1, "too new"); //! warning: ISO C before C11 does not support '_Static_assert'
int ordered(int (*whole)[2], int (*partial)[]) { return whole < partial; } //! warning: ISO C before C11 does not
const int qualified(void);
int qualified(void); //! error: conflicting types
const void nothing(void) {} //! warning: qualified 'void'
void stops(void);
volatile void stops(void); //! warning: only some of its declarations
volatile int (*unsteady)(void);
int (*steady(void))(void) { return unsteady; } //! warning: incompatible
