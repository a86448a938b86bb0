// The builtins that count and rearrange bits.
#include "check.h"

int main(void) {
    CHECK(__builtin_clz(HIDDEN(0x1234u)) == 19 && __builtin_clzll(HIDDEN(1ull)) == 63);
    CHECK(__builtin_ctz(HIDDEN(0x1230u)) == 4 && __builtin_ctzll(HIDDEN(1ull << 40)) == 40);
    CHECK(__builtin_popcount(HIDDEN(~0u)) == 32 && __builtin_popcountll(HIDDEN(0xf0f0000000000001ull)) == 9);
    CHECK(__builtin_parity(HIDDEN(7u)) == 1 && __builtin_ffs(HIDDEN(0)) == 0 && __builtin_ffsll(HIDDEN(8l)) == 4);
    CHECK(__builtin_clrsb(HIDDEN(-1)) == 31 && __builtin_clrsb(HIDDEN(5)) == 28);
    CHECK(__builtin_bswap16(HIDDEN(0x1234)) == 0x3412 && __builtin_bswap64(HIDDEN(0x12ull)) == 0x12ull << 56);
}
