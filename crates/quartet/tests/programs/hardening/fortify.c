// The size of a buffer is known to the checks, even from inside an inlined function.
// needs: optimizer
// flags: -D_FORTIFY_SOURCE=2
// dies: buffer overflow detected
#include "check.h"

static inline __attribute__((always_inline)) void fill(char *to, size_t size) { memset(to, 'x', size); }

int main(void) {
    char small[8];
    fill(small + 2, HIDDEN(7));
    return HIDDEN(small[3]);
}
