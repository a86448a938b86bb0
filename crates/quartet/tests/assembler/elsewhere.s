# The symbols that the cross targets' cases use but do not define.
	.irp	name, elsewhere, x0, lsl, d1, f1, a0, fp, __tls_get_addr, __gcc_personality_v0, __aeabi_unwind_cpp_pr0, __aeabi_unwind_cpp_pr1
	.globl	\name
	.type	\name, %function
\name:	.long	0
	.endr

	.section .tbss, "awT", %nobits
	.globl	own
own:	.skip	8
