# options: -march=armv7-a+fp
	.arch_extension idiv
	.eabi_attribute Tag_ABI_align_preserved, 1
	.globl	in_arm
	.type	in_arm, %function
in_arm:	ldmneia	sp!, {r4, pc}; addeqs r0, r1, r2, asl #2; ldrneb r0, [r1, -r2]!; stmfd sp!, {lr}; push {lr}; swi 0
	mov	r0, #0xff000000; mov r0, #-1; ldr r0, [r1, #-0]; ldrd r0, r1, [r2], r3; adr r0, in_arm; sdiv r0, r1
	bl	elsewhere(PLT); bleq elsewhere; b elsewhere; blx local; bl in_arm; bl fp
	movw	r0, #:lower16:elsewhere + 4; movt r0, #:upper16:elsewhere + 4; movw r0, #:lower16:(elsewhere - (1f + 8))
1:	add	r0, pc, r0

	.syntax	unified
	.thumb
	.type	local, %function
local:	bl	local; b elsewhere; beq elsewhere; bl elsewhere; b in_arm; adr r0, local
	movw	r0, #:lower16:local; movt r0, #:upper16:(elsewhere - (2f + 4))
2:	add	r0, pc
	.align	2
	.word	local, elsewhere(GOT), _GLOBAL_OFFSET_TABLE_ - (2b + 4), own(tlsgd) + (. - 2b - 4), own(tpoff)
	.word	elsewhere(GOT_PREL) + (. - 2b), elsewhere(target1)
	.thumb_set other_name, local
