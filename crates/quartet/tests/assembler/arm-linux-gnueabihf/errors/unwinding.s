	.fnstart
	.setfp	r7, r6			@ error: the base must be sp
	.save	{d16-d17}		@ error: only .vsave
	.personality routine
	.cantunwind			@ error: a different .personality
	.fnend
