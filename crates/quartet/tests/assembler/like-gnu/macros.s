	.macro show a, b=5, rest:vararg
	.ascii "[\a][\b][\rest]\@"
	.endm
	show 1 + 2
	show x -1, y, z
	SHOW b=7 a="q r"
	.macro down n:req
	.if \n == 0
	.exitm
	.elseif \n >> 1 << 1 != \n
label\n\()_odd: .byte \n
	.endif
	.altmacro
	down %(\n - 1)
	.noaltmacro
	.endm
	down 5
	.irp register, ax, bx
	.ifnc \register, ax
	push %r\register
	.endif
	.endr
	.irpc digit, 123; .byte \digit; .endr
	.set total, later * 2
	later = 2
	.rept total /* known
	only now */
	.set later, later + 1
	.byte later, 'a, ';', 1 + 6 & 3, 2 < 3, !0, -8 >> 60
	.endr
	.eqv twice, later * 2
	.byte twice
