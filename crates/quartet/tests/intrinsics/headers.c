/* The intrinsics that are written in headers. */
#include "random.h"
#include <cpuid.h>

static void integers(void) {
    unsigned long long a, b, wide;
    unsigned narrow;
    BITS(a), BITS(b);
    unsigned char carry = next() & 1;
    MIX(_addcarry_u64(carry, a, b, &wide)), MIX(wide), MIX(_subborrow_u64(carry, a, b, &wide)), MIX(wide);
    MIX(_addcarry_u32(carry, a, b, &narrow)), MIX(narrow), MIX(_subborrow_u32(carry, a, a, &narrow)), MIX(narrow);
    MIX(__rolb(a, b % 8)), MIX(__rorw(a, b % 16)), MIX(_rotl(a, b % 32)), MIX(__rorq(a, b % 64));
    MIX(_bswap(a)), MIX(_bswap64(a)), MIX(_popcnt32(a)), MIX(_popcnt64(a));
    MIX(__bsfd(a | 256)), MIX(__bsrd(a | 1)), MIX(__bsfq(a | 256)), MIX(__bsrq(a | 1));
    MIX(a << b % 64), MIX((int)a >> b % 32), MIX((unsigned)a >> b % 32), MIX(__rolq(a, 13)), MIX(__rord(a, 7));
    MIX(__builtin_clz(a | 1)), MIX(__builtin_clzll(a | 1));
#ifdef __BMI2__
    MIX(_mulx_u64(a, b, &wide)), MIX(wide);
#endif
}

static void control(void) {
    unsigned processor, a, b, c, d;
    volatile float real = next() / 1e8;
    _MM_SET_ROUNDING_MODE(_MM_ROUND_UP);
    MIX(_MM_GET_ROUNDING_MODE()), MIX(_mm_cvtss_si32(_mm_set_ss(real)));
    _MM_SET_ROUNDING_MODE(_MM_ROUND_NEAREST);
    MIX(__rdtscp(&processor) != 0), MIX(__rdtsc() != 0);
    MIX(__get_cpuid(0, &a, &b, &c, &d)), MIX(b), MIX(__get_cpuid(0x7fffffff, &a, &b, &c, &d));
    void *block = _mm_malloc(100, 64);
    MIX((uintptr_t)block % 64);
    _mm_free(block);
}

static void vectors(void) {
    __m128 a, b, c, d;
    FLOATS(a), FLOATS(b), FLOATS(c), FLOATS(d);
    _MM_TRANSPOSE4_PS(a, b, c, d);
    MIX(a), MIX(b), MIX(c), MIX(d);
    _mm_maskmoveu_si128((__m128i)a, (__m128i)b, (char *)memory.bytes + 3);
    MIX(memory);
#ifdef __SSE4_2__
    __m128i x, y;
    int m, n;
    BITS(x), BITS(y), COUNT(m), COUNT(n);
#define STRINGS(result) MIX(_mm_cmpistr##result(x, y, 0x44)), MIX(_mm_cmpestr##result(x, m / 4, y, n / 4, 0x11))
    STRINGS(m), STRINGS(i), STRINGS(a), STRINGS(c), STRINGS(o), STRINGS(s), STRINGS(z);
#endif
}

#ifdef __AVX2__
#define GATHER(prefix, name, index, scale, type) ({ \
    type old, mask; \
    BITS(old), BITS(mask); \
    MIX(prefix##name((void *)&memory, index, scale)), MIX(prefix##mask_##name(old, (void *)&memory, index, mask, scale)); \
})

static void gathers(void) {
    BITS(memory);
    __m256i i32 = _mm256_setr_epi32(3, 1, 4, 15, 9, 2, 6, next() % 16), i64 = _mm256_setr_epi64x(next() % 16, 7, 1, 8);
    __m128i half32 = _mm256_castsi256_si128(i32), half64 = _mm256_castsi256_si128(i64);
#define NARROW(lane, type) GATHER(_mm_, i32gather_##lane, half32, 4, type), GATHER(_mm_, i64gather_##lane, half64, 8, type)
    NARROW(epi32, __m128i), NARROW(epi64, __m128i), NARROW(ps, __m128), NARROW(pd, __m128d);
    GATHER(_mm256_, i32gather_epi32, i32, 1, __m256i), GATHER(_mm256_, i64gather_epi32, i64, 2, __m128i);
    GATHER(_mm256_, i32gather_ps, i32, 4, __m256), GATHER(_mm256_, i64gather_ps, i64, 8, __m128);
    GATHER(_mm256_, i32gather_epi64, half32, 1, __m256i), GATHER(_mm256_, i64gather_epi64, i64, 2, __m256i);
    GATHER(_mm256_, i32gather_pd, half32, 4, __m256d), GATHER(_mm256_, i64gather_pd, i64, 8, __m256d);
}
#endif

int main(void) {
    RUN(integers), RUN(control), RUN(vectors);
#ifdef __AVX2__
    RUN(gathers);
#endif
}
