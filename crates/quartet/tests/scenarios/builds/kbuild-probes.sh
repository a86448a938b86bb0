# Kbuild's probes find a compiler, an assembler and a linker that it knows, each with a version.
echo 'GCC __GNUC__ __GNUC_MINOR__ __GNUC_PATCHLEVEL__' | $CC -E -P -x c - | has '^GCC 12 2 0$'
$CC -Wa,--version -c -x assembler-with-cpp /dev/null -o probe.o | sed -n 1p | has '^GNU assembler .*Quartet.* 2\.40$'
absent probe.o
$LD --version | sed -n 1p | has '^GNU ld .*Quartet.* 2\.40$'
$CC -Wa,-v -c -x assembler /dev/null -o probe.o 2>&1 | has 'GNU assembler version 2\.40'
exists probe.o
