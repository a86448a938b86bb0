// The prologue runs before a computed goto, though a quick return goes without it.
#include "../check.h"

APART static int twice(int value) { return 2 * value; }

APART static int run(int choice, int value) {
    static void *const labels[] = {&&one, &&two};
    if (value == 0)
        return 0;
    if (value > 100)
        goto *labels[choice ^ 1];
    goto *labels[choice];
one:
    return twice(value) + value;
two:
    return twice(value + 1) - value;
}

int main(void) {
    CHECK(run(0, HIDDEN(0)) == 0);
    CHECK(run(HIDDEN(0), 5) == 15);
    CHECK(run(HIDDEN(1), 5) == 7);
    CHECK(run(HIDDEN(1), 200) == 600);
}
