// On 32-bit machines these are pairs of words. Each operation is checked against what its definition says of the halves.
// arm -O2 has: adc
// i686 -O2 has: adcl
#include "check.h"

typedef unsigned long long u64;
static const long long samples[] = {0, 1, -1, 7, -8, 0x7fffffff, 0x80000000, 0xffffffff, 1LL << 32, -(1LL << 32),
                                    0x123456789abcdef, -0x7fffffffffffffff - 1, 0x7fffffffffffffff};
APART static unsigned low(u64 whole) { return whole; }
APART static int high(u64 whole) { return whole >> 32; }
APART static int less(long long a, long long b) { return high(a) != high(b) ? high(a) < high(b) : low(a) < low(b); }

static void check_pair(long long a, long long b) {
    u64 sum = (u64)a + b;
    CHECK(low(sum) == low(a) + low(b) && high(sum) == (int)((unsigned)high(a) + high(b) + (low(sum) < low(a))));
    CHECK(HIDDEN(sum) - b == a && -HIDDEN((u64)a) == ~(u64)a + 1);
    CHECK((a < b) == less(a, b) && (a >= b) == !less(a, b) && (a > b) == less(b, a) && (a == b) == !(less(a, b) || less(b, a)));
    CHECK(((u64)a < b) == less(a ^ 1ULL << 63, b ^ 1ULL << 63));
    CHECK((long long)(int)a * (int)b == HIDDEN((long long)(int)a) * HIDDEN((long long)(int)b));
    CHECK((u64)(unsigned)a * (unsigned)b == HIDDEN((u64)(unsigned)a) * HIDDEN((u64)(unsigned)b));
}

static void check_constants(long long a) {
    CHECK((a > 0) == less(0, a) && (a < 1) == less(a, 1) && (a < 0xffffffffLL) == less(a, 0xffffffff));
    CHECK(a / 8 == a / HIDDEN(8LL) && a % 8 == a % HIDDEN(8LL) && a / (1LL << 40) == a / HIDDEN(1LL << 40));
    CHECK((u64)a << 5 == (u64)a << HIDDEN(5) && a >> 5 == a >> HIDDEN(5) && a >> 32 == a >> HIDDEN(32));
    CHECK((long long)HIDDEN((double)(a >> 12)) == a >> 12 && (u64)HIDDEN((double)((u64)a >> 12 << 12)) == (u64)a >> 12 << 12);

    _Atomic long long shared = a;
    long long expected = ~a;
    CHECK(!__atomic_compare_exchange_n(&shared, &expected, 5, 0, 5, 5) && expected == a);
    shared ^= 1LL << 40 | 1;
    CHECK(shared == (a ^ (1LL << 40 | 1)));
}

int main(void) {
    for (int i = 0; i < sizeof samples / sizeof *samples; i++) {
        check_constants(HIDDEN(samples[i]));
        for (int j = 0; j < sizeof samples / sizeof *samples; j++)
            check_pair(HIDDEN(samples[i]), HIDDEN(samples[j]));
    }
}
