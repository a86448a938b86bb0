// What the parser spells out with hidden temporaries still evaluates each operand once.
#include "../check.h"

static int calls;
static double next(double value) { return calls++, value; }

static int rows(int n, int (*table)[n++]) { return sizeof *table + n; }

int main(void) {
    CHECK((next(3) ?: 4) == 3 && (next(0) ?: 4) == 4 && calls == 2);
    CHECK(__builtin_isnormal(next(1)) && __builtin_isinf_sign(next(-1 / 0.0)) == -1 && calls == 4);
    CHECK(__builtin_fpclassify(1, 2, 3, 4, 5, next(0)) == 5 && __builtin_islessgreater(next(1), next(2)));
    CHECK(__builtin_abs((int)next(-2)) == 2 && calls == 8);

    int n = 2;
    typedef char row[n++];
    row first, second;
    CHECK(sizeof first == 2 && sizeof second == 2 && sizeof(char[n++]) == 3 && n == 4 && rows(3, 0) == 16);
    row *pointer = &first;
    CHECK(sizeof *pointer++ == 2 && pointer == &first + 1 && sizeof(n++) == 4);

    long word = 5;
    CHECK(__sync_val_compare_and_swap(&word, 4, 6) == 5 && __sync_val_compare_and_swap(&word, 5, 6) == 5 && word == 6);
}
