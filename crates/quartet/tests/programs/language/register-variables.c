// A global register variable keeps its value across calls, and its changes outlast them.
#include "../check.h"

#if defined __x86_64__
register long counter __asm__("r14");
register char *stack __asm__("rsp");
#elif defined __aarch64__
register long counter __asm__("x27");
register char *stack __asm__("sp");
#elif defined __riscv
register long counter __asm__("s10");
register char *stack __asm__("sp");
#else
long counter;
#define stack ((char *)__builtin_frame_address(0))
#endif

__attribute__((noinline)) static long step(long n) { return counter++ * n; }

__attribute__((noinline)) static long busy(void) {
    long a = step(1), b = step(2), c = step(3), d = step(4), e = step(5), f = step(6), g = step(7);
    return step(a) + step(b) + step(c) + step(d) + step(e) + step(f) + step(g);
}

int main(void) {
    long saved = counter;
    char local;
    counter = 0;
    CHECK(busy() == 1316 && counter == 14 && (unsigned long)(&local - stack + 4096) < 8192);
    counter = saved;
}
