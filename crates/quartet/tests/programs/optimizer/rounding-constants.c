// With -frounding-math, arithmetic on constants rounds as the program says. A static initializer rounds to nearest.
// flags: -frounding-math -lm
#include "../check.h"
#include <fenv.h>

APART static void round_up(void) {
    static const double third = 1.0 / 3.0;
    static const float tenths = 0.7;
    CHECK(HIDDEN(third) == 0x1.5555555555555p-2);
    CHECK(HIDDEN(tenths) == 0x1.666666p-1f);
    CHECK(HIDDEN(1.0 / 3.0) == 0x1.5555555555556p-2);
    CHECK(HIDDEN((float)0.7) == 0x1.666668p-1f);
    CHECK(HIDDEN((float)16777217) == 16777218);
}

APART static void round_down(void) { CHECK(HIDDEN((float)2147483647) == 2147483520); }

int main(void) {
    fesetround(FE_UPWARD);
    round_up();
    fesetround(FE_DOWNWARD);
    round_down();
}
