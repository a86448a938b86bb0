# options: -march=armv7-a
@ A shift of any kind by zero is no shift.
	.syntax	unified
	.irp	set, arm, thumb
	.\set
	mov	r0, r1, ror #0; mvns r8, r1, lsr #0; add r0, r1, r2, ror #0; adds r0, r1, r2, asr #0; cmp r0, r1, lsr #0
	ror	r0, r1, #0; uxtb r8, r1, ror #0
	.endr
	.arm
	ldr	r0, [r1, r2, ror #0]; str r0, [r1], -r2, lsr #0
