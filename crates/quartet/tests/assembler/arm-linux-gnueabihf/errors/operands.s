	.syntax	unified
	mov	r0, #0x12345		@ error: out of range
	ldrd	r1, r2, [r3]		@ error: not allowed here
	vadd.f32 s0, d1, d2		@ error: do not suit
	vpush	{d31, d0}		@ error: out of range
	.thumb
	addeq	r0, r1			@ error: must be in an IT block
	it	ne
	moveq	r0, r1			@ error: needs the condition `ne'
	adds.n	r8, r0, #1		@ error: out of range
	orr	r0, pc, #1		@ error: not allowed here
	ldrb	pc, [r0]		@ error: not allowed here
	itt	eq
	bxeq	lr			@ error: must be last
	cbzeq	r0, .			@ error: not allowed in an IT block
	.save	{r4}			@ error: needs a .fnstart
	.fpu	abacus			@ error: unknown floating-point unit
