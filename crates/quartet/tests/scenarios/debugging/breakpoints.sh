# gdb stops by function, by line and on a condition, across files and inside a header's function.
mkdir lib
printf 'static inline int bump(int n) {\n    return n + 1;\n}\n' >lib/bump.h
cat >lib/cube.c <<'EOF'
#include "bump.h"
int cube(int side) {
    int face = side * side;
    return bump(face * side);
}
EOF
cat >main.c <<'EOF'
int cube(int);
int main(void) {
    int sum = 0;
    for (int i = 2; i < 9; i++)
        sum += cube(i);
    return 0;
}
EOF
$CC -g main.c lib/cube.c
debug a.out 'tbreak cube' 'tbreak bump.h:2' 'break main.c:5 if i == 4' run continue continue 'print sum' continue
has 'cube \(side=2\) at lib/cube\.c:3$' gdb.out
has 'bump \(n=8\) at lib/bump\.h:2$' gdb.out
has 'main \(\) at main\.c:5$' gdb.out
has '^\$1 = 37$' gdb.out
has 'exited normally' gdb.out
