// A register variable may be in a register that the compiler also borrows, or in the one with the return address.
// targets: aarch64 arm riscv64
#include "check.h"

#if defined __aarch64__
#define EACH(with) with(x16) with(x17) with(x15) with(x30)
#define LINK "x30"
#elif defined __arm__
#define EACH(with) with(lr) with(ip) with(r4)
#define LINK "lr"
#else
#define EACH(with) with(t1) with(t0) with(t6) with(ra)
#define LINK "ra"
#endif

#define DEFINE(name) \
    APART static long read_##name(long n) { \
        long result; \
        register long held __asm__(#name) = n; \
        __asm__("add %0, " #name ", 1" : "=r"(result) : "r"(held)); \
        return result; \
    } \
    APART static long write_##name(long n) { \
        register long held __asm__(#name); \
        __asm__("add " #name ", %1, 2" : "=r"(held) : "r"(n)); \
        return held; \
    } \
    APART static long update_##name(long n) { \
        volatile long far[9000], step = 3; \
        far[8000] = n; \
        long first = far[8000], second = __atomic_fetch_add(&step, 1, __ATOMIC_RELAXED); \
        register long held __asm__(#name) = first; \
        __asm__("add " #name ", " #name ", %1" : "+r"(held) : "r"(second), "m"(far[7000]), "r"(far)); \
        long result = held; \
        return result + step; \
    }
EACH(DEFINE)

APART static int finds_return_address(void) {
    register void *link __asm__(LINK);
    __asm__ volatile("" : "=r"(link));
    void *found = link;
    return found == __builtin_return_address(0);
}

int main(void) {
#define TRY(name) CHECK(read_##name(HIDDEN(41)) == 42 && write_##name(HIDDEN(40)) == 42 && update_##name(HIDDEN(35)) == 42);
    EACH(TRY)
    CHECK(finds_return_address());
}
