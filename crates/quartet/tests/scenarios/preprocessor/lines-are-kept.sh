# Each token of -E's output is on the line that it came from, but a macro's expansion is on one line.
printf '#define F(a, b) a b\none /* 2\n3 */ three F(x,\ny) four \\\n five _Pragma("p") again\n' >main.c
$CC -E -nostdinc main.c | tail -n +5 | squeeze >out
prints $'one\nthree x y\nfour\nfive\n# 5 "main.c"\n#pragma p\n# 5 "main.c"\nagain' cat out
