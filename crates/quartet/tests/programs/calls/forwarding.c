// __builtin_apply passes on arguments of any type, and __builtin_clear_padding clears only padding.
#include "check.h"

APART double target(int a, double b, long c, long d, long e, long f, long g, long on_stack) { return a + b + g + on_stack; }

APART double relay(int a, double b, long c, long d, long e, long f, long g, long h) {
    __builtin_return(__builtin_apply((void (*)())target, __builtin_apply_args(), 48));
}

int main(void) {
    CHECK(relay(1, 0.5, 0l, 0l, 0l, 0l, 10l, 100l) == 111.5);
    struct { char tag; short bits : 3; int whole; } padded[2];
    memset(padded, 0xff, sizeof padded);
    __builtin_clear_padding(&padded);
    CHECK(!memcmp(&padded[1], "\xff\7\0\0\xff\xff\xff\xff", 8));
}
