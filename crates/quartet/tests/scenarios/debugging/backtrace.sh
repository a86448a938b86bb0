# After a crash inside the C library, the backtrace has every caller with its arguments and line.
cat >crash.c <<'EOF'
#include <stdlib.h>
static int descend(int depth, const char *why) {
    if (depth == 0)
        abort();
    return descend(depth - 1, why) + 1;
}
int main(void) {
    int mark = 77;
    return descend(2, "testing") + mark;
}
EOF
$CC -g crash.c
debug a.out run backtrace 'frame function main' 'print mark'
has 'SIGABRT' gdb.out
has 'descend \(depth=0, why=0x[0-9a-f]+ "testing"\) at crash\.c:4$' gdb.out
has 'descend \(depth=1, .* at crash\.c:5$' gdb.out
has 'descend \(depth=2, .* at crash\.c:5$' gdb.out
has 'main \(\) at crash\.c:9$' gdb.out
has '^\$1 = 77$' gdb.out
