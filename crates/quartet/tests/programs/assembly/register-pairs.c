// An operand of two words takes two registers.
#include "../check.h"

int main(void) {
    long _Complex pair = HIDDEN(3) + 4i;
#ifdef __x86_64__
    unsigned __int128 product;
    __asm__("incq %0" : "+r"(pair));
    __asm__("movq %1, %%rax; mulq %1" : "=&A"(product) : "r"(1UL << 40) : "cc");
    CHECK(product == (unsigned __int128)1 << 80);
#else
    pair += 1;
#endif
    CHECK(pair == 4 + 4i);
}
