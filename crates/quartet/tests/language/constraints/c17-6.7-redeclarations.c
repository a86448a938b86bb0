// C17 6.7 and 6.9: declarations that add nothing to an earlier one, or that a later one shows to be wrong.
// options: -std=c17 -pedantic
enum colour { RED };
enum colour; //! warning: only mentions an enum
struct whole { int member; };
__typeof__(struct whole); //! warning: does not declare anything
int variadic(int, ...);
int variadic(a) int a; { return a; } //! warning: old-style definition of a variadic function
void plain(int), atomic(_Atomic int), agreeing(_Atomic int);
void plain(a) _Atomic int a; {} //! error: the prototype says
void atomic(a) int a; {} //! error: the prototype says
void agreeing(a) _Atomic int a; {}
void defined(a) _Atomic int a; {}
void defined(int); //! error: conflicting types
_Alignas(1) struct later loose; //! error: cannot reduce the alignment
struct later { int member; };
int one[]; //! warning: but a block declares it
int agreed[], sized[], sized[2];
void completes(void) { extern int one[2], agreed[1], sized[]; }
static int missing(void); //! warning: used but never defined
static int measured(void);
int calls(void) { return sizeof missing() + sizeof measured() + sizeof measured() + missing(); }
