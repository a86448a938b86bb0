	.syntax	unified
	vldr	s0, =1.5		@ error: must be an integer or an address
	vldr	d0, =1.5		@ error: must be an integer or an address
	ldr	r0, =1e3		@ error: must be an integer or an address
	ldr	r0, ={r1}		@ error: must be an integer or an address
	str	r0, =0x12345		@ error: only a load
