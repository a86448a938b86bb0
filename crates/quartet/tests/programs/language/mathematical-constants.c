// Static initializers may call mathematical functions, whose results are correctly rounded.
#include "../check.h"
#include <math.h>

static const double pairs[][2] = {
    {sqrt(2.0), 0x1.6a09e667f3bcdp0},
    {4 * atan(1.0), 0x1.921fb54442d18p1},
    {sin(0x1.921fb54442d18p1), 0x1.1a62633145c07p-53},
    {pow(10, 23), 1e23},
    {log10(1000), 3},
    {cbrt(-27), -3},
    {exp(1), 0x1.5bf0a8b145769p1},
    {log(2), 0x1.62e42fefa39efp-1},
    {acos(-1), 0x1.921fb54442d18p1},
    {sqrtf(2), 0x1.6a09e6p0},
    {floor(-2.5), -3},
    {ldexp(3, 4), 48},
    {hypot(3, 4), 5},
};

// The squares of these sides are too small for any floating type.
#if __LDBL_MANT_DIG__ == 64
static const long double tiny = hypotl(0x3p-10000L, 0x4p-10000L) * 0x1p10000L;
#else
static const long double tiny = hypot(0x3p-1000, 0x4p-1000) * 0x1p1000;
#endif

int main(void) {
    CHECK(tiny == 5);
    for (unsigned row = 0; row < sizeof pairs / sizeof *pairs; row++)
        CHECK(pairs[row][0] == pairs[row][1]);
}
