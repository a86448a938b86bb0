hot:	.cfi_startproc
	ret
	.cfi_endproc
cold:	.cfi_startproc
	.cfi_def_cfa_offset 32
	ret
	.cfi_endproc
signal:	.cfi_startproc simple
	.cfi_signal_frame
	.cfi_def_cfa %rsp, 16
	ret
	.cfi_endproc
