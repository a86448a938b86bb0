/* Advanced SIMD. The compiler has a table of the intrinsics, so this header holds only their types. */
#ifndef __QUARTET_ARM_NEON_H
#define __QUARTET_ARM_NEON_H

#include <stdint.h>

#pragma quartet intrinsics

__extension__ typedef _Float16 float16_t;
typedef float float32_t;
typedef double float64_t;
typedef uint8_t poly8_t;
typedef uint16_t poly16_t;
typedef uint64_t poly64_t;
__extension__ typedef unsigned __int128 poly128_t;

#define __QUARTET_VECTOR(element, name, size) \
    typedef element name##_t __attribute__((__vector_size__(size))); \
    typedef struct name##x2_t { name##_t val[2]; } name##x2_t; \
    typedef struct name##x3_t { name##_t val[3]; } name##x3_t; \
    typedef struct name##x4_t { name##_t val[4]; } name##x4_t;
#define __QUARTET_VECTORS(name, half, whole) \
    __QUARTET_VECTOR(name##_t, name##x##half, 8) __QUARTET_VECTOR(name##_t, name##x##whole, 16)

__QUARTET_VECTORS(int8, 8, 16)
__QUARTET_VECTORS(int16, 4, 8)
__QUARTET_VECTORS(int32, 2, 4)
__QUARTET_VECTORS(int64, 1, 2)
__QUARTET_VECTORS(uint8, 8, 16)
__QUARTET_VECTORS(uint16, 4, 8)
__QUARTET_VECTORS(uint32, 2, 4)
__QUARTET_VECTORS(uint64, 1, 2)
__QUARTET_VECTORS(float16, 4, 8)
__QUARTET_VECTORS(float32, 2, 4)
__QUARTET_VECTORS(float64, 1, 2)
__QUARTET_VECTORS(poly8, 8, 16)
__QUARTET_VECTORS(poly16, 4, 8)
__QUARTET_VECTORS(poly64, 1, 2)

#undef __QUARTET_VECTOR
#undef __QUARTET_VECTORS

#endif
