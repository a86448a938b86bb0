	frobnicate %eax # error: no such instruction
	.frobnicate # error: unknown pseudo-op
	movl %eax, %rbx # error: operand type mismatch
	movb %ah, %sil # error: REX
	movl (%rax,%rsp), %eax # error: invalid base or index
	movl 0x100000000(%rax), %eax # error: displacement out of range
	addq $0x100000000, %rax # error: unsupported operand size, value
	movl %foo, %eax # error: bad register name
	lock movl %eax, (%rax) # error: lock
	.byte 1 / 0 # error: division by zero
	.byte 1 2 # error: junk
	.long 4@GOTPCREL # error: needs a symbol
	.balign 3 # error: power of 2
	.skip 1 << 40 # error: larger than
twice:	nop
twice: # error: already defined
	.endif # error: without .if
	.cfi_offset 6, -16 # error: .cfi_startproc
	.loc 7 1 # error: unassigned file number
	jmp 9f # error: local label `9'
	.intel_syntax noprefix
	inc [rax] # error: ambiguous operand size
	.if 1 # error: without .endif
	.section first, "a"
	.section first
	.section first, "aw" # error: changed section attributes
	.section first, "a", @nobits # error: changed section attributes
	.section merged, "aM", @progbits, 1
	.section merged, "aM", @progbits, 2 # error: changed section entity size
	push %rax # error: no-break space
