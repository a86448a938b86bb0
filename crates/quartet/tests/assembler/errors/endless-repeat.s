	.rept 1 << 40 # error: expand to more than
	.endr
