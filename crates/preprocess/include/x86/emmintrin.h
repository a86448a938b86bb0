/* SSE2. */
#ifndef __QUARTET_EMMINTRIN_H
#define __QUARTET_EMMINTRIN_H

#include <xmmintrin.h>

typedef long long __m128i __attribute__((__vector_size__(16), __may_alias__));
typedef long long __m128i_u __attribute__((__vector_size__(16), __may_alias__, __aligned__(1)));
typedef double __m128d __attribute__((__vector_size__(16), __may_alias__));
typedef double __m128d_u __attribute__((__vector_size__(16), __may_alias__, __aligned__(1)));
typedef char __v16qi __attribute__((__vector_size__(16)));
typedef signed char __v16qs __attribute__((__vector_size__(16)));
typedef unsigned char __v16qu __attribute__((__vector_size__(16)));
typedef short __v8hi __attribute__((__vector_size__(16)));
typedef unsigned short __v8hu __attribute__((__vector_size__(16)));
typedef int __v4si __attribute__((__vector_size__(16)));
typedef unsigned __v4su __attribute__((__vector_size__(16)));
typedef long long __v2di __attribute__((__vector_size__(16)));
typedef unsigned long long __v2du __attribute__((__vector_size__(16)));
typedef double __v2df __attribute__((__vector_size__(16)));

#define _MM_SHUFFLE2(b, a) ((b) << 1 | (a))

__QUARTET_INTRINSIC void _mm_maskmoveu_si128(__m128i __bytes, __m128i __mask, char *__to) {
    __asm__ __volatile__("maskmovdqu %1, %0" : : "x"(__bytes), "x"(__mask), "D"(__to) : "memory");
}

#endif
