	.globl open, shut
	.hidden shut
	.weak frail
open:	jmp 1f
	.skip 127
1:	jne 2f
	.skip 125
	jmp 1b
	.p2align 4,,10
2:	jmp open; jmp open@PLT; jmp shut@PLT; jmp frail; jz elsewhere; jmp cold
shut:	call open; call 2b; call cold; call elsewhere@PLT
frail:	{disp32} jmp 3f
3:	loop 3b; jrcxz 3b; xbegin 3b
	call *%rax; notrack jmp *8(%rax,%rbx,8); jmp *table(,%rax,8)
	.p2align 7
	.nops 20, 4
	.nop 30
	.section .text.cold
cold:	ret
	.section .rodata
table:	.long 1b - table, cold - table, elsewhere - .
	.uleb128 2b - open, 3b - open
	.fill (2b - 1b) / 32, 2, 0x1234
	.org 64, 7
