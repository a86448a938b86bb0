@ The first doubleword would be out of reach behind the words.
	.syntax	unified
	.arch	armv7-a
	.fpu	neon
	.arm
	.balign	8
	ldr	r0, =0x7654321
	vldr	d0, =0x1122334455667788
	.set	number, 0x12345678
	.rept	150
	ldr	r0, =number
	.set	number, number + 1
	.endr
	vldr	d1, =0x2233445566778899
	.ltorg
