// A function that asks for `rounding-math` by itself rounds as the program says, inlined or not.
// flags: -lm
// needs: quartet
#include "../check.h"
#include <fenv.h>

__attribute__((optimize("rounding-math"))) static double third(void) { double a = 1, b = 3; return a / b; }

__attribute__((optimize("rounding-math"), always_inline)) static inline double inlined_third(void) {
    double a = 1, b = 3;
    return a / b;
}

APART static void divide(volatile double *quotient) { *quotient = inlined_third(); }

int main(void) {
    volatile double nearest = 0x1.5555555555555p-2, called, inlined;
    fesetround(FE_UPWARD);
    called = third();
    divide(&inlined);
    CHECK(called > nearest);
    CHECK(inlined > nearest);
}
