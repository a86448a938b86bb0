void first(void) { implicit(); } //! warning: implicit declaration
void second(void) { implicit(); { extern void hidden(void); } }
void third(void) { hidden(); } //! warning: implicit declaration //! error: conflicts with an earlier one
void only(int n; int other); //! error: only a forward declaration
void differs(int n; long n); //! error: conflicting types for parameter 'n'
register long late __asm__("r12"); //! error: follows a function definition
register long scratch __asm__("rax"); //! error: a register that calls preserve
register long stack __asm__("rsp");
long *address(void) { return &stack; } //! error: the address of register variable
double domain = __builtin_sqrt(-1); //! error: not constant
void recurses(int n) { int (*rows(void))[n] { return rows() + 1; } } //! error: recursion in a nested function
