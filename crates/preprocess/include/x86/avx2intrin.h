/* AVX2. */
#ifndef __QUARTET_AVX2INTRIN_H
#define __QUARTET_AVX2INTRIN_H

#include <avxintrin.h>

/* A gather has a vector of indices in its address, and overwrites both its destination and its mask. */
#define __QUARTET_GATHER(name, type, index_type, old, base, index, mask, scale) __extension__({ \
    type __gathered = (old), __wanted = (mask); \
    const void *__start = (base); \
    index_type __indices = (index); \
    __asm__(name " %1, (%2,%3,%c4), %0" : "+&x"(__gathered), "+&x"(__wanted) \
            : "r"(__start), "x"(__indices), "i"(scale) : "memory"); \
    __gathered; \
})
#define __QUARTET_GATHER_ALL(name, type, index_type, base, index, scale) \
    __QUARTET_GATHER(name, type, index_type, (type){0}, base, index, (type)((type){0} == (type){0}), scale)

#define _mm_i32gather_epi32(...) __QUARTET_GATHER_ALL("vpgatherdd", __m128i, __m128i, __VA_ARGS__)
#define _mm_mask_i32gather_epi32(...) __QUARTET_GATHER("vpgatherdd", __m128i, __m128i, __VA_ARGS__)
#define _mm_i32gather_epi64(...) __QUARTET_GATHER_ALL("vpgatherdq", __m128i, __m128i, __VA_ARGS__)
#define _mm_mask_i32gather_epi64(...) __QUARTET_GATHER("vpgatherdq", __m128i, __m128i, __VA_ARGS__)
#define _mm_i32gather_ps(...) __QUARTET_GATHER_ALL("vgatherdps", __m128, __m128i, __VA_ARGS__)
#define _mm_mask_i32gather_ps(...) __QUARTET_GATHER("vgatherdps", __m128, __m128i, __VA_ARGS__)
#define _mm_i32gather_pd(...) __QUARTET_GATHER_ALL("vgatherdpd", __m128d, __m128i, __VA_ARGS__)
#define _mm_mask_i32gather_pd(...) __QUARTET_GATHER("vgatherdpd", __m128d, __m128i, __VA_ARGS__)
#define _mm_i64gather_epi32(...) __QUARTET_GATHER_ALL("vpgatherqd", __m128i, __m128i, __VA_ARGS__)
#define _mm_mask_i64gather_epi32(...) __QUARTET_GATHER("vpgatherqd", __m128i, __m128i, __VA_ARGS__)
#define _mm_i64gather_epi64(...) __QUARTET_GATHER_ALL("vpgatherqq", __m128i, __m128i, __VA_ARGS__)
#define _mm_mask_i64gather_epi64(...) __QUARTET_GATHER("vpgatherqq", __m128i, __m128i, __VA_ARGS__)
#define _mm_i64gather_ps(...) __QUARTET_GATHER_ALL("vgatherqps", __m128, __m128i, __VA_ARGS__)
#define _mm_mask_i64gather_ps(...) __QUARTET_GATHER("vgatherqps", __m128, __m128i, __VA_ARGS__)
#define _mm_i64gather_pd(...) __QUARTET_GATHER_ALL("vgatherqpd", __m128d, __m128i, __VA_ARGS__)
#define _mm_mask_i64gather_pd(...) __QUARTET_GATHER("vgatherqpd", __m128d, __m128i, __VA_ARGS__)
#define _mm256_i32gather_epi32(...) __QUARTET_GATHER_ALL("vpgatherdd", __m256i, __m256i, __VA_ARGS__)
#define _mm256_mask_i32gather_epi32(...) __QUARTET_GATHER("vpgatherdd", __m256i, __m256i, __VA_ARGS__)
#define _mm256_i32gather_epi64(...) __QUARTET_GATHER_ALL("vpgatherdq", __m256i, __m128i, __VA_ARGS__)
#define _mm256_mask_i32gather_epi64(...) __QUARTET_GATHER("vpgatherdq", __m256i, __m128i, __VA_ARGS__)
#define _mm256_i32gather_ps(...) __QUARTET_GATHER_ALL("vgatherdps", __m256, __m256i, __VA_ARGS__)
#define _mm256_mask_i32gather_ps(...) __QUARTET_GATHER("vgatherdps", __m256, __m256i, __VA_ARGS__)
#define _mm256_i32gather_pd(...) __QUARTET_GATHER_ALL("vgatherdpd", __m256d, __m128i, __VA_ARGS__)
#define _mm256_mask_i32gather_pd(...) __QUARTET_GATHER("vgatherdpd", __m256d, __m128i, __VA_ARGS__)
#define _mm256_i64gather_epi32(...) __QUARTET_GATHER_ALL("vpgatherqd", __m128i, __m256i, __VA_ARGS__)
#define _mm256_mask_i64gather_epi32(...) __QUARTET_GATHER("vpgatherqd", __m128i, __m256i, __VA_ARGS__)
#define _mm256_i64gather_epi64(...) __QUARTET_GATHER_ALL("vpgatherqq", __m256i, __m256i, __VA_ARGS__)
#define _mm256_mask_i64gather_epi64(...) __QUARTET_GATHER("vpgatherqq", __m256i, __m256i, __VA_ARGS__)
#define _mm256_i64gather_ps(...) __QUARTET_GATHER_ALL("vgatherqps", __m128, __m256i, __VA_ARGS__)
#define _mm256_mask_i64gather_ps(...) __QUARTET_GATHER("vgatherqps", __m128, __m256i, __VA_ARGS__)
#define _mm256_i64gather_pd(...) __QUARTET_GATHER_ALL("vgatherqpd", __m256d, __m256i, __VA_ARGS__)
#define _mm256_mask_i64gather_pd(...) __QUARTET_GATHER("vgatherqpd", __m256d, __m256i, __VA_ARGS__)

#endif
