# options: -march=rv64gc -fpic -misa-spec=20191213
	.globl	start
start:
	.cfi_startproc
	# These are symbols, though they look like registers.
	call	f1; tail a0; lla a0, s1; ld a1, s1 + 8; sw a1, s1, t0; fld fa0, s1, t1
	.cfi_def_cfa_offset 16
	la	a0, elsewhere; la.tls.ie a0, own; la.tls.gd a0, own
high:	auipc	a0, %pcrel_hi(s1); sd a1, %pcrel_lo(high)(a0); lui a0, %hi(s1); lw a0, %lo(s1)(a0)
	lui	a0, %tprel_hi(own); add a0, a0, tp, %tprel_add(own); sw a1, %tprel_lo(own)(a0)
	.cfi_offset ra, -8
	.balign	16
near:	beqz	a0, near; bnez t0, near; j near; bgt a0, a1, middle; beqz a0, middle; j middle
	beqz	a0, far; blt a0, a1, far; j far; jal far
	.skip	300
middle:	.skip	5000
far:	ret
	.cfi_endproc

	.data
	.word	0
s1:	.word	near - s1, near - start, far - s1
	.half	near - high
	.dword	far
