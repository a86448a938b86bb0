/* Seeded inputs, and a digest of the results. */
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#ifdef __aarch64__
#include <arm_acle.h>
#include <arm_neon.h>
#else
#include <x86intrin.h>
#endif

#ifndef ROUNDS
#define ROUNDS 100
#endif

static uint64_t state, digest;
static _Alignas(32) struct { unsigned char bytes[256]; } memory;

static uint64_t next(void) {
    state = state * 6364136223846793005u + 1442695040888963407u;
    return state >> 33;
}

/* Wholly random bytes would seldom be equal, small or extreme. */
static __attribute__((noinline)) void random_bits(void *object, size_t size) {
    static const unsigned char edges[] = {0, 0xff, 0x80, 0x7f};
    unsigned char *bytes = object;
    unsigned style = next() % 6;
    for (size_t i = 0; i < size; i++)
        bytes[i] = style == 0 ? edges[next() % 4] : style == 1 ? (i % 8 ? 0 : next() % 20) : style == 2 ? -(next() % 16 == 0) : next();
}

static double random_real(int allows_nan) {
    switch (next() % 8) {
    case 0: return allows_nan ? __builtin_nan("") : 0.5;
    case 1: case 2: return (int)(next() % 3) - 1;
    default: return ((int)(next() % 2000001) - 1000000) / 37.0;
    }
}

static __attribute__((noinline)) void random_reals(void *object, size_t size, size_t lane, int allows_nan) {
    for (size_t i = 0; i < size; i += lane) {
        double wide = random_real(allows_nan);
        float narrow = wide;
        memcpy((char *)object + i, lane == 4 ? (void *)&narrow : &wide, lane);
    }
}

static __attribute__((noinline)) void mix(const void *object, size_t size) {
    for (size_t i = 0; i < size; i++)
        digest = (digest ^ ((const unsigned char *)object)[i]) * 1099511628211u;
}

static void mix_size(size_t size) { mix(&size, sizeof size); }

#define BITS(x) random_bits(&x, sizeof x)
#define FLOATS(x) random_reals(&x, sizeof x, 4, 0)
#define DOUBLES(x) random_reals(&x, sizeof x, 8, 0)
#define ANY_FLOATS(x) random_reals(&x, sizeof x, 4, 1)
#define ANY_DOUBLES(x) random_reals(&x, sizeof x, 8, 1)
#define COUNT(x) (x = next() % 70)
#define ADDRESS(x) (BITS(memory), x = memory.bytes + next() % 4 * 32)
#define MIX(value) ({ __auto_type copy = value; mix(&copy, sizeof copy); })

static __attribute__((noinline)) void run(void (*test)(void), const char *name) {
    state = digest = 1;
    memset(&memory, 0, sizeof memory);
    for (int round = 0; round < ROUNDS; round++)
        test();
    printf("%s %016llx\n", name, (unsigned long long)digest);
}

#define RUN(test) run(test, #test)
