# options: -march=rv64gc -mno-relax -misa-spec=20191213
	li	a0, 0; li a0, -32; li a0, 2047; li a0, 4096; li a0, 0x7ffff800; li a0, -0x80000000; li a0, 0x80000000
	li	a0, 0x123456789abcdef0; li sp, 0x1000; li a0, -1 << 40; li a0, 0x7fffffffffffffff
	addi	a0, a1, 0; add a0, a1, a0; and s0, a5, s0; addi sp, sp, -64; addi a0, sp, 16; addi t0, zero, 5
	sext.b	a0, a1; zext.h a0, a0; zext.w a0, a1; sext.w a0, a0; not a0, a1; seqz a0, a1; sgt a0, a1, a2
	ld	a0, (sp); sw a0, 4(a1); fld fa0, 8 * 3(sp); jr t1; jalr a0; jalr t0, 8(a0); ret
	fadd.d	fa0, fa1, fa2; fcvt.w.d a0, fa0, rtz; fcvt.d.w fa0, a0; fmv.d fa0, fa1; fgt.s a0, fa0, fa1
	lr.w.aq	a0, (a1); amoadd.d.aqrl a0, a1, 0(a2); fence rw, w; csrr a0, fcsr; csrwi frm, 1; rdtime a0
	.set	i, 3
	li	a0, i; ld a0, i * 8(sp); lui a0, %hi(0x12345800); addi a0, a0, %lo(0x12345800)
	.option	push
	.option	norvc
	addi	a0, a0, 1
	.option	pop
	.option	arch, +zba
	zext.w	a0, a1
	.insn	r CUSTOM_0, 1, 2, a0, a1, a2
	.insn	i 0x03, 3, a0, 8(a1)
	.insn	0x0001
