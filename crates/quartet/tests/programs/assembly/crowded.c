// Operands may take nearly every register, and may share the x87's stack.
// targets: x86_64
#include "check.h"

#define BOTH(n) "+r"(values[n])

int main(void) {
    long values[13] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13};
    __asm__("add %0, %12; add %11, %1"
            : BOTH(0), BOTH(1), BOTH(2), BOTH(3), BOTH(4), BOTH(5), BOTH(6), BOTH(7), BOTH(8), BOTH(9), BOTH(10),
              BOTH(11), BOTH(12));
    CHECK(values[0] == 1 && values[1] == 14 && values[7] == 8 && values[12] == 14);

    long double three = 3, four = 4, product;
    __asm__("fmul %2, %0" : "=t"(product) : "0"(three), "f"(four));
    CHECK(product == 12);
}
