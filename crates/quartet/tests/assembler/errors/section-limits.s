# options: --32
	.reloc	100, R_386_32, f # error: outside its section
	.bss # error: non-zero value
	nop
	.section .large, "aw", @nobits # error: larger than the address space
	.skip	0x7fffffff
	.skip	0x7fffffff
	.skip	0x7fffffff
