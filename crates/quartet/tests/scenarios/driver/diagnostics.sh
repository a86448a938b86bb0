# The way to a fault is shown: includes outward, then macros, with the caret under tabs and accents.
printf '#define BAD (1 / 0)\n#define WORSE BAD\n#if WORSE\n#endif\n' >inner.h
echo '#include "inner.h"' >outer.h
printf '\n#include "outer.h"\n\t/* \xc3\xa9 */ #frob\n' >main.c
fails $CC -E main.c 2>err >/dev/null
diff - err <<'END'
In file included from outer.h:1,
                 from main.c:2:
inner.h:1:16: error: division by zero in #if
    1 | #define BAD (1 / 0)
      |                ^
inner.h:2:15: note: in expansion of macro 'BAD'
    2 | #define WORSE BAD
      |               ^~~
inner.h:3:5: note: in expansion of macro 'WORSE'
    3 | #if WORSE
      |     ^~~~~
main.c:3:18: error: invalid preprocessing directive #frob
    3 |         /* é */ #frob
      |                  ^~~~
END
fails $CC -E -fmax-errors=1 main.c 2>err >/dev/null
lacks frob err
echo '#warning heed' >warn.c
fails $CC -E -Werror warn.c 2>&1 | has 'error: #warning heed \[-Werror=cpp\]'
$CC -E -Werror -Wno-error=cpp warn.c 2>&1 | has 'warning: #warning heed \[-Wcpp\]'
silent $CC -E -P -Wno-cpp warn.c
