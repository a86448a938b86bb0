	.intel_syntax noprefix
	.data
first:	.long 0
	.set length, end - start
	.set twice, later * 2
	.set next, later + 1
	.text
# Immediates.
	mov rax, length; mov rax, length + 1; mov rax, twice; mov rax, end - start + 1; mov rax, later * 2
	mov rax, first + later; mov rax, QWORD PTR (end - start); mov rax, QWORD PTR 4 + later; mov rax, 8 * qword
	mov DWORD PTR [rax], length; push length; mov rax, OFFSET fs:first; mov rax, (OFFSET first) + 4
# Memory.
	mov rax, later; mov rax, next; mov rax, next * 2; mov rax, (later + 1) * 2; mov rax, QWORD PTR end - start
	mov rax, QWORD PTR later * 2; mov rax, FLAT:4; mov rax, fs:OFFSET first; mov rax, [rbx + OFFSET first]
	jmp QWORD PTR 4; jmp FLAT:first
# Parentheses.
	mov rax, (rbx); mov ((rax)), rbx; call (rax); mov rax, [(rbx) + 4 * (rcx)]; mov rax, [(4 + rbx + rcx * 2) + 4]
	mov rax, (QWORD PTR [rbx]); mov rax, (fs):[rbx]; fld (st(1))
	.data
start:	.long 0
end:
	.set later, 8
