// Earlier tests of two floats can settle a later one, but never forget that there may be a NaN.
// needs: optimizer
// needs: quartet
#include "check.h"

void never_linked(void);

APART static int order(double x, double y) {
    if (x < y && x > y) never_linked();
    if (!(__builtin_isunordered(x, y) || x >= y || x < y)) never_linked();
    if (x < y) return -1;
    if (x > y) return 1;
    return x == y ? 0 : 2;
}

int main(void) {
    CHECK(order(HIDDEN(1), HIDDEN(2)) == -1 && order(HIDDEN(2), HIDDEN(1)) == 1 && order(HIDDEN(1), HIDDEN(1)) == 0);
    CHECK(order(HIDDEN(1), HIDDEN(__builtin_nan(""))) == 2);
}
