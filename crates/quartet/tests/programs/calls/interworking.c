// Thumb and A32 call each other in every way, and each has its own jump tables.
// targets: arm
#include "check.h"

#define BODY(other) \
    switch (n % 7) { \
    case 0: return n ? other(n - 1) : 0; \
    case 1: return other(n - 1) + 1; \
    case 2: return HIDDEN(&other)(n - 1) * 2; \
    case 3: return other(n - 1) - 3; \
    case 4: return HIDDEN(&other)(n - 1); \
    case 5: return other(n - 1) ^ 5; \
    default: return other(n - 1) + 0.5 * n; \
    }

APART __attribute__((target("thumb"))) int in_thumb(int n);
APART __attribute__((target("arm"))) int in_arm(int n) { BODY(in_thumb) }
APART __attribute__((target("thumb"))) int in_thumb(int n) { BODY(in_arm) }

int main(void) { CHECK(in_arm(6) == -3 && in_thumb(6) == -3 && in_arm(13) == in_thumb(13)); }
