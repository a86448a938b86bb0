	.fnstart
	.movsp	sp	@ error: cannot name sp or pc
	.movsp	r4
	.movsp	r5	@ error: already
	.fnend
