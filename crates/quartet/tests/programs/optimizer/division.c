// Division by constants gives what the instruction would.
#include "check.h"

#define BY(type, divisor) do { \
    type d = (type)(divisor), x = (type)seed; \
    if (d != (type)-1 || d > 0) CHECK(x / (type)(divisor) == x / HIDDEN(d) && x % (type)(divisor) == x % HIDDEN(d)); \
} while (0)
#define TYPES(d) BY(int, d); BY(unsigned, d); BY(long, d); BY(unsigned long, d); BY(unsigned char, (d) | 1)

APART void try(unsigned long seed) {
    TYPES(1); TYPES(2); TYPES(3); TYPES(7); TYPES(10); TYPES(16); TYPES(641); TYPES(1000000007);
    TYPES(-2); TYPES(-7); TYPES(-1); TYPES(0x7fffffff); TYPES(0x80000000); TYPES(0x8000000000000001);
}

int main(void) {
    unsigned long seed = 1;
    for (int i = 0; i < 2000; i++) try((seed = seed * 6364136223846793005 + 1442695040888963407) >> i % 64), try(-(seed >> i % 64));
    try(0x80000000), try(0x7fffffff), try(1ul << 63), try(~0ul >> 1), try(0);
}
