// What a register holds above a narrow value must never show: in a comparison, an index, a loop or a call.
// aarch64 -O2 has: sxtw
// aarch64 -O2 has: ubfx
// aarch64 -O2 has: tb
// aarch64 -O2 has: madd
#include "check.h"

#include <stdint.h>

APART static int is_negative(int32_t value) { return value < 0; }
APART static int passes_low_half(uint64_t wide) { return is_negative(wide); }
APART static int equals(uint64_t wide, uint32_t narrow) { return ((uint32_t)wide ^ 1) == narrow; }
APART static int picks(const int *middle, int index) { return middle[index]; }
APART static unsigned field(uint32_t word) { return word >> 27 & 7; }
APART static int64_t accumulates(int64_t sum, int64_t a, int64_t b) { return sum + a * b; }
APART static uint8_t rotates(uint8_t byte, unsigned count) { return byte << (count & 7) | byte >> (-count & 7); }

APART static int steps(uint64_t start) {
    int count = 0;
    for (uint32_t value = start; value != 0; value &= value - 1)
        if (value & 1 << 20) count += HIDDEN(1);
    return count;
}

int main(void) {
    static const int numbers[] = {1, 2, 3};
    CHECK(passes_low_half(HIDDEN(0x180000000)) && !passes_low_half(HIDDEN(0xffffffff00000001)));
    CHECK(equals(HIDDEN(0x5fffffffe), HIDDEN(0xffffffff)));
    CHECK(picks(HIDDEN(numbers + 2), HIDDEN(-2)) == 1 && field(HIDDEN(0xe8000000)) == 5);
    CHECK(accumulates(HIDDEN(1), HIDDEN(-3), HIDDEN(0x100000000)) == 1 - 0x300000000);
    CHECK(rotates(HIDDEN(0x96), HIDDEN(11)) == 0xb4 && steps(HIDDEN(0x700100003)) == 3);
    CHECK((uint64_t)(uint32_t)(HIDDEN(0x7fffffffu) + 1) == 0x80000000 && (int8_t)(HIDDEN(0x17f) + 1) >> 2 == -32);
    CHECK(__builtin_clz(HIDDEN(0x80000000)) == 0 && __builtin_bswap32(HIDDEN(0x80)) == 0x80000000);
}
