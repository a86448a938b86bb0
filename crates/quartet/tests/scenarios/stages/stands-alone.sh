# A build starts no other program, reads none of gcc's headers, and signs its output.
cat >main.c <<'EOF'
#include <float.h>
#include <limits.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdio.h>
int main(void) { printf("%d %d\n", CHAR_BIT, DBL_DIG); }
EOF
strace -f -o trace -e trace=execve,execveat,open,openat $CC main.c -o main
prints '8 15' ./main
prints 1 grep -c 'execve' trace
lacks 'gcc/.*/include' trace
readelf -p .comment main | has Quartet
