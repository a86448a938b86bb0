// An object can be reached through an address that arithmetic has disguised.
#include "../check.h"
#include <stdint.h>

static char stepped[64], summed[256], greatest[256];

APART static int step(long k, long n) {
    stepped[3] = 1;
    for (char *p = stepped; p != stepped + n; p++) p[k] += *p + 1;
    return stepped[3];
}

APART static int sum(long *a, int n) {
    int total = summed[8] = 0;
    for (int i = 0; i < n; i++, a += 8) {
        total += summed[8];
        *(summed + a[0] + a[1] + a[2] + a[3] + a[4] + a[5] + a[6] + a[7]) = 2;
    }
    return total;
}

APART static int choose(long *a, int n) {
    char *most = greatest;
    greatest[31] = 1;
    for (int i = 0; i < n; i++) { char *p = greatest + a[i]; most = p > most ? p : most; }
    *most = 2;
    return greatest[31];
}

APART static int relocate(int i) {
    int old[4] = {0}, new[4];
    new[1] = 1;
    uintptr_t distance = (uintptr_t)new - (uintptr_t)old;
    *(int *)((uintptr_t)&old[i] + distance) = 2;
    return new[1];
}

int main(void) {
    long ones[16], rising[32];
    for (int i = 0; i < 32; i++) ones[i / 2] = 1, rising[i] = i;
    CHECK(step(HIDDEN(3), HIDDEN(1)) == 2);
    CHECK(sum(ones, HIDDEN(2)) == 2);
    CHECK(choose(rising, HIDDEN(32)) == 2);
    CHECK(relocate(HIDDEN(1)) == 2);
}
