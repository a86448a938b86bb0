	.file	1 "a.c"
	.loc	1 1
	nop
	.section .debug_line # error: its own line table
	.byte	1
