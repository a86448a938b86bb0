	andb $0xfffffff0, %al; andl $~0x80000000, %eax; addl $0xffffff80, %ecx; addw $0xffff, %cx
	movq $0xffffffff, %rax; movq $-1, %rax; mov 0x123456789a, %al; addr32 mov %al, 0x1000
	movl %ds:(%rax), %eax; movl %ds:(%rbp), %eax; cs nopw 0(%rax,%rax)
	rep; movsb; rep stos %eax, %es:(%rdi); lods %fs:(%rsi), %al; movsb (%rsi), %ax; in (%dx), %al
	fsub %st, %st(1); fsubr %st(1), %st; fdivp; fildll (%rax); flds (%rax)
	cmpltps %xmm1, %xmm0; vpclmulhqlqdq %xmm2, %xmm1, %xmm0; vmovq 8(%rax), %xmm16
	vgatherqps %xmm3, (%rax,%ymm5), %xmm1; enter $16, $1; sysretl
count = %rcx
	mov (count,count,2), count
	.intel_syntax noprefix
	mov eax, DWORD PTR x[rip+4]; mov eax, OFFSET FLAT:x; mov eax, x; mov rax, QWORD PTR fs:40
	lea rax, [4*rbx + rcx - (1 shl 3)]; mov eax, -4[rbp]; mov eax, [rax+rsp]; add eax, 0xff
	call [QWORD PTR [rax+8]]; jmp short $; fsub st(1), st; movs BYTE PTR [rdi], [rsi]
	vaddps zmm0{k1}{z}, zmm1, DWORD BCST [rax+64]; vaddps zmm0, zmm1, zmm2, {rz-sae}
