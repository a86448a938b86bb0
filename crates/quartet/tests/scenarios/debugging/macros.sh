# With -g3 gdb expands the program's macros.
printf '#define LIMIT 12\n#define DOUBLE(n) ((n) * 2)\nint main(void) {\n    return DOUBLE(LIMIT);\n}\n' >macro.c
$CC -g3 macro.c
debug a.out 'break main' run 'print DOUBLE(LIMIT)'
has '^\$1 = 24$' gdb.out
