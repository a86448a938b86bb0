// The members of a `may_alias` struct can reach an object of any type.
#include "check.h"

struct __attribute__((may_alias, packed)) unaligned { int bits; };
typedef struct { int bits[1]; } __attribute__((may_alias)) words;

APART float by_tag(float *number, void *same) {
    *number = 1;
    ((struct unaligned *)same)->bits = 0;
    return *number;
}

APART float by_typedef(float *number, void *same) {
    *number = 1;
    ((words *)same)->bits[0] = 0;
    return *number;
}

int main(void) {
    float number;
    CHECK(by_tag(&number, HIDDEN(&number)) == 0);
    CHECK(by_typedef(&number, HIDDEN(&number)) == 0);
}
