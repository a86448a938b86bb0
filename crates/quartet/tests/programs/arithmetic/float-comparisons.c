// Every comparison with a NaN is false, except !=.
#include "check.h"

#define ALL(type) do { \
    type nan = HIDDEN((type)__builtin_nan("")), one = HIDDEN((type)1); \
    CHECK(!(nan < one) && !(nan <= one) && !(nan > one) && !(nan >= one) && !(nan == nan) && nan != nan); \
    CHECK((nan == one) + (nan != one) * 2 + (one <= one) * 4 + (one < one) * 8 == 6); \
    CHECK((nan == one ? 3 : 5) == 5 && (nan != one ? 3 : 5) == 3 && (nan ? 1 : 0)); \
    CHECK(__builtin_isunordered(nan, one) && !__builtin_isless(nan, one) && __builtin_signbit(-one)); \
} while (0)

int main(void) {
    ALL(float);
    ALL(double);
    ALL(long double);
#ifdef __FLT128_MAX__
    ALL(_Float128);
#endif
}
