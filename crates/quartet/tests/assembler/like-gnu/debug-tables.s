	.file 0 "/project" "src/a.c"
	.file 1 "a.c"
	.file 2 "/usr/include/b.h"
	.cfi_sections .eh_frame, .debug_frame
f:	.loc 1 3 1 view -0
	.cfi_startproc
	.cfi_personality 0x9b, person
	.cfi_lsda 0x1b, data
	.loc 1 4 2 is_stmt 0 view .LVU1
	push %rbp
	.cfi_adjust_cfa_offset 8
	.cfi_rel_offset %rbp, 0
	.cfi_remember_state
	.loc 2 400 7 discriminator 3 view .LVU2
	.p2align 4
	.loc 1 5 1 is_stmt 1 view .LVU3
	.skip 300, 0x90
	.cfi_restore_state
	.cfi_register rip, rax
	.cfi_escape 0x2e, 0x10
	.loc 0 2 1 prologue_end
	ret
	.cfi_endproc
	.data
data:	.byte .LVU1, .LVU2, .LVU3
