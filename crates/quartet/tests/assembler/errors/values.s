	loop 1f # error: too large
	.skip 200
1:	.long a - b # error: cannot subtract
	.long a * 2 # error: invalid operands
	.org 4 # error: backwards
	.set .Lx, .Ly
	.set .Ly, .Lx
	.long .Lx # error: in terms of itself
