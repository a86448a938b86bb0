// The common constraints and modifiers of extended asm.
// targets: x86_64
#include "check.h"

int global = 5;

APART int which(int n) {
    __asm__ goto("cmpl $1, %0; jb %l[below]; ja %l[above]" : : "r"(n) : "cc" : below, above);
    return 0;
below:
    return -1;
above:
    return 1;
}

int main(void) {
    unsigned long low, high;
    __asm__("mulq %3" : "=a"(low), "=d"(high) : "0"(1ul << 63), "rm"(6ul) : "cc");
    CHECK(low == 0 && high == 3);
    int early, local = 2;
    __asm__("movl %[step], %0; addl %2, %0; incl %1" : "=&r"(early), "+m"(global) : "r"(local), [step] "i"(40));
    CHECK(early == 42 && global == 6);
    short swapped = 0x1234;
    __asm__("xchgb %b0, %h0" : "+Q"(swapped));
    register long named __asm__("r12") = 9;
    __asm__("leaq 1(%%r12), %0" : "=r"(low) : "r"(named) : "rbx");
    _Bool is_zero;
    __asm__("subl $2, %1" : "=@ccz"(is_zero), "+r"(local));
    long double root;
    __asm__("fsqrt" : "=t"(root) : "0"(16.0L));
    double larger = 1;
    __asm__("maxsd %1, %0" : "+x"(larger) : "xm"(3.5));
    CHECK(swapped == 0x3412 && low == 10 && is_zero && root == 4 && larger == 3.5);
    CHECK(which(0) == -1 && which(1) == 0 && which(2) == 1);
}
