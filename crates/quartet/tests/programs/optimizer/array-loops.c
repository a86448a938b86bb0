// Loops over arrays, whether they step pointers or are vectorized, and with the constants that they keep in registers.
// aarch64 -O2 has: .4s
#include "check.h"

APART static void squares(int count, int *restrict to, const int *restrict from) {
    for (int i = 0; i < count; i++) to[i] = from[i] * from[i] >> 1 ^ 0x12345;
}

APART static long backwards(const short *middle, int first, int last) {
    long sum = 0;
    for (int i = first; i > last; i -= 2) sum += middle[i];
    return sum;
}

// The limit is far beyond the array, so scaling it would overflow.
APART static long position(const long *numbers, long limit, long wanted) {
    for (long i = 0; i < limit; i++)
        if (numbers[i] == wanted) return i;
    return -1;
}

int main(void) {
    int from[37], to[37];
    for (int i = 0; i < 37; i++) from[i] = i;
    squares(HIDDEN(37), to, from);
    CHECK(to[3] == (4 ^ 0x12345) && to[36] == (648 ^ 0x12345));
    static const short halves[] = {1, 2, 4, 8, 16, 32, 64};
    CHECK(backwards(HIDDEN(halves + 3), HIDDEN(3), HIDDEN(-4)) == 85);
    long numbers[] = {5, 6, 7};
    CHECK(position(HIDDEN(&numbers[0]), HIDDEN(__LONG_MAX__), HIDDEN(7)) == 2);
}
