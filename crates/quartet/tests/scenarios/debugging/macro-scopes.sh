# With -g3 a macro is known from its definition to its #undef, wherever it was defined.
printf '#define FROM_HEADER 2\n' >own.h
cat >scoped.c <<'EOF'
#include <limits.h>
#include "own.h"
#define SIZE 3
int first(void) { return SIZE; }
#undef SIZE
#define SIZE 4
int main(void) { return first(); }
EOF
for version in 4 5; do
    $CC -gdwarf-$version -g3 -DGIVEN=1 scoped.c
    answers a.out 'break first' run <<'EOF'
print GIVEN + FROM_HEADER => 3
print CHAR_BIT + __STDC__ => 9
print SIZE => 3
EOF
    answers a.out 'break main' run <<<'print SIZE => 4'
done
