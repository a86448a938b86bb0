# What is missing or misused is an error, so that configure scripts fall back.
hello
fails "$CC" -mavx512f -c hello.c 2>/dev/null
"$CC" -march=skylake-avx512 -dM -E -include immintrin.h hello.c | lacks AVX512

rejects -include immintrin.h <<'PROGRAMS'
__m512i wide;
__attribute__((target("avx512f"))) void f(void) {}
_Pragma("GCC target(\"avx512f\")") int x;
__m256i f(__m256i a) { return _mm256_add_epi8(a, a); }
__m128i f(__m128i a) { return _mm_shuffle_epi8(a, a); }
__m128i f(__m128i a, int n) { return _mm_shuffle_epi32(a, n); }
__m128i f(__m128i a) { return _mm_shuffle_epi32(a, 256); }
__m128i f(__m128 a) { return _mm_add_epi8(a, a); }
__m128i f(__m128i a) { return _mm_add_epi8(a); }
void *address = _mm_add_epi8;
int f(void) { return __builtin_cpu_supports("warp"); }
int f(const char *name) { return __builtin_cpu_is(name); }
PROGRAMS

echo '__m128i f(__m128i a, int n) { return _mm_shuffle_epi32(a, n); }' >late.c
fails "$CC" -O2 -include immintrin.h -c late.c 2>late.err
has constant late.err
absent late.o

echo 'void f(void) { _mm_pause(); }' | rejects -Werror=implicit-function-declaration
