// On ARM these arguments fill every floating-point register that a call may change.
#include "check.h"

APART float ends(float a, float b, float c, float d, float e, float f, float g, float h, float i, float j, float k,
                 float l, float m, float n, float o, float p) {
    return a + b + c + d + e + f + g + h - i - j - k - l - m - n - o * p;
}

int main(void) { CHECK(ends(1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16) == -273); }
