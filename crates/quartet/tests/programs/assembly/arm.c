// ARM's constraints, modifiers and register variables.
// targets: arm
#include "check.h"

int main(void) {
    int sum;
    __asm__("add %0, %1, %2" : "=l"(sum) : "r"(HIDDEN(2)), "I"(40));
    CHECK(sum == 42);

    long long wide = HIDDEN(0xffffffffLL), loaded;
    __asm__("adds %Q0, %Q0, #1\n\tadc %R0, %R0, #0" : "+r"(wide) : : "cc");
    __asm__("ldrexd %0, %H0, %1\n\tclrex" : "=&r"(loaded) : "Q"(wide));
    CHECK(loaded == 1LL << 32);

    float single;
    double root;
    __asm__("vsqrt.f32 %0, %1" : "=t"(single) : "t"(HIDDEN(9.0f)) : "s1", "d8");
    __asm__("vsqrt.f64 %P0, %P1" : "=w"(root) : "w"(HIDDEN(6.25)));
    CHECK(single == 3 && root == 2.5);

    register int first __asm__("r0") = 20, second __asm__("ip") = 3;
    __asm__ volatile("sub r0, r0, ip" : "+r"(first) : "r"(second) : "lr");
    CHECK(first == 17);
}
