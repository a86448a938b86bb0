// A function can ask for its own level.
// -O0 has: $4301
// -O2 has: $1723
#include "check.h"

__attribute__((optimize("O2"))) int folded(void) { int width = 17, height = 23; return width * height * 11; }
__attribute__((optimize(0))) int unfolded(void) { int width = 1723; return width * 2; }

int main(void) { CHECK(folded() + unfolded() == 7747); }
