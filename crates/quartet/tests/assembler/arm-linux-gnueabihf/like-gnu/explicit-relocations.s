# options: -march=armv7-a+fp
	.data
	.reloc	., R_ARM_ABS32, 1f
	.word	0
1:	.word	7
