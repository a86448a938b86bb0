// Conversions at the edges of the types, where the machine has no single instruction.
// targets: x86_64 aarch64 riscv64
#include "check.h"

int main(void) {
    CHECK((double)HIDDEN(~0ul) == 0x1p64 && (float)HIDDEN(0x8000008000000001ul) == 0x1.000002p63f);
    CHECK((long double)HIDDEN(~0ul) == 0x1p64L - 1);
    CHECK((unsigned long)HIDDEN(0x1.8p63) == 0xc000000000000000ul);
    CHECK((unsigned long)HIDDEN(0x1p64L - 1) == ~0ul && (int)HIDDEN(-2.9L) == -2);
    CHECK((unsigned)HIDDEN(4e9f) == 4000000000u && (double)HIDDEN(4000000000u) == 4e9);
    CHECK((_Bool)HIDDEN(0.25) && !(_Bool)HIDDEN(-0.0) && (_Bool)HIDDEN(1l << 40));
    CHECK((signed char)HIDDEN(200) == -56 && (unsigned short)HIDDEN(-1) == 65535);
#ifdef __FLT16_MAX__
    CHECK((float)(HIDDEN((_Float16)1.5) * 3) == 4.5f && (int)HIDDEN((_Float16)-7) == -7);
#endif
    CHECK(HIDDEN((_Float128)1) / 3 > (long double)1 / 3 - 1e-19L && (long)-HIDDEN((_Float128)9) == -9);
}
