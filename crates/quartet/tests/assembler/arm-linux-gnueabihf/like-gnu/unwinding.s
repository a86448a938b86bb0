# options: -march=armv7-a+fp
	.syntax	unified
short:	.fnstart
	.save	{r4, r5, r6, lr}
	.pad	#8
	.pad	#16
	bx	lr
	.fnend

long:	.fnstart
	.save	{r0, r1, r4, r7, lr}
	.vsave	{d8-d9}
	.setfp	r7, sp, #8
	.pad	#2000
	bx	lr
	.fnend

	.section .text.other, "ax", %progbits
never:	.fnstart
	.cantunwind
	bx	lr
	.fnend

handled: .fnstart
	.personality __gcc_personality_v0
	.pad	#300
	.movsp	ip
	.unwind_raw 4, 0xb1, 0x01
	bx	lr
	.handlerdata
	.word	7
	.fnend

copied:	.fnstart
	.movsp	r4
	.save	{r4, fp, lr}
	.setfp	fp, r4, #-4
	bx	lr
	.fnend

padded:	.fnstart
	.save	{d8-d9}
	.save	{d1-d3}
	.setfp	fp, sp
	.save	{d8}
	bx	lr
	.fnend
