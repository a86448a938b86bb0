# Embedded bytes must fit a constexpr array exactly, as any other numbers must.
printf '\1\200\0' >bytes
printf 'constexpr TYPE a[] = {\n#embed "bytes"\n};\n' >a.c
silent $CC -std=c2x -c '-DTYPE=unsigned char' a.c
fails $CC -std=c2x -c '-DTYPE=signed char' a.c 2>err
has '^a.c:[0-9]+:[0-9]+: error: ' err
