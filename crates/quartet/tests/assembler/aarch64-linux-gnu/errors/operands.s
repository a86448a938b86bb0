	add	x0, x1, w2, lsl 3	// error: not allowed here
	add	x0, x1, 4097		// error: out of range
	and	x0, x1, 5		// error: out of range
	mov	x0, 0x12345		// error: out of range
	ldr	x0, [xzr]		// error: out of range
	ubfx	w0, w1, 30, 8		// error: out of range
	ubfx	w0, w1, later, 8	// error: not allowed here
	add	[[[[[[[ :tprel_hi12:x	// error: do not suit
	ld1	{v0.4s, v3.4s}, [x0]	// error: evenly spaced
	add	x0, x1, :lo13:x		// error: unknown relocation
	add	x0 x1			// error: junk
	frob	x0			// error: no such instruction
