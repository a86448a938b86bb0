	.syntax	unified
	.thumb
back:	cbz	r0, back		@ error: out of reach
	ldr	r0, elsewhere		@ error: same section
	movw	r0, #:lower16:elsewhere + 40000	@ error: does not fit in 16 bits
	.reloc	100, R_ARM_CALL, elsewhere	@ error: outside its section
