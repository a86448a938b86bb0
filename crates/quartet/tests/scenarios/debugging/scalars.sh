# gdb prints and sets locals, statics, globals and thread-locals of every scalar type.
cat >values.c <<'EOF'
#include <stdbool.h>
unsigned long long global = 18446744073709551615ULL;
_Thread_local int per_thread = 12;
static int twice(int n) { return 2 * n; }
int main(void) {
    static short kept = -3;
    char letter = 'q';
    bool flag = true;
    float small = 1.5f;
    double medium = -0.25;
    long double large = 1024.5L;
    const char *text = "words";
    int (*action)(int) = twice;
    int result = 1;
    return result;
}
EOF
$CC -g values.c
debug a.out 'break 15' run 'info locals' 'print global' 'print per_thread' 'print twice(21)' 'whatis text' \
    'set var result = 7' continue
for line in 'kept = -3' "letter = 113 'q'" 'flag = true' 'small = 1\.5' 'medium = -0\.25' 'large = 1024\.5' \
    'text = 0x[0-9a-f]+ "words"' 'action = 0x[0-9a-f]+ <twice>' '\$1 = 18446744073709551615' '\$2 = 12' \
    '\$3 = 42' 'type = const char \*'; do
    has "^$line\$" gdb.out
done
has 'exited with code 07' gdb.out
