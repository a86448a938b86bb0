// Rotations, byte swaps and small copies become single instructions.
// -O2 has: rol
// -O2 has: bswap
// -O2 lacks: memcpy
// -O2 lacks: movzb
#include "check.h"

APART unsigned rotated(unsigned n) { return n << 5 | n >> 27; }
APART unsigned big_endian(const unsigned char *p) { return (unsigned)p[0] << 24 | p[1] << 16 | p[2] << 8 | p[3]; }
APART long long unaligned(const char *p) { long long n; memcpy(&n, p, sizeof n); return n; }

int main(void) {
    CHECK(rotated(0x80000001) == 0x30 && big_endian((const unsigned char *)"\1\2\3\4") == 0x01020304);
    CHECK(unaligned("x\1\0\0\0\0\0\0\2" + 1) == 0x0200000000000001);
}
