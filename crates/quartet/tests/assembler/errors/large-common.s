# options: --32
	.comm	a, 0x100000004, 4 # error: larger than the address space
	.largecomm	b, 8, 8 # error: largecomm
