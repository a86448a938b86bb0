// Nested functions share their enclosing functions' variables, can be pointed to, and can jump out.
// flags: -fstack-protector-all
#include "check.h"

static int apply(int (*function)(int), int argument) { return function(argument); }

/* Knuth's "man or boy": each closure belongs to the call that made it. */
static int man_or_boy(int k, int x1(void), int x2(void), int x3(void), int x4(void), int x5(void)) {
    int b(void) { return man_or_boy(--k, b, x1, x2, x3, x4); }
    return k <= 0 ? x4() + x5() : b();
}

static int search(int length, int wanted) {
    __label__ found;
    int squares[length], at = -1;
    for (int i = 0; i < length; i++) squares[i] = i * i;
    void visit(int i) {
        void check(void) {
            if (squares[i] == wanted && sizeof squares == length * sizeof(int)) { at = i; goto found; }
        }
        check();
        if (i + 1 < length) visit(i + 1);
    }
    visit(0);
    return -1;
found:
    return apply(({ int last(int offset) { return squares[length - 1] + offset; } last; }), at);
}

int main(void) {
    int total = 0;
    auto int is_odd(int);
    int is_even(int n) { total++; return n == 0 ? 1 : is_odd(n - 1); }
    int is_odd(int n) { total++; return n == 0 ? 0 : is_even(n - 1); }
    CHECK(is_even(10) && apply(is_odd, 3) && total == 15);

    int one(void) { return 1; }
    int minus_one(void) { return -1; }
    int zero(void) { return 0; }
    CHECK(man_or_boy(10, one, minus_one, minus_one, one, zero) == -67);
    CHECK(search(10, 49) == 88 && search(10, 50) == -1);
}
