/* MMX. The compiler has a table of the intrinsics, so these headers hold only what is not in it. */
#ifndef __QUARTET_MMINTRIN_H
#define __QUARTET_MMINTRIN_H

#pragma quartet intrinsics

typedef int __m64 __attribute__((__vector_size__(8), __may_alias__));
typedef int __m64_u __attribute__((__vector_size__(8), __may_alias__, __aligned__(1)));
typedef char __v8qi __attribute__((__vector_size__(8)));
typedef short __v4hi __attribute__((__vector_size__(8)));
typedef int __v2si __attribute__((__vector_size__(8)));
typedef float __v2sf __attribute__((__vector_size__(8)));

#endif
