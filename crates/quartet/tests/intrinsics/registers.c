/* Vectors as arguments, results, operands of asm, and values that outnumber the registers. */
#include "random.h"
#include <stdarg.h>

#ifdef __AVX2__
typedef __m256i vector;
#define V(name) _mm256_##name
#else
typedef __m128i vector;
#define V(name) _mm_##name
#endif
#define KEPT static __attribute__((noinline))

struct wrapped { vector only[1]; };
struct pair { vector first, second; };

KEPT vector ten(vector a, vector b, vector c, double x, vector d, vector e, vector f, vector g, vector h, vector i) {
    return V(sub_epi16)(a ^ b ^ c ^ d, e + f + g + h) - i + (long long)x;
}

KEPT struct wrapped unwrap(struct pair pair, struct wrapped wrapped) {
    return (struct wrapped){{V(add_epi8)(pair.first, pair.second) ^ wrapped.only[0]}};
}

KEPT vector second_unnamed(vector named, ...) {
    va_list list;
    va_start(list, named);
    named += va_arg(list, int);
    named ^= va_arg(list, vector);
    va_end(list);
    return named;
}

/* Its caller's stack is aligned in either of two ways. */
KEPT void variadic(vector a, vector b, int padding) {
    mix(memset(__builtin_alloca(padding), 0, padding), padding);
    MIX(second_unnamed(a, 7, b));
}

static void calls(void) {
    vector a, b;
    BITS(a), BITS(b);
    vector sum = a + b;
    MIX(ten(a, b, sum, 2.5, ~a, -b, a & b, a | b, sum + 1, b + 2));
    MIX(unwrap((struct pair){a, b}, (struct wrapped){{sum}}));
    MIX(sum);
    variadic(a, b, 16), variadic(a, b, 32);
}

#define EACH(X) X(0, 1) X(1, 2) X(2, 3) X(3, 4) X(4, 5) X(5, 6) X(6, 7) X(7, 8) X(8, 9) X(9, 10) X(10, 11) X(11, 12) \
    X(12, 13) X(13, 14) X(14, 15) X(15, 16) X(16, 17) X(17, 18) X(18, 19) X(19, 0)
#define DECLARE(i, j) vector v##i = V(set1_epi32)(next());
#define STIR(i, j) v##i = V(add_epi32)(V(shuffle_epi32)(v##i, 0x39), v##j) ^ V(srli_epi64)(v##j, i);
#define DIGEST(i, j) MIX(v##i);

static void spills(void) {
    EACH(DECLARE)
    for (int round = 0; round < 5; round++) {
        EACH(STIR)
        if (round == 3)
            mix_size(round);
    }
    EACH(DIGEST)
}

static void unions_and_assembly(void) {
    union { vector whole; uint32_t lanes[sizeof(vector) / 4]; } both;
    BITS(both);
    vector value = both.whole, aligned[3];
    both.lanes[2]++;
#ifdef __AVX2__
    __asm__("vpsubb %1, %0, %0" : "+x"(value) : "x"(both.whole));
    MIX(({ __m128i low; __asm__("vmovdqa %x1, %0" : "=x"(low) : "x"(value)); low; }));
#else
    __asm__("psubb %1, %0" : "+x"(value) : "x"(both.whole));
#endif
    both.whole = value;
    MIX(both.lanes[2]), MIX(value), MIX((uintptr_t)aligned % sizeof(vector)), MIX((uintptr_t)&value % sizeof(vector));
}

static void accumulators(void) {
    union { vector whole[2]; uint64_t lanes[sizeof(vector) / 4]; } sums = {.lanes = {1, 2, 3}};
    BITS(memory);
    for (unsigned i = 0, count = next() % 8; i < count; i++) {
        sums.whole[0] += ((vector *)&memory)[i];
        sums.whole[1] ^= sums.whole[0];
        sums.lanes[next() % 4] += 1;
    }
    MIX(sums.lanes[next() % 4]), MIX(sums.lanes[3]);
}

int main(void) { RUN(calls), RUN(accumulators), RUN(spills), RUN(unions_and_assembly); }
