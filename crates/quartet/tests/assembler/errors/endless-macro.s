	.macro again
	again
	again
	.endm
	again # error: nest more than
