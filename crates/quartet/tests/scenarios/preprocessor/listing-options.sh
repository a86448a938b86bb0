# -C keeps comments, -dD keeps definitions, -imacros drops text, and -H draws the tree of headers.
printf '#define N 1\ntext\n#include "inner.h"\n' >outer.h
: >inner.h
printf '/* two\nlines */ N\n#define M(a, b) a  b\n#undef M\n' >main.c
prints $'/* two\nlines */ 1' $CC -E -P -C -nostdinc -imacros outer.h main.c
$CC -E -dD main.c | tail -n 2 >last
prints $'#define M(a,b) a b\n#undef M' cat last
echo '#include "outer.h"' | $CC -E -H - 2>tree >/dev/null
prints $'. outer.h\n.. inner.h' cat tree
prints '"new/main.c"' $CC -E -P -fmacro-prefix-map=old=new - <<<$'#line 1 "old/main.c"\n__FILE__'
SOURCE_DATE_EPOCH=86461 prints '"Jan  2 1970" "00:01:01"' $CC -E -P - <<<'__DATE__ __TIME__'
