# options: -march=armv7-a
@ A constant that is defined after its use picks the instruction, just as a number would.
	.syntax	unified
	.irp	set, arm, thumb
	.\set
	add	r0, r1, #minus; mov r0, #minus; cmp r0, #minus; and r0, r1, #minus; ldr r0, [r1, #minus]; mov r0, #wide
	it	eq
	subeq	r0, r1, #minus
	.endr
minus = -4
wide = 0x123
