# Intrinsics become their instructions, and ymm registers are passed as gcc passes them.
cat >ours.c <<'PROGRAM'
#include <immintrin.h>
#define AVX2 __attribute__((target("avx2")))
__m128i narrow(__m128i a, __m128i b) { return _mm_add_epi16(a, b); }
__attribute__((target("popcnt"))) int ones(unsigned x) { return __builtin_popcount(x); }
AVX2 __m256i theirs(__m256i, __m256i);
AVX2 __m256i wide(__m256i a, __m256i b) { return _mm256_sub_epi32(theirs(b, a), a); }
AVX2 int mask(const __m256i *p) { __m256i x = *p; return _mm256_movemask_epi8(x); }
PROGRAM
cat >theirs.c <<'PROGRAM'
#include <immintrin.h>
__m256i wide(__m256i, __m256i);
__m256i theirs(__m256i a, __m256i b) { return _mm256_mullo_epi32(a, b); }
int main(void) { return _mm256_extract_epi32(wide(_mm256_set1_epi32(6), _mm256_set1_epi32(8)), 7); }
PROGRAM
gcc -mavx2 -c theirs.c
for level in -O0 -O2; do
    silent "$CC" "$level" -std=c89 -pedantic -Wall -Wextra -c ours.c
    code narrow ours.o | has ' paddw '
    code ones ours.o | has popcnt
    code wide ours.o | lacks vzeroupper
    code mask ours.o | has vzeroupper
    "$CC" ours.o theirs.o -o mixed
    if grep -qw avx2 /proc/cpuinfo; then exits 42 ./mixed; fi
done
code mask ours.o | lacks 'rsp|rbp'

# Compiler caches compile what the preprocessor printed, and a precompiled header stands for its text.
"$CC" -E ours.c -o ours.i
silent "$CC" -c ours.i
echo '#include <immintrin.h>' >all.h
"$CC" all.h
sed 's/<immintrin.h>/"all.h"/' ours.c >cached.c
silent "$CC" -c cached.c
