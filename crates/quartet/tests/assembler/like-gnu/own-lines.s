# options: --gdwarf-5
	.macro twice
	nop
	nop
	.endm
	push %rax

# 40 "other.S"
	pop %rax
	ret
