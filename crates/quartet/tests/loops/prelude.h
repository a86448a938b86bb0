/* What every generated program starts with: a pool of each type, and a checksum over all of them. */
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#define UNTESTED __attribute__((noinline, optimize("O0"))) static

enum { POOL = 480 };
static uint64_t state, sum;

static uint64_t draw(void) {
    state = state * 6364136223846793005u + 1442695040888963407u;
    return state >> 29 ^ state << 23;
}

static void mix(uint64_t bits) { sum = (sum ^ bits) * 0x100000001b3 + (sum >> 40); }

/* Which NaN comes out depends on the order of the operands, which the compiler may choose. */
static void mix_float(double value) {
    union { double value; uint64_t bits; } both = { value == value ? value : 0 };
    mix(both.bits);
}

/* Small numbers and those near a type's ends find most faults. */
static uint64_t integer(int bits) {
    uint64_t choice = draw() >> 7;
    return choice % 4 == 0 ? choice / 4 % 5 - 2 + (choice / 32 % 2 << (bits - 1)) : draw();
}

#define INTEGERS(X) X(int8_t) X(uint8_t) X(int16_t) X(uint16_t) X(int32_t) X(uint32_t) X(int64_t) X(uint64_t)
#define FLOATS(X) X(float) X(double)
#define DECLARE(T) static T pool_##T[POOL];
INTEGERS(DECLARE) FLOATS(DECLARE)

#define FILL_INTEGERS(T) pool_##T[i] = integer(8 * sizeof(T));
#define FILL_FLOATS(T) pool_##T[i] = (int)(draw() % 2001 - 1000) / 7.0;
#define FILL(KIND, T) for (int i = 0; i < POOL; i++) { FILL_##KIND(T) }
#define MIX_INTEGERS(T) for (int i = 0; i < POOL; i++) mix(pool_##T[i]);
#define MIX_FLOATS(T) for (int i = 0; i < POOL; i++) mix_float(pool_##T[i]);

/* Arrays often overlap by a few elements, and sometimes not at all. */
static int place(void) { return 8 + (draw() >> 9) % 3 / 2 * 150 + (draw() >> 9) % 20; }

static const int lengths[] = { 0, 1, 2, 3, 4, 7, 8, 9, 15, 16, 17, 31, 32, 33, 47, 64, 65, 67 };
