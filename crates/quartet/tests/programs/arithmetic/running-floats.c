// Floats that go round a loop, which the x87 keeps in slots.
#include "check.h"

APART double scaled(double value, int times) {
    while (times-- > 0)
        value *= 0.5;
    return value;
}

APART double fibonacci(int n) {
    double a = 0, b = 1, c = 2, d = 3;
    while (n--) {
        double sum = a + b, swap = c;
        a = b, b = sum, c = d, d = swap;
    }
    return a + 1000 * c;
}

// The bits of a signalling NaN must survive being copied as a float.
union bits { double real; unsigned long long whole; };
APART void copy(double *to, const double *from) { *to = *from; }

int main(void) {
    CHECK(scaled(64, HIDDEN(3)) == 8 && scaled(3, HIDDEN(0)) == 3);
    CHECK(fibonacci(HIDDEN(11)) == 3089);
#ifdef __QUARTET__
    union bits from = {.whole = 0x7ff0000000000001}, to;
    copy(&to.real, &from.real);
    CHECK(to.whole == from.whole);
#endif
}
