early:	.cfi_startproc
	nop
	.cfi_endproc
	.cfi_sections .debug_frame
late:	.cfi_startproc
	nop
	.cfi_endproc
