# options: -W
# Flags that disagree with a section's name stand alone, and the others are completed from it.
	.section .data.fast, "ax"
	ret
	.section .text.variable, "aw"
	.byte 1
	.section .text.short, "a"
	ret
	.section .data.shared, "aG", @progbits, signature
	.byte 2
	.section .gnu.linkonce.b.zeros
	.zero 4
# What gcc writes under -mcmodel=medium.
	.local own
	.largecomm own, 100000, 32
	.largecomm shared, 100000, 32
	.data
	.quad own, shared
	.weak stays_weak
	.local stays_weak
stays_weak:
