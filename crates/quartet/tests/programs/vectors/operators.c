// GNU's vector types.
#include "check.h"

typedef int ints __attribute__((vector_size(16)));
typedef float floats __attribute__((vector_size(16)));
typedef unsigned char bytes __attribute__((vector_size(8)));

APART ints scaled(ints v, int by) { return v * by + 1; }
#define IS(vector, ...) ({ __typeof__(vector) got = vector, wanted = {__VA_ARGS__}; !memcmp(&got, &wanted, sizeof got); })

int main(void) {
    ints v = {1, -2, 3, HIDDEN(4)};
    CHECK(IS(scaled(v, 3), 4, -5, 10, 13) && IS((ints)(v > 2), 0, 0, -1, -1) && IS(-v >> 1, -1, 1, -2, -2));
    CHECK(IS(__builtin_shuffle(v, v * 10, (ints){7, 0, 12, 2}), 40, 1, 10, 3));
    CHECK(IS(__builtin_convertvector(v, floats) / 2, 0.5, -1, 1.5, 2) && ((ints)(floats){1})[0] == 0x3f800000);
    bytes b = (bytes)HIDDEN(0x01ff02fe03fd04fcul);
    b += b;
    CHECK((unsigned long long)b == 0x02fe04fc06fa08f8ull);
}
