# GNU ar can put an ordinary archive in a thin one. That is unsupported, not malformed.
hello
$CC -c hello.c
ar rc inner.a hello.o
ar rcT outer.a inner.a
for command in "$AR t" "$NM" "$CC"; do
    fails $command outer.a 2>&1 | has 'outer\.a: a thin archive .* is not supported'
done
