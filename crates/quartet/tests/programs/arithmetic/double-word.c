// __int128 is worked on as a pair of words.
// targets: x86_64 aarch64 riscv64
#include "check.h"

typedef unsigned __int128 wide;
#define PAIR(high, low) ((wide)(high) << 64 | (low))

int main(void) {
    wide a = HIDDEN(PAIR(1, ~0ul)), b = HIDDEN(PAIR(2, 3));
    CHECK(a + b == PAIR(4, 2) && b - a == 4);
    CHECK(a * b == PAIR(3, -3ul));
    CHECK(b / a == 1 && b % a == 4);
    CHECK(-(__int128)a < 0 && a < b && (__int128)-a >> 127 == -1);
    for (int count = 0; count < 128; count++) {
        wide bit = HIDDEN((wide)1) << count;
        CHECK(bit >> count == 1 && (count < 64 ? (unsigned long)bit == 1ul << count : !(unsigned long)bit));
    }
    CHECK((double)HIDDEN(PAIR(1, 0)) == 0x1p64 && (wide)HIDDEN(0x1p100) == PAIR(1ul << 36, 0));
    switch (b) {
    case 3: return 1;
    case PAIR(2, 3): return 0;
    }
    return 1;
}
