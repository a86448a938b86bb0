/* The operators of vector types, which use whole registers where the processor can. */
#include "random.h"

#define COMMON(lane) \
    MIX(a + b), MIX(a - b), MIX(a * b), MIX(-a), MIX(a + b[1]), MIX(next() & 1 ? a : b); \
    MIX(a == b), MIX(a != b), MIX(a < b), MIX(a <= b), MIX(a > b), MIX(a >= b); \
    MIX(__builtin_shuffle(a, b, a < b)), MIX(((vector){a[1], b[0]})), MIX(((vector){a[1], 5})); \
    a[1] = b[0], a += b, MIX(a)

#define INTEGERS(name, lane, size) static void name(void) { \
    typedef lane vector __attribute__((vector_size(size))); \
    vector a, b; \
    BITS(a), BITS(b); \
    int count = next() % (8 * sizeof(lane)); \
    vector counts = b & (8 * sizeof(lane) - 1); \
    MIX(a & b), MIX(a | b), MIX(a ^ b), MIX(~a), MIX(a / (counts + 1)); \
    MIX(a << 3), MIX(a >> 3), MIX(a << count), MIX(a >> count), MIX(a << counts), MIX(a >> counts); \
    COMMON(lane); \
}

#define REALS(name, lane, size) static void name(void) { \
    typedef lane vector __attribute__((vector_size(size))); \
    vector a, b; \
    random_reals(&a, size, sizeof(lane), 0), random_reals(&b, size, sizeof(lane), 0); \
    MIX(a / (b + 2e5f)); \
    COMMON(lane); \
    random_reals(&a, size, sizeof(lane), 1); \
    MIX(a == b), MIX(a != b), MIX(a < b), MIX(a >= b); \
}

#define SIZES(X, make, lane) X(make, lane##_16, lane, 16) X(make, lane##_32, lane, 32)
#define ALL(X) \
    SIZES(X, INTEGERS, int8_t) SIZES(X, INTEGERS, uint8_t) SIZES(X, INTEGERS, int16_t) SIZES(X, INTEGERS, uint16_t) \
    SIZES(X, INTEGERS, int32_t) SIZES(X, INTEGERS, uint32_t) SIZES(X, INTEGERS, int64_t) SIZES(X, INTEGERS, uint64_t) \
    SIZES(X, REALS, float) SIZES(X, REALS, double)
#define DEFINE(make, name, lane, size) make(name, lane, size)
#define CALL(make, name, lane, size) RUN(name);

ALL(DEFINE)

int main(void) { ALL(CALL) }
