	.file "symbols.c"
	.globl f, alias, "odd name", declared
	.type f, @function
f:	call soft; call hard; call old; call pick
	.size f, .-f
	.set alias, f
	.weakref soft, absent
	.weak unused, hard
	.symver old, real@V1
	.symver f, f@@V2
	.type pick, @gnu_indirect_function
	.set pick, f
	.local own
	.comm own, 10, 8
	.comm shared, 6
	.lcomm small, 4
	.bss
	.zero 3
	.section .text.g,"axG",@progbits,signature,comdat
"odd name": call f
	.pushsection .data, 2
	.float 1.5, -inf; .double 0.1; .tfloat 1e100; .octa 0x112233445566778899aabbccddeeff00
	.subsection 1
	.string16 "a\n\x41\101"; .sleb128 -129; .incbin "symbols.s", 1, 5
	.popsection
	.data
	.set again, 1
	.byte again
again:	.section .init_array.5,"aw"
	.quad again
	.ident "somebody"
