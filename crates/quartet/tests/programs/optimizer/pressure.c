// More live values than registers, passed round a loop, across calls and in exchange for one another.
#include "check.h"

APART int rare(int n) { return n + 1; }
#define EACH(do) do(0) do(1) do(2) do(3) do(4) do(5) do(6) do(7) do(8) do(9) do(10) do(11) do(12) do(13) do(14) do(15) do(16) do(17)

#define CHURN(name, storage) APART double name(int rounds) { \
    EACH(DECLARE_##storage) \
    for (int i = 0; i < rounds; i++) { \
        unsigned first = n0; \
        n0 = n1, n1 = n2, n2 = first; \
        EACH(STEP) \
        if (i % 7 == 0) n5 = rare(n17); \
    } \
    return 0 EACH(SUM); \
}
#define DECLARE_plain(k) unsigned n##k = k; double x##k = k;
#define DECLARE_volatile(k) volatile unsigned n##k = k; volatile double x##k = k;
#define STEP(k) n##k = n##k * 3 + (n3 >> (n9 & 7)) / (i + 1); x##k += n##k % 16;
#define SUM(k) + n##k + x##k

CHURN(in_registers, plain)
CHURN(in_memory, volatile)

int main(void) { CHECK(in_registers(50) == in_memory(50)); }
