// The members of a big-endian struct have the bytes that a big-endian machine would give them.
#include "../check.h"

#pragma GCC diagnostic ignored "-Wscalar-storage-order"

struct __attribute__((scalar_storage_order("big-endian"))) packet {
    unsigned version : 4, length : 12;
    short pair[2];
    float ratio;
};

static const unsigned char expected[12] = {0x41, 0x23, 0x01, 0x02, 0xff, 0xfe, 0, 0, 0x3f, 0x80, 0, 0};
static struct packet fixed = {4, 0x123, {0x102, -2}, 1};

int main(void) {
    volatile int one = 1;
    struct packet built = {4, 0x122, {0x102}, one};
    built.length++;
    built.pair[one] -= 2;
    CHECK(!memcmp(&fixed, expected, 12) && !memcmp(&built, expected, 6));
    CHECK(fixed.version == 4 && fixed.length == 0x123 && fixed.pair[one] == -2 && built.ratio == 1);
}
