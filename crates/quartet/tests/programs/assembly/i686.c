// The constraints of 32-bit x86, where registers run short.
// targets: i686
#include "check.h"

APART int seven(int a, int b, int c, int d, int e, int f, int g) {
    __asm__("addl %2, %0\n\taddl %3, %0\n\taddl %4, %0\n\taddl %5, %0\n\taddl %6, %0\n\taddl %7, %0"
            : "=a"(a) : "0"(a), "b"(b), "c"(c), "d"(d), "S"(e), "D"(f), "g"(g));
    return a;
}

int main(void) {
    CHECK(seven(1, 2, 4, 8, 16, 32, 64) == 127);

    unsigned long long wide;
    __asm__("mull %2" : "=A"(wide) : "a"(0x80000000u), "r"(6));
    CHECK(wide == 3ull << 32);
    __asm__("" : "+r"(wide));
    CHECK(wide == 3ull << 32);

    unsigned char byte = 5;
    __asm__("addb %1, %0" : "+q"(byte) : "q"((char)HIDDEN(7)));
    CHECK(byte == 12);

    double root = HIDDEN(6.25);
    __asm__("fsqrt" : "+t"(root));
    CHECK(root == 2.5);

    unsigned bits;
    __asm__("movl %1, %0" : "=r"(bits) : "r"(HIDDEN(1.0f)));
    CHECK(bits == 0x3f800000);
}
