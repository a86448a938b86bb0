# NEON intrinsics check their immediates and features, and become the instructions that they name.
arm=(--target=aarch64-linux-gnu -include arm_neon.h)
rejects "${arm[@]}" <<'END'
int f(uint8x8_t a) { return vget_lane_u8(a, 8); }
int f(uint8x8_t a, int lane) { return vget_lane_u8(a, lane); }
uint8x16_t f(uint8x16_t a) { return vshrq_n_u8(a, 0); }
uint8x16_t f(uint8x16_t a) { return vshlq_n_u8(a, 8); }
uint8x16_t f(uint8x16_t a) { return vextq_u8(a, a, -1); }
uint8x8_t f(uint16x8_t a) { return vshrn_n_u16(a, 9); }
uint8x16_t f(uint8x8_t a) { return vaddq_u8(a, a); }
uint8x16_t f(uint8x16_t a) { return vaeseq_u8(a, a); }
void f(float16x8_t a) { vaddq_f16(a, a); }
END

# An immediate that only the optimizer finds is checked too.
echo 'static int lane(uint8x8_t a, int n) { return vget_lane_u8(a, n); } int f(uint8x8_t a) { return lane(a, N); }' >late.c
silent "$CC" "${arm[@]}" -O2 -DN=7 -c late.c
fails "$CC" "${arm[@]}" -O2 -DN=8 -c late.c 2>late.err
has 'constant from 0 to 7' late.err

cat >code.c <<'END'
float32x4_t by_lane(float32x4_t a, float32x4_t b, float32x4_t c) { return vfmaq_laneq_f32(a, b, c, 3); }
uint8x8_t look_up(uint8x8x2_t table, uint8x8_t index) { return vtbl2_u8(table, index); }
__attribute__((target("+crypto"))) uint64x2_t product(poly64x2_t a) { return vreinterpretq_u64_p128(vmull_high_p64(a, a)); }
END
silent "$CC" "${arm[@]}" -O2 -std=c99 -pedantic -Wall -Wextra -S code.c
has 'fmla.*\.s\[3\]' code.s
lacks 'sp|umov' code.s
silent aarch64-linux-gnu-as code.s

# ARMv7 has no intrinsics, so programs must not be told that it has NEON.
"$CC" --target=arm-linux-gnueabihf -mfpu=neon -dM -E - </dev/null | lacks __ARM_NEON
