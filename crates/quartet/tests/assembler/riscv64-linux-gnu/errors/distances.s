before:	call	elsewhere
after:	li	a0, after - before	# error: cannot change the operand
	.data
	.uleb128 after - before		# error: the linker may change this distance
