# options: -march=armv7-a+simd
@ Which encoding each instruction gets, inside an IT block and outside.
	.syntax	unified
	.thumb
	.thumb_func
start:	adds	r0, r1, #7; adds r0, #200; add r0, r1, #7; adds r0, r0, #-1; add r0, r1, #4095; add r0, #-300
	add	r0, r8; add r0, r1, r0; ands r0, r1, r0; and r0, r1, #0xffffff00; orr r0, #0x00ff00ff; cmp r0, #-2
	movs	r0, #1; mov r0, #1; mov r0, #0x1234; mov r0, #-5; movs r0, r1; lsls r0, r1, #2; lsl r0, r1, #2; negs r0, r1
	itete	gt
	addgt	r0, r1, r2; addsle r0, r1, r2; movgt r0, #3; lslle r0, r0, r1
	it	ne
	bne	start
	ldr	r0, [sp, #1020]; ldr r0, [r1, #128]; ldrb r0, [r1, #-1]; ldr.w r0, [r1]; ldrd r2, [r0, #8]; str r0, [r1], #4
	push	{r4-r7, lr}; push {r8}; pop {r4, lr}; ldm r0!, {r1, r2}; ldm r0, {r0, r1}; stm r0, {r1, r2}; ldm r0!, {r8}
	sub	sp, #16; add r0, sp, #8; sub sp, sp, #4096; muls r0, r1, r0; tbh [pc, r0, lsl #1]
	vldr.64	d0, number; vmov.f64 d1, #1.5; vmov.i32 q0, #0xffffffff; vadd.s16 q0, q1; vpush {d8-d15}
	vld1.32	{q0}, [r0:128]!; vld1.8 d0[3], [r0]; vmov.32 r0, d0[1]; vand.u8 d0, d1, d2; mrc p15, 0, r0, c13, c0, 3
	ldr	r0, number; ldr r8, number; adr r0, number; ldr r0, =0x12345678; ldr r1, =255; ldr r2, =start
	beq	near; bne middle; b middle; b far; cbz r0, near; cbz r0, 1f
1:	nop
near:	.align	3
number:	.word	1, 2
	.ltorg
	.byte	1
	.align	2
	.skip	300
middle:	.skip	3000
far:	adr	r0, number
	bx	lr
