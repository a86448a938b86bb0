	.reloc	., R_X86_64_32, f@plt # error: not allowed
	.bss
	.fill	4, 1, 1 # error: non-zero value
