// Volatile and unchanged variables keep their values across longjmp.
#include "check.h"

#include <setjmp.h>

static jmp_buf library;
static void *builtin[5];
APART void jump(int which) { if (which) __builtin_longjmp(builtin, 1); else longjmp(library, 3); }

int main(void) {
    volatile int count = 0;
    int kept = HIDDEN(42);
    if (setjmp(library) == 0) { count++; jump(0); }
    if (__builtin_setjmp(builtin) == 0) { count++; jump(1); }
    CHECK(count == 2 && kept == 42);
}
