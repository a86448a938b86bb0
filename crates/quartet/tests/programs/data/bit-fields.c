// A bit-field touches only its own bytes, however they straddle words.
#include "check.h"

struct __attribute__((packed)) straddling { unsigned char low : 3; long long wide : 63; unsigned odd : 22; _Bool flag : 1; };

int main(void) {
    struct straddling s = {5, HIDDEN(-2l), 0x3fffff, 1};
    CHECK(s.low == 5 && s.wide == -2 && s.odd == 0x3fffff && s.flag);
    s.wide = HIDDEN(1ll << 61);
    CHECK(s.odd++ == 0x3fffff && s.odd == 0 && s.low == 5 && s.wide == 1ll << 61 && s.flag);
    CHECK((s.low = HIDDEN(13)) == 5 && (s.low += 4) == 1 && (s.flag = HIDDEN(2)) == 1);
    struct { int three : 3; } narrow = {HIDDEN(3)};
    CHECK(++narrow.three == -4);
}
