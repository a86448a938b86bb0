/* What single calls do not show: values that live long, cross calls, or become constant late. */
#include "random.h"

static __attribute__((noinline)) uint8x8x3_t swap_colors(uint8x8x3_t pixels, uint8x8_t bias) {
    uint8x8x3_t swapped = {{vqadd_u8(pixels.val[2], bias), pixels.val[1], pixels.val[0]}};
    return swapped;
}

/* A call preserves only the low halves of v8 to v15. */
static void halves_across_calls(void) {
    uint8x16_t whole;
    BITS(whole), BITS(memory);
    whole = vaddq_u8(whole, whole);
    uint8x8_t low = vget_low_u8(whole), high = vget_high_u8(whole);
    uint8x16_t narrowed = vmovn_high_u16(low, vreinterpretq_u16_u8(whole));
    for (int i = 0; i < 240; i += 24) {
        vst3_u8(memory.bytes + i, swap_colors(vld3_u8(memory.bytes + i), low));
        low = vget_low_u8(vaddq_u8(narrowed, vcombine_u8(high, low)));
    }
    MIX(memory), MIX(whole), MIX(narrowed), MIX(low);
}

#define EIGHT(step) step(0) step(1) step(2) step(3) step(4) step(5) step(6) step(7)

static void more_values_than_registers(void) {
    uint16x8x4_t seeds[8];
    BITS(seeds);
#define DECLARE(n) uint16x8x4_t wide##n = seeds[n]; uint8x8_t half##n = vmovn_u16(wide##n.val[0]);
    EIGHT(DECLARE)
    for (int i = 0; i < 5; i++) {
#define STIR(n) \
    wide##n.val[0] = vmlal_u8(wide##n.val[1], half##n, half3); \
    wide##n.val[1] = vmlaq_laneq_u16(wide##n.val[2], wide##n.val[0], wide5.val[3], n); \
    wide##n.val[2] = vreinterpretq_u16_u8(vqmovn_high_u16(half##n, wide##n.val[3])); \
    wide##n.val[3] = vsraq_n_u16(wide##n.val[3], wide##n.val[1], n + 1); \
    half##n = vget_low_u8(vreinterpretq_u8_u16(wide##n.val[3]));
        EIGHT(STIR)
    }
#define SHOW(n) MIX(wide##n), MIX(half##n);
    EIGHT(SHOW)
}

/* A lane that has been spread may be multiplied by as lanes of another size. */
static void lanes_as_factors(void) {
    float32x4x4_t matrix;
    float32x4_t column, sum = vdupq_n_f32(0);
    uint32x4_t words;
    FLOATS(matrix), FLOATS(column), BITS(words);
    for (int i = 0; i < 4; i++)
        sum = vfmaq_laneq_f32(vfmaq_laneq_f32(sum, matrix.val[i], column, 1), matrix.val[i], column, 3);
    MIX(sum);
    MIX(vmulq_u16(vreinterpretq_u16_u32(words), vreinterpretq_u16_u32(vdupq_laneq_u32(words, 2))));
    MIX(vmulq_u32(words, vreinterpretq_u32_u64(vdupq_laneq_u64(vreinterpretq_u64_u32(words), 1))));
}

static void polynomials(void) {
    poly64x2_t factors;
    BITS(factors);
    poly128_t product = vmull_high_p64(factors, factors);
    MIX((uint64_t)product), MIX(vreinterpretq_u8_p128(product));
    MIX(vreinterpretq_u8_p128(vmull_p64(vgetq_lane_p64(factors, 0), 0x87)));
}

#ifdef __OPTIMIZE__
static inline uint32x4_t rotate(uint32x4_t x, int n) { return vsriq_n_u32(vshlq_n_u32(x, n), x, 32 - n); }
#else
#define rotate(x, n) vsriq_n_u32(vshlq_n_u32(x, n), x, 32 - n)
#endif

static void late_constants(void) {
    uint32x4_t words;
    BITS(words);
    MIX(rotate(words, 7) ^ rotate(words, 12));
}

int main(void) {
    RUN(halves_across_calls);
    RUN(more_values_than_registers);
    RUN(lanes_as_factors);
    RUN(polynomials);
    RUN(late_constants);
}
