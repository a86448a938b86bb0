# A symbol with two definitions: the error says where they come from, and what to change.
printf '\nint count;\nint twice(int n) { return 2 * n; }\n' >shared.h
printf '#include "shared.h"\nint main(void) { return count; }\n' >main.c
printf '#include "shared.h"\nint other;\n' >other.c
fails $CC main.c other.c 2>err
has "multiple definition of .count'" err
has 'count. is defined in a header, at shared\.h:2.*extern' err
has 'twice. is defined in a header, at shared\.h:3.*static inline' err

# Another compiler's objects have no records, but may have a line table.
gcc -g -c main.c other.c
fails $CC main.o other.o 2>err
has 'if .count. is defined in a header' err
has 'twice. is defined in a header, at .*shared\.h:3' err
fails $CC main.o main.o 2>err
has 'main\.o is in the link twice' err
