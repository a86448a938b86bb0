before:	call	elsewhere
after:	.data
	.uleb128 after - before		# error: the linker may change this distance
