// C17 6.6: what an integer constant expression may hold, where that is evaluated and where it is not.
// options: -std=c17 -pedantic
enum {
    SKIPS_SHIFTS = (0 && 1 << 31) + (1 || 1 << 40),
    SKIPS_DIVISIONS = (1 ? 2 : 1 / 0 + 1) + (0 ? -(1 / 0) : 1),
    THROUGH_DOUBLE = (int)(double)1, //! warning: not an integer constant expression
    SIGNED = (int)+1.0, //! warning: not an integer constant expression
    CHOSEN = (int)(1 ? 1.0 : 2.0), //! warning: not an integer constant expression
    SKIPS_FLOATING = 1 ? 1 : 2.0 > 1, //! warning: not an integer constant expression
};
int skips_shift = 0 && 1 << 31;
int remainder_of = (-2147483647 - 1) % -1; //! warning: overflow //! warning: not a constant expression
void counts(int n) { static int (*rows)[2] = (int (*)[n++])0; } //! warning: not a constant expression
