// Complex arithmetic, with real operands on either side.
#include "check.h"

#include <complex.h>

APART long double complex twice(long double complex z) { return z + z; }
APART float complex turned(float complex z) { return z * I; }

int main(void) {
    double complex z = HIDDEN(3.0) + 4.0 * I;
    CHECK(z * z == -7 + 24 * I && z / z == 1 && z * ~z == 25);
    CHECK(2 - z == -1 - 4 * I && z / 2 == 1.5 + 2 * I && 25 / z == 3 - 4 * I);
    CHECK(twice(z) == 6 + 8 * I && turned(z) == -4 + 3 * I);
    __real__ z += 1;
    CHECK(z++ == 4 + 4 * I && creal(z) == 5 && (int)z == 5 && !!z);
    _Complex int whole = HIDDEN(7) + 1i;
    CHECK(whole * whole == 48 + 14i && whole / (1 + 1i) == 4 - 3i);
}
