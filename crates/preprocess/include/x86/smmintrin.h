/* SSE4.1 and SSE4.2. */
#ifndef __QUARTET_SMMINTRIN_H
#define __QUARTET_SMMINTRIN_H

#include <tmmintrin.h>

#define _MM_FROUND_TO_NEAREST_INT 0
#define _MM_FROUND_TO_NEG_INF 1
#define _MM_FROUND_TO_POS_INF 2
#define _MM_FROUND_TO_ZERO 3
#define _MM_FROUND_CUR_DIRECTION 4
#define _MM_FROUND_RAISE_EXC 0
#define _MM_FROUND_NO_EXC 8
#define _MM_FROUND_NINT 0
#define _MM_FROUND_FLOOR 1
#define _MM_FROUND_CEIL 2
#define _MM_FROUND_TRUNC 3
#define _MM_FROUND_RINT 4
#define _MM_FROUND_NEARBYINT 12

#define _MM_MK_INSERTPS_NDX(from, to, zeros) ((from) << 6 | (to) << 4 | (zeros))
#define _MM_PICK_OUT_PS(vector, lane) _mm_insert_ps(_mm_setzero_ps(), vector, _MM_MK_INSERTPS_NDX(lane, 0, 14))
#define _MM_EXTRACT_FLOAT(to, vector, lane) ((to) = _mm_cvtss_f32(_MM_PICK_OUT_PS(vector, lane)))

#define _SIDD_UBYTE_OPS 0x00
#define _SIDD_UWORD_OPS 0x01
#define _SIDD_SBYTE_OPS 0x02
#define _SIDD_SWORD_OPS 0x03
#define _SIDD_CMP_EQUAL_ANY 0x00
#define _SIDD_CMP_RANGES 0x04
#define _SIDD_CMP_EQUAL_EACH 0x08
#define _SIDD_CMP_EQUAL_ORDERED 0x0c
#define _SIDD_POSITIVE_POLARITY 0x00
#define _SIDD_NEGATIVE_POLARITY 0x10
#define _SIDD_MASKED_POSITIVE_POLARITY 0x20
#define _SIDD_MASKED_NEGATIVE_POLARITY 0x30
#define _SIDD_LEAST_SIGNIFICANT 0x00
#define _SIDD_MOST_SIGNIFICANT 0x40
#define _SIDD_BIT_MASK 0x00
#define _SIDD_UNIT_MASK 0x40

/* The string comparisons have more operands, and more of them in fixed registers, than a row of the table can. */
#define __QUARTET_STRINGS(name, type, place, clobber, a, a_length, b, b_length, mode) __extension__({ \
    __m128i __first = (a), __second = (b); \
    int __first_length = (a_length), __second_length = (b_length); \
    type __answer; \
    __asm__(name " %3, %2, %1" : place(__answer) \
            : "x"(__first), "x"(__second), "i"(mode), "a"(__first_length), "d"(__second_length) : clobber); \
    __answer; \
})

#define _mm_cmpistrm(a, b, mode) __QUARTET_STRINGS("pcmpistrm", __m128i, "=Yz", "cc", a, 0, b, 0, mode)
#define _mm_cmpistri(a, b, mode) __QUARTET_STRINGS("pcmpistri", int, "=c", "cc", a, 0, b, 0, mode)
#define _mm_cmpistra(a, b, mode) __QUARTET_STRINGS("pcmpistri", int, "=@cca", "rcx", a, 0, b, 0, mode)
#define _mm_cmpistrc(a, b, mode) __QUARTET_STRINGS("pcmpistri", int, "=@ccc", "rcx", a, 0, b, 0, mode)
#define _mm_cmpistro(a, b, mode) __QUARTET_STRINGS("pcmpistri", int, "=@cco", "rcx", a, 0, b, 0, mode)
#define _mm_cmpistrs(a, b, mode) __QUARTET_STRINGS("pcmpistri", int, "=@ccs", "rcx", a, 0, b, 0, mode)
#define _mm_cmpistrz(a, b, mode) __QUARTET_STRINGS("pcmpistri", int, "=@ccz", "rcx", a, 0, b, 0, mode)
#define _mm_cmpestrm(a, m, b, n, mode) __QUARTET_STRINGS("pcmpestrm", __m128i, "=Yz", "cc", a, m, b, n, mode)
#define _mm_cmpestri(a, m, b, n, mode) __QUARTET_STRINGS("pcmpestri", int, "=c", "cc", a, m, b, n, mode)
#define _mm_cmpestra(a, m, b, n, mode) __QUARTET_STRINGS("pcmpestri", int, "=@cca", "rcx", a, m, b, n, mode)
#define _mm_cmpestrc(a, m, b, n, mode) __QUARTET_STRINGS("pcmpestri", int, "=@ccc", "rcx", a, m, b, n, mode)
#define _mm_cmpestro(a, m, b, n, mode) __QUARTET_STRINGS("pcmpestri", int, "=@cco", "rcx", a, m, b, n, mode)
#define _mm_cmpestrs(a, m, b, n, mode) __QUARTET_STRINGS("pcmpestri", int, "=@ccs", "rcx", a, m, b, n, mode)
#define _mm_cmpestrz(a, m, b, n, mode) __QUARTET_STRINGS("pcmpestri", int, "=@ccz", "rcx", a, m, b, n, mode)

#endif
