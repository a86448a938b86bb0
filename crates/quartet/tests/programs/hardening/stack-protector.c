// flags: -fstack-protector-strong -U_FORTIFY_SOURCE
// dies: stack smashing detected
#include "check.h"

APART void fill(volatile char *bytes, int count) { while (count--) *bytes++ = 'x'; }

int main(void) {
    char small[4];
    fill(small, 40);
}
