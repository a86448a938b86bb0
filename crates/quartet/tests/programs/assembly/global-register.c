// However few registers are left, an operand does not get that of a global variable.
// targets: x86_64 aarch64 arm riscv64
#include "check.h"

#if defined __x86_64__
register long kept __asm__("rbx");
#define OTHERS "rax", "rcx", "rdx", "rsi", "rdi", "r8", "r9", "r10", "r11"
#elif defined __aarch64__
register long kept __asm__("x19");
#define OTHERS "x0", "x1", "x2", "x3", "x4", "x5", "x6", "x7", "x8", "x9", "x10", "x11", "x12", "x13", "x14", "x15", "x18"
#elif defined __arm__
register long kept __asm__("r8");
#define OTHERS "r0", "r1", "r2", "r3", "r4", "r5", "r6", "r7", "ip"
#else
register long kept __asm__("s1");
#define OTHERS "a0", "a1", "a2", "a3", "a4", "a5", "a6", "a7", "t2", "t3", "t4", "t5", "t6"
#endif

APART static void crowd(long n) { __asm__ volatile("" : : "r"(n) : OTHERS); }

int main(void) {
    long saved = kept;
    kept = 42;
    crowd(HIDDEN(7));
    long found = kept;
    kept = saved;
    CHECK(found == 42);
}
