# A precompiled header does all that its header does, and is never used when that might be different.
mkdir near far
echo '#define CODE 1' >far/code.h
cat >all.h <<'END'
#pragma once
#pragma GCC diagnostic ignored "-Wundef"
#include <code.h>
#include <stdio.h>
#undef linux
#define BROKEN(x) (x)->absent
static const char word[] = "ready";
END
printf '#include "all.h"\n#include "all.h"\n#if UNSET\n#endif\nint linux;\nint main(void) { return CODE + sizeof word; }\n' >main.c
options=(-Inear -Ifar -Wundef -Werror)
precompile() { silent $CC "${options[@]}" all.h; }
# builds SIGN STATUS [OPTION]: -H says whether the header was used (!) or not (x).
builds() {
    $CC "${options[@]}" -H -MMD main.c -o main "${@:3}" 2>&1 | has "^$1 all\\.h\\.gch"
    has 'code\.h' main.d
    exits "$2" ./main
}
precompile
builds '!' 7
touch all.h far/code.h
builds '!' 7
builds x 7 -DOTHER
builds x 7 -std=gnu11
echo '#define CODE 2' >far/code.h
builds x 8
precompile
echo '#define CODE 3' >near/code.h
builds x 9
precompile
builds '!' 9
printf '#include "all.h"\nint f(FILE *file) { return BROKEN(file); }\n' >wrong.c
fails $CC "${options[@]}" -c wrong.c 2>err
has '^all\.h:6:[0-9]+: error: ' err
has "^wrong\\.c:2:[0-9]+: note: in expansion of macro 'BROKEN'" err
printf x | dd of=all.h.gch bs=1 seek=5000 conv=notrunc status=none
builds x 9
fails $CC "${options[@]}" -Winvalid-pch -c main.c
echo 'static const char *when = __TIME__;' >>all.h
precompile
builds x 9
echo 'int broken = ;' >broken.h
fails $CC broken.h
absent broken.h.gch
printf '#pragma GCC push_options\n#pragma GCC target("avx2")\n' >wide.h
printf '#include "wide.h"\n#pragma GCC pop_options\n#ifdef __AVX2__\n#error still wide\n#endif\n' >narrow.c
silent $CC wide.h
silent $CC -c narrow.c
