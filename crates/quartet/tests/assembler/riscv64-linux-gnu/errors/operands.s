	addi	a0, a1, 2048		# error: out of range
	slliw	a0, a1, 32		# error: out of range
	add	a0, a1, fa0		# error: do not suit
	sh1add	a0, a1, a2		# error: not allowed here
	c.addi	a0, 100			# error: out of range
	lui	a0, %high(x)		# error: unknown relocation
	.option	pop			# error: no .option push
	.attribute arch, "rv32i"	# error: not supported
	.insn	4, 0x0001		# error: conflicts with its length
