// Inline functions in system headers are parsed only when needed, whatever it is that needs them.
#include "../check.h"

# 1 "system.h" 1 3
static inline int leaf(int n) { return n + 1; }
static inline int branch(int n) { return 2 * leaf(n); }
static inline int pointed_at(void) { return 3; }
static inline int aliased(void) { return 4; }
inline int exported(void) { return 5; }
static inline int unused(void) { extern int absent(void); return absent(); }
# 12 "system-inline.c" 2

extern int exported(void);
int alias(void) __attribute__((alias("aliased")));
int (*volatile pointers[])(void) = {pointed_at, exported};

int main(void) {
    CHECK(branch(1) == 4 && pointers[0]() == 3 && alias() == 4 && pointers[1]() == 5 && sizeof unused() == 4);
}
