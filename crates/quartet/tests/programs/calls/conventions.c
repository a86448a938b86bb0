// Arguments that the conventions treat specially, once the registers run short.
#include "check.h"

#include <stdarg.h>

typedef struct { float x, y, z; } triple;
typedef struct { double real; int count; } mixed;
typedef struct { long first, second; } two_words;
typedef struct { long words[5]; } large;

APART static double crowded(triple a, triple b, triple c, double d, mixed e, float f) {
    return a.z + b.y + c.x + c.z + d + e.real + e.count + f;
}

APART static long straddling(int a, int b, int c, int d, int e, int f, int g, two_words h, unsigned i) {
    return a + g + h.first + h.second + (i == 0xfffffff0);
}

APART static long changes_its_copy(large value) {
    value.words[4] += HIDDEN(1);
    return *(volatile long *)&value.words[4];
}

APART static long double unnamed(int count, ...) {
    va_list list;
    va_start(list, count);
    long double sum = 0;
    while (count--) {
        sum += va_arg(list, long double);
        sum += va_arg(list, triple).y;
        sum += va_arg(list, mixed).count;
        sum += va_arg(list, large).words[3];
        sum += va_arg(list, int);
    }
    va_end(list);
    return sum;
}

int main(void) {
    triple t = {1, 2, 3};
    mixed m = {0.5, -7};
    large l = {{1, 2, 3, 4, 5}};
    CHECK(crowded(t, t, t, 10, m, 0.25f) == 12.75);
    CHECK(straddling(1, 0, 0, 0, 0, 0, 2, (two_words){30, 400}, HIDDEN(0xfffffff0)) == 434);
    CHECK(changes_its_copy(l) == 6 && changes_its_copy(l) == 6);
    CHECK(unnamed(3, 1.5L, t, m, l, 100, 2.5L, t, m, l, 200, 3.0L, t, m, l, 300) == 604);
}
