	ldr	d0, =1.5		// error: must be an integer or an address
	cbz	x0, =1			// error: only a load
