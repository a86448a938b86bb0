// What the assembler works out for itself: aliases, and the instruction that an operand calls for.
	mov	x0, sp; mov sp, x1; mov w2, w3; mov x4, -1; mov w5, 0xffff0000; mov x6, 0x5555555555555555
	mov	w7, -65536; mov x8, #0xffffffff; mov w9, 0x7fffffff
	add	x0, x1, -16; sub w0, w1, #4096; cmp x0, -1; adds x0, sp, 1, lsl 12; add sp, sp, x1
	add	x0, x1, w2, sxtw 2; add x0, x1, x2, lsr 3; bic x0, x1, 15; and w0, w1, -256; tst x0, 1 << 63
	ldr	x0, [x1, -8]; ldr w0, [x1, 2]; ldrb w0, [x1, x2]; ldr q0, [x1, x2, lsl 4]; ldrsh x0, [x1, w2, uxtw]
	stp	x29, lr, [sp, -32]!; ldp d8, d9, [sp], 16; prfm pldl1keep, [x0, 64]; ldaxr w0, [x1]
	lsl	w0, w1, 0; lsl x0, x1, 63; ubfiz x0, x1, 3, 32; sbfx w0, w1, 4, 8; bfi x0, x1, 0, 8; uxtw x0, w1
	cset	w0, hs; cinc x0, x1, lo; ccmp x0, 3, 4, ne
	fmov	d0, 1.0e+0; fmov s0, #-2; fcmp d0, #0.0; movi v0.16b, 0xffffffffffffff80; movi d0, #0
	ld1	{v0.4s - v3.4s}, [x0], 64; st2 {v31.h, v0.h}[3], [x1], x2; ins v0.d[1], x0; dup v1.4s, v2.4s[1]
	mrs	x0, TPIDR_EL0; msr s3_3_c4_c4_0, x1; dmb ish; dc zva, x0; hint 34
count	.req	x3
state	.req	v5
	add	count, count, #later; eor state.16b, state.16b, v6.16b
	.unreq	count
	.inst	0xd503201f
later = 24
