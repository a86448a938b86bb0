// Instructions that only some processors have.
// targets: aarch64 riscv64
// aarch64 flags: -march=armv8.1-a+crypto -mtune=cortex-a72
// riscv64 flags: -march=rv64gc_zba_zbb -mabi=lp64d
// aarch64 -O2 has: casal
// aarch64 -O2 has: fmadd
// riscv64 -O2 has: sh2add
// riscv64 -O2 has: rev8
#include "check.h"

APART static int at(const int *numbers, unsigned index) { return numbers[index]; }
APART static unsigned rotated(unsigned value, int count) { return value << (count & 31) | value >> (-count & 31); }
APART static long least(long a, long b) { return a < b ? a : b; }
APART static double fused(double a, double b, double c) { return a * b + c; }

int main(void) {
    int numbers[] = {1, 2, 3};
    CHECK(at(numbers, HIDDEN(2)) == 3 && rotated(HIDDEN(0x40000001), HIDDEN(33)) == 0x80000002);
    CHECK(least(HIDDEN(-1), HIDDEN(1)) == -1 && fused(HIDDEN(2), HIDDEN(3), HIDDEN(4)) == 10);
    CHECK(__builtin_bswap16(HIDDEN(0x1280)) == 0x8012 && __builtin_bswap32(HIDDEN(0x80)) == 0x80000000);
    CHECK(__builtin_popcount(HIDDEN(-1)) == 32 && __builtin_clz(HIDDEN(1)) == 31 && __builtin_ctzl(HIDDEN(8)) == 3);
    CHECK(__sync_fetch_and_add(numbers, 4) == 1 && __sync_bool_compare_and_swap(numbers, 5, -1) && numbers[0] == -1);
}
