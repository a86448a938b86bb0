	.globl	exported
exported:
	.cfi_startproc
	stp	x29, x30, [sp, -16]!
	.cfi_def_cfa_offset 16
	.cfi_offset x29, -16
	.cfi_offset d8, -8
1:	b	1b; bl exported; b.ne 2f; bhi elsewhere; tbz x0, 40, 1b; cbnz w0, 2f; adr x0, 1b
	// These are symbols, though they look like registers and keywords.
	bl	x0; b lsl; adrp x0, d1
2:	adrp	x0, variable + 8; add x0, x0, :lo12:variable + 8; ldrh w1, [x0, #:lo12:variable]; ldr q1, [x0, :lo12:variable]
	adrp	x0, :got:elsewhere; ldr x0, [x0, :got_lo12:elsewhere]; ldr x0, [x0, :gotpage_lo15:elsewhere]
	movz	x0, :abs_g3:elsewhere; movk x0, :abs_g1_nc:elsewhere; movk x0, :abs_g1_nc:0x12345678
	add	x0, x0, :tprel_hi12:own, lsl 12; add x0, x0, :tprel_lo12_nc:own; adrp x0, :gottprel:own
	adrp	x0, :tlsdesc:own; ldr x1, [x0, :tlsdesc_lo12:own]
	.tlsdesccall own
	blr	x1
	ldr	x0, =elsewhere; ldr w1, =0x12345678; ldr x2, =elsewhere
	.ltorg
	.byte	(2b - 1b) / 4
	ret
	.cfi_endproc

	.data
variable:
	.xword	exported, elsewhere - .
	.word	2b - .
