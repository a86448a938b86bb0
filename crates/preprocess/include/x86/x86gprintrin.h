/* The intrinsics that use only the general registers. */
#ifndef __QUARTET_X86GPRINTRIN_H
#define __QUARTET_X86GPRINTRIN_H

#include <stddef.h>

#pragma quartet intrinsics

#define __QUARTET_INTRINSIC extern __inline__ __attribute__((__gnu_inline__, __always_inline__))

#define _XCR_XFEATURE_ENABLED_MASK 0

#define __bsfd(x) __builtin_ctz(x)
#define __bsfq(x) __builtin_ctzll(x)
#define __bsrd(x) (__builtin_clz(x) ^ 31)
#define __bsrq(x) (__builtin_clzll(x) ^ 63)
#define __bswapd(x) ((int)__builtin_bswap32(x))
#define __bswapq(x) ((long long)__builtin_bswap64(x))
#define __popcntd(x) __builtin_popcount(x)
#define __popcntq(x) ((long long)__builtin_popcountll(x))
#define _bit_scan_forward(x) __bsfd(x)
#define _bit_scan_reverse(x) __bsrd(x)
#define _bswap(x) __bswapd(x)
#define _bswap64(x) __bswapq(x)
#define _popcnt32(x) __popcntd(x)
#define _popcnt64(x) __popcntq(x)
#define __crc32b _mm_crc32_u8
#define __crc32w _mm_crc32_u16
#define __crc32d _mm_crc32_u32
#define __crc32q _mm_crc32_u64
#define __pause _mm_pause

#define __QUARTET_ROTATIONS(left, right, type, mask) \
    __QUARTET_INTRINSIC type left(type __x, int __n) { return __x << (__n & mask) | __x >> (-__n & mask); } \
    __QUARTET_INTRINSIC type right(type __x, int __n) { return __x >> (__n & mask) | __x << (-__n & mask); }

__QUARTET_ROTATIONS(__rolb, __rorb, unsigned char, 7)
__QUARTET_ROTATIONS(__rolw, __rorw, unsigned short, 15)
__QUARTET_ROTATIONS(__rold, __rord, unsigned, 31)
__QUARTET_ROTATIONS(__rolq, __rorq, unsigned long long, 63)

#define _rotwl(x, n) __rolw(x, n)
#define _rotwr(x, n) __rorw(x, n)
#define _rotl(x, n) __rold(x, n)
#define _rotr(x, n) __rord(x, n)
#define _lrotl(x, n) __rolq(x, n)
#define _lrotr(x, n) __rorq(x, n)

/* Each of the rest has two results, which is one more than a row of the compiler's table can. */

#define __QUARTET_WITH_CARRY(name, instruction, type) \
    __QUARTET_INTRINSIC unsigned char name(unsigned char __carry, type __a, type __b, type *__result) { \
        __asm__("addb $-1, %0\n\t" instruction " %2, %1\n\tsetc %0" : "+&q"(__carry), "+r"(__a) : "r"(__b) : "cc"); \
        *__result = __a; \
        return __carry; \
    }

__QUARTET_WITH_CARRY(_addcarry_u32, "adc", unsigned)
__QUARTET_WITH_CARRY(_addcarry_u64, "adc", unsigned long long)
__QUARTET_WITH_CARRY(_subborrow_u32, "sbb", unsigned)
__QUARTET_WITH_CARRY(_subborrow_u64, "sbb", unsigned long long)

#define _addcarryx_u32 _addcarry_u32
#define _addcarryx_u64 _addcarry_u64

#define __QUARTET_RANDOM(name, instruction, type) \
    __QUARTET_INTRINSIC int name(type *__result) { \
        int __is_ready; \
        __asm__ __volatile__(instruction " %0" : "=r"(*__result), "=@ccc"(__is_ready)); \
        return __is_ready; \
    }

__QUARTET_RANDOM(_rdrand16_step, "rdrand", unsigned short)
__QUARTET_RANDOM(_rdrand32_step, "rdrand", unsigned)
__QUARTET_RANDOM(_rdrand64_step, "rdrand", unsigned long long)
__QUARTET_RANDOM(_rdseed16_step, "rdseed", unsigned short)
__QUARTET_RANDOM(_rdseed32_step, "rdseed", unsigned)
__QUARTET_RANDOM(_rdseed64_step, "rdseed", unsigned long long)

__QUARTET_INTRINSIC unsigned long long _mulx_u64(unsigned long long __a, unsigned long long __b,
                                                 unsigned long long *__high) {
    __asm__("mulx %3, %0, %1" : "=r"(__a), "=r"(*__high) : "d"(__a), "r"(__b));
    return __a;
}

__QUARTET_INTRINSIC unsigned long long __rdtscp(unsigned *__processor) {
    unsigned __low, __high;
    __asm__ __volatile__("rdtscp" : "=a"(__low), "=d"(__high), "=c"(*__processor));
    return (unsigned long long)__high << 32 | __low;
}

#define _rdtscp(processor) __rdtscp(processor)

#endif
