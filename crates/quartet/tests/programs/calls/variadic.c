// va_arg follows its arguments from the registers onto the stack.
#include "check.h"

#include <stdarg.h>

struct pair { long n; double x; };

static double total(int count, ...) {
    va_list list, again;
    va_start(list, count);
    va_copy(again, list);
    double sum = va_arg(again, int);
    while (count--) {
        sum += va_arg(list, int);
        struct pair pair = va_arg(list, struct pair);
        sum += pair.n * pair.x + va_arg(list, long double);
        sum += va_arg(list, double);
    }
    return sum;
}

extern inline __attribute__((always_inline, gnu_inline)) int print(char *to, const char *format, ...) {
    return sprintf(to, format, __builtin_va_arg_pack()) + 100 * __builtin_va_arg_pack_len();
}

int main(void) {
#define ROUND(n) n, (struct pair){n, 0.5}, 1.0L, 0.25
    CHECK(total(6, ROUND(1), ROUND(2), ROUND(3), ROUND(4), ROUND(5), ROUND(6)) == 40);
    char text[16];
    CHECK(print(text, "%d %.1f", 4, 2.5) == 205 && !strcmp(text, "4 2.5"));
}
