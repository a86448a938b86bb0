# options: --32
f:	.cfi_startproc
	call 1f
1:	popl %ebx
	addl $_GLOBAL_OFFSET_TABLE_+(.-1b), %ebx
	addl $_GLOBAL_OFFSET_TABLE_, %ebx
	movl x@GOT(%ebx), %eax; leal d@GOTOFF+4(%ebx), %eax; movl d+8, %eax
	call g@PLT; call g; jne g; incl %eax
	movl %gs:t@ntpoff, %eax; leal t@tlsgd(,%ebx,1), %eax
	addl $_GLOBAL_OFFSET_TABLE_+(.-1b), %ebx
	ret
	.cfi_endproc
	.code16
	movw 2(%bx,%si), %ax; movl (%bp), %eax; pushw $1; ljmp $8, $0x100; jmp f
	.data
	.globl d
d:	.long f + 1, g - .
