// Switches as tables, bit tests, searches and ranges.
#include "check.h"

APART int classify(long long n) {
    switch (n) {
    case -9000000000: return 1;
    case -2: case -1: case 0: case 2: return 2;
    case 3: n += 10;
    case 4: return n;
    case 100 ... 200: return 5;
    case 1000: case 1002: case 1004: case 1006: case 1030: return 6;
    default: return 7;
    }
}

int main(void) {
    long long inputs[] = {-9000000000, -3, -2, 1, 2, 3, 4, 99, 100, 200, 201, 1000, 1001, 1030, 1031, 1ll << 32};
    int expected[] = {1, 7, 2, 7, 2, 13, 4, 7, 5, 5, 7, 6, 7, 6, 7, 7};
    for (int i = 0; i < 16; i++) CHECK(classify(inputs[i]) == expected[i]);
    int left = HIDDEN(10), steps = 0;
    switch (left % 3) do { case 0: steps++; case 2: steps++; case 1: steps++; } while ((left -= 3) > 0);
    CHECK(steps == 10);
}
