// Cleanups run, and variable-length arrays are freed, on every way out of a scope.
#include "check.h"

static char trail[32];
static void note(char *letter) { strncat(trail, letter, 1); }
#define GUARD(name, letter) __attribute__((cleanup(note))) char name = letter

APART int leave(int how) {
    GUARD(outer, 'o');
    for (int i = 0; i < 2; i++) {
        GUARD(inner, 'i');
        if (how == 0) continue;
        if (how == 1) break;
        if (how == 2) goto out;
        return strlen(trail);
    }
out:
    return ({ GUARD(last, 'l'); -1; });
}

int main(void) {
    CHECK(leave(3) == 0 && leave(0) + leave(1) + leave(2) == -3 && !strcmp(trail, "ioiiloiloilo"));
    int round = 0;
again:;
    char large[HIDDEN(100000)];
    _Alignas(256) char aligned[HIDDEN(3)];
    CHECK(sizeof large == 100000 && (unsigned long)HIDDEN(&aligned[0]) % 256 == 0);
    *HIDDEN(&large[0]) = 1;
    if (++round < 1000) goto again;
}
