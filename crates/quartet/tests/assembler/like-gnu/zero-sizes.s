	.comm grown, 0, 8
	.comm grown, 8, 8
	.bss
	.fill 2, 0, 1
