	movq x@GOTPCREL(%rip), %rax; movl x@GOTPCREL(%rip), %eax; call *x@GOTPCREL(%rip)
	pushq x@GOTPCREL(%rip); cmpb $1, x+4(%rip)
	movl $x, %eax; movq $x, %rax; movabsq $x, %rax; movl x(,%rax,4), %eax; leal x(%rax), %eax
	leaq .LC0(%rip), %rdi; movl $.LC0, %edi; movl $.LC0+1, %edi
	.byte 0x66
	leaq t@tlsgd(%rip), %rdi
	.value 0x6666
	rex64
	call __tls_get_addr@PLT
	movl %fs:4+t@tpoff, %eax; movq u@gottpoff(%rip), %rax
	leaq u@TLSDESC(%rip), %rax; call *u@TLSCALL(%rax)
1:	movabsq $_GLOBAL_OFFSET_TABLE_-1b, %r11; movabsq $x@GOTOFF, %rax
	.reloc ., R_X86_64_NONE, kept
	.section .rodata.str1.1,"aMS",@progbits,1
.LC0:	.string "text"
	.section .tbss,"awT",@nobits
t:	.zero 8
	.data
	.quad .text + 2, x - .
