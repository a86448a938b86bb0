@ The distance to a Thumb function is odd by any of its names.
	.syntax	unified
	.arch	armv7-a
	.thumb
	.type	function, %function
function:
	nop.w
	.set	alias, function
	.word	function - ., alias - .
