# An alias of an indirect function is one too.
	.type	chosen, @gnu_indirect_function
	.set	plain, chosen
	.set	second, plain
	.type	typed, @function
	.set	typed, chosen
	.globl	shared
	.set	shared, chosen
	call	plain
	call	second
	call	typed
	jmp	shared
chosen:	ret
	.size	chosen, 1
	.data
	.quad	plain
	.comm	block, 4, 4
	.comm	block, 16, 16
