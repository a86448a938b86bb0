// Clearing the padding keeps every member, and zeroes all that lies between.
#include "../check.h"

struct gaps { char tag; unsigned low : 3, : 2, high : 4; struct { char c; short s; } pairs[2]; long double real; };

static void assign(struct gaps *gaps) {
    gaps->tag = gaps->pairs[0].c = gaps->pairs[1].c = 1;
    gaps->low = gaps->high = 5;
    gaps->real = gaps->pairs[0].s = gaps->pairs[1].s = -1;
}

int main(void) {
    struct gaps clean, dirty[2], *next = dirty;
    memset(&clean, 0, sizeof clean);
    memset(dirty, 0xff, sizeof dirty);
    assign(&clean);
    assign(dirty);
    __builtin_clear_padding(next++);
    CHECK(next == dirty + 1 && !memcmp(&clean, dirty, sizeof clean) && dirty[1].tag == (char)0xff);
}
