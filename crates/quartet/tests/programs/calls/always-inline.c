// An always_inline function needs no definition elsewhere, and dead calls need none at all.
#include "check.h"

void never_defined(void);

inline __attribute__((always_inline)) int sign(int n) {
    if (n < 0) return -1;
    return n > 0;
}

static inline void unwanted(void) { never_defined(); }

int main(void) {
    if (sizeof(int) == 3) unwanted();
    while (0) never_defined();
    switch (2) { case 1: never_defined(); }
    CHECK(sign(-5) + 2 * sign(HIDDEN(8)) + 4 * sign(sign(0)) == 1);
    return 0 && (never_defined(), 1);
}
