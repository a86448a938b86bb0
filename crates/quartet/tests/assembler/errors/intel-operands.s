	.intel_syntax noprefix
	mov rax, (rbx + 4) # error: invalid use of a register
	mov rax, [-rbx] # error: the register `rbx' cannot be part of an expression
	mov rax, [rbx - (4 + rcx)] # error: the register `rcx' cannot be part of an expression
	mov rax, [(rbx + 4] # error: expected `)'
