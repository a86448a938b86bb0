// A call in tail position does not grow the stack, unless the callee may need the frame.
// flags: -O2
#include "check.h"

APART int is_odd(unsigned n);
APART int is_even(unsigned n) { return n ? is_odd(n - 1) : 1; }
APART int is_odd(unsigned n) { return n ? is_even(n - 1) : 0; }

APART int peek(int *p) { volatile int junk[16] = {0}; return *p + junk[3]; }
APART int lend(int n) { return peek(&n); }

int main(void) { CHECK(is_even(10000000) && lend(6) == 6); }
