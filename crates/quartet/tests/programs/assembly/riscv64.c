// RISC-V's constraints and modifiers.
// targets: riscv64
#include "check.h"

static int is_zero(long n) {
    __asm__ goto("beqz %0, %l[zero]" : : "r"(n) : : zero);
    return 0;
zero:
    return 1;
}

// The compiler itself needs t1 to reach far into a frame.
APART static long through_t1(long n) {
    volatile char far[9000], moving[n];
    far[5000] = moving[0] = 0;
    long result;
    register long held __asm__("t1") = n;
    __asm__ volatile("mv %0, %1" : "=r"(result) : "r"(held), "r"(n + 1), "r"(far), "m"(far[5000]));
    return result;
}

int main(void) {
    CHECK(through_t1(HIDDEN(42)) == 42);
    int sum, cell = 5, old;
    __asm__("addw %0, %1, %z2; add%i3 %0, %0, %3" : "=&r"(sum) : "r"(HIDDEN(40)), "rJ"(0), "rI"(2));
    __asm__("amoswap.w %0, %2, %1" : "=r"(old), "+A"(cell) : "r"(sum));
    CHECK(sum == 42 && old == 5 && cell == 42);

    double root;
    __asm__("fsqrt.d %0, %1" : "=f"(root) : "f"(HIDDEN(9.0)) : "s1", "fs0", "ft11", "t0", "ra");
    CHECK(root == 3);

    register long number __asm__("a7") = 172, process __asm__("a0");
    __asm__ volatile("ecall" : "=r"(process) : "r"(number) : "memory");
    CHECK(process > 0 && is_zero(0) && !is_zero(1));
}
