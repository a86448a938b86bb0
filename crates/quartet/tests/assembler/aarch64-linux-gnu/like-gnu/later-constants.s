// A constant that is defined after its use picks the instruction, just as a number would.
	add	x0, x1, #minus; sub w0, w1, #minus; adds x0, sp, #minus; cmp x0, #minus; add x0, sp, #page; sub sp, sp, #-page
	ldr	x0, [x1, #minus]; str w0, [x1, #odd]; ldrsh x0, [sp, #odd]; ldr q0, [x1, #eight]; ldr x0, [x1, #eight]
	mov	x0, #minus; mov w0, #mask; mov x0, #page << 20; and w0, w1, #mask
	ror	x0, x1, #0; orr w0, w1, w2, ror #0
minus = -8
odd = 3
eight = 8
page = 4096
mask = 0x00ff00ff00ff00ff >> 32
