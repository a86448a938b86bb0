// An inline function that is defined for other units is compiled at once, and may have used the register.
// options: --target=x86_64-linux-gnu
static inline void waiting(void) {}
register long early __asm__("r13");
extern inline void exported(void) {}
register long late __asm__("r12"); //! error: follows a function definition
