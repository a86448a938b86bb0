/* Functions for processors other than the command line's, and asking which processor this is. */
#include "random.h"

__attribute__((target("sse4.2,popcnt"), noinline)) static unsigned by_attribute(unsigned x) {
    return _mm_crc32_u32(x, __builtin_popcount(x));
}

#pragma GCC push_options
#pragma GCC target("avx2", "bmi2")
static inline __attribute__((always_inline)) __m256i twice(__m256i x) { return _mm256_add_epi32(x, x); }
static unsigned by_pragma(unsigned x) { return _pext_u32(_mm256_extract_epi32(twice(_mm256_set1_epi32(x)), 5), 0xf0f0); }
#if !__AVX2__ || !__SSSE3__
#error "the pragma defines the macros of its features"
#endif
#pragma GCC pop_options

#ifdef __OPTIMIZE__
static __m128i shifted(__m128i x, int bytes) { return _mm_slli_si128(x, bytes); }
#else
#define shifted _mm_slli_si128
#endif

static void dispatch(void) {
    __m128i x;
    BITS(x);
    MIX(shifted(x, 3)), MIX(shifted(x, 9));
    if (__builtin_cpu_supports("sse4.2"))
        MIX(by_attribute(next()));
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2"))
        MIX(by_pragma(next()));
}

#define SUPPORTS(name) printf(name " %d\n", !!__builtin_cpu_supports(name))
#define IS(name) printf(name " %d\n", !!__builtin_cpu_is(name))

int main(void) {
    __builtin_cpu_init();
    RUN(dispatch);
    SUPPORTS("sse2"), SUPPORTS("xop"), SUPPORTS("avx512f"), SUPPORTS("sha"), SUPPORTS("3dnow"), SUPPORTS("x86-64-v3");
    IS("intel"), IS("amd"), IS("atom"), IS("corei7"), IS("amdfam19h"), IS("znver3"), IS("skylake");
#ifdef __AVX2__
    puts("the command line has AVX2");
#endif
}
