// The overflow builtins judge the exact result, whatever the types of their operands.
// targets: x86_64 aarch64 riscv64
#include "check.h"

#include <limits.h>

#define TRY(name, left, right, type, overflows, expected) do { \
    type result; \
    CHECK(__builtin_##name##_overflow(HIDDEN(left), HIDDEN(right), &result) == overflows && result == (type)(expected)); \
} while (0)

int main(void) {
    TRY(add, INT_MAX, 1, int, 1, INT_MIN);
    TRY(add, INT_MAX, 1, unsigned, 0, 1u << 31);
    TRY(add, -1, 1u, unsigned char, 0, 0);
    TRY(add, ULONG_MAX, 1ul, unsigned long, 1, 0);
    TRY(sub, 0u, 1u, unsigned, 1, UINT_MAX);
    TRY(sub, 0u, 1u, int, 0, -1);
    TRY(sub, LONG_MIN, 1l, long, 1, LONG_MAX);
    TRY(mul, 1l << 32, 1l << 31, long, 1, LONG_MIN);
    TRY(mul, 1ul << 63, -1, long, 0, LONG_MIN);
    TRY(mul, -3, 0u, unsigned, 0, 0);
    TRY(mul, 20, 20, signed char, 1, -112);
    TRY(mul, (__int128)1 << 100, (__int128)1 << 27, __int128, 1, (unsigned __int128)1 << 127);
}
