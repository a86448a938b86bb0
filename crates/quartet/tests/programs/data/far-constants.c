// In a long straight run, ARM needs pools of constants among the instructions. In a shared library, a function's own
// address comes from the GOT.
// flags: -fPIC
#include "check.h"

double total;
int count;
#define ONCE total += __COUNTER__ + 0.125, count += HIDDEN(1);
#define EIGHT(step) step step step step step step step step
#define ROW ONCE ONCE ONCE ONCE ONCE ONCE ONCE ONCE

int main(void) {
    EIGHT(EIGHT(ROW))
    CHECK(count == 512 && total == 512 * 3.625 && HIDDEN(&main) == main);
}
