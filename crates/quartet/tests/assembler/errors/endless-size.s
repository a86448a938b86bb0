1:	.skip 2f - 1b + 1 # error: never settles
2:
