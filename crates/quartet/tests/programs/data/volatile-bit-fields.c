// A volatile bit-field is accessed at the width of its type, unless that would touch an ordinary member.
// aarch64 -O2 lacks: strb
// aarch64 -O2 lacks: ldrb
// aarch64 -O2 has: strh
#include "../check.h"

struct device { volatile unsigned low : 8, middle : 8; volatile int high : 13; };
struct mixed { volatile unsigned first : 16; short neighbour; };
union either { volatile unsigned long long wide : 40; volatile int narrow : 9; };

struct device device = {1, 2, -3};
struct mixed mixed = {1, 2};
union either either;

int main(void) {
    device.middle = 0x1ff;
    device.high--;
    CHECK(device.low == 1 && device.middle == 0xff && device.high == -4);
    CHECK((device.low = 0x102) == 2);
    mixed.first = -1;
    CHECK(mixed.first == 0xffff && mixed.neighbour == 2);
    either.narrow = -1;
    CHECK(either.narrow == -1);
}
