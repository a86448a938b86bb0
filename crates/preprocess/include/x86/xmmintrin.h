/* SSE. */
#ifndef __QUARTET_XMMINTRIN_H
#define __QUARTET_XMMINTRIN_H

#include <mmintrin.h>
#if __STDC_HOSTED__
#include <mm_malloc.h>
#endif

typedef float __m128 __attribute__((__vector_size__(16), __may_alias__));
typedef float __m128_u __attribute__((__vector_size__(16), __may_alias__, __aligned__(1)));
typedef float __v4sf __attribute__((__vector_size__(16)));

enum _mm_hint { _MM_HINT_NTA, _MM_HINT_T2, _MM_HINT_T1, _MM_HINT_T0, _MM_HINT_ET1 = 6, _MM_HINT_ET0 };

#define _MM_SHUFFLE(d, c, b, a) ((d) << 6 | (c) << 4 | (b) << 2 | (a))

#define _MM_TRANSPOSE4_PS(a, b, c, d) do { \
    __m128 __ab_low = _mm_unpacklo_ps(a, b), __ab_high = _mm_unpackhi_ps(a, b); \
    __m128 __cd_low = _mm_unpacklo_ps(c, d), __cd_high = _mm_unpackhi_ps(c, d); \
    (a) = _mm_movelh_ps(__ab_low, __cd_low); \
    (b) = _mm_movehl_ps(__cd_low, __ab_low); \
    (c) = _mm_movelh_ps(__ab_high, __cd_high); \
    (d) = _mm_movehl_ps(__cd_high, __ab_high); \
} while (0)

/* The fields of the control and status register. */
#define _MM_EXCEPT_INVALID 0x0001
#define _MM_EXCEPT_DENORM 0x0002
#define _MM_EXCEPT_DIV_ZERO 0x0004
#define _MM_EXCEPT_OVERFLOW 0x0008
#define _MM_EXCEPT_UNDERFLOW 0x0010
#define _MM_EXCEPT_INEXACT 0x0020
#define _MM_EXCEPT_MASK 0x003f
#define _MM_MASK_INVALID 0x0080
#define _MM_MASK_DENORM 0x0100
#define _MM_MASK_DIV_ZERO 0x0200
#define _MM_MASK_OVERFLOW 0x0400
#define _MM_MASK_UNDERFLOW 0x0800
#define _MM_MASK_INEXACT 0x1000
#define _MM_MASK_MASK 0x1f80
#define _MM_ROUND_NEAREST 0x0000
#define _MM_ROUND_DOWN 0x2000
#define _MM_ROUND_UP 0x4000
#define _MM_ROUND_TOWARD_ZERO 0x6000
#define _MM_ROUND_MASK 0x6000
#define _MM_FLUSH_ZERO_OFF 0x0000
#define _MM_FLUSH_ZERO_ON 0x8000
#define _MM_FLUSH_ZERO_MASK 0x8000

#define __QUARTET_INTRINSIC extern __inline__ __attribute__((__gnu_inline__, __always_inline__))

__QUARTET_INTRINSIC unsigned _mm_getcsr(void) {
    unsigned __bits;
    __asm__ __volatile__("stmxcsr %0" : "=m"(__bits));
    return __bits;
}

__QUARTET_INTRINSIC void _mm_setcsr(unsigned __bits) { __asm__ __volatile__("ldmxcsr %0" : : "m"(__bits)); }

#define __QUARTET_SET_CSR(mask, bits) _mm_setcsr((_mm_getcsr() & ~(unsigned)(mask)) | (bits))
#define _MM_GET_EXCEPTION_STATE() (_mm_getcsr() & _MM_EXCEPT_MASK)
#define _MM_GET_EXCEPTION_MASK() (_mm_getcsr() & _MM_MASK_MASK)
#define _MM_GET_ROUNDING_MODE() (_mm_getcsr() & _MM_ROUND_MASK)
#define _MM_GET_FLUSH_ZERO_MODE() (_mm_getcsr() & _MM_FLUSH_ZERO_MASK)
#define _MM_SET_EXCEPTION_STATE(bits) __QUARTET_SET_CSR(_MM_EXCEPT_MASK, bits)
#define _MM_SET_EXCEPTION_MASK(bits) __QUARTET_SET_CSR(_MM_MASK_MASK, bits)
#define _MM_SET_ROUNDING_MODE(bits) __QUARTET_SET_CSR(_MM_ROUND_MASK, bits)
#define _MM_SET_FLUSH_ZERO_MODE(bits) __QUARTET_SET_CSR(_MM_FLUSH_ZERO_MASK, bits)

/* Programs count on this, since gcc's header does it. */
#include <emmintrin.h>

#endif
