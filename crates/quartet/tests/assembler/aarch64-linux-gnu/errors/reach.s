	tbz	x0, 1, far		// error: out of reach
	add	x0, x0, elsewhere	// error: no relocation
	.skip	40000
far:
