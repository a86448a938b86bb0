# At -O2 with no -g and no frame pointer, gdb still walks the whole stack.
cat >deep.c <<'EOF'
#define APART __attribute__((noinline))
int *volatile nowhere;
APART int third(int n) { return *nowhere + n; }
APART int second(int n) { volatile char pad[n + 300]; pad[n] = 1; return third(n) + pad[n]; }
APART int first(int n) { return second(n) * second(n + 1) + n; }
int main(int argc, char **argv) { return first(argc) + 1; }
EOF
$CC -O2 -fomit-frame-pointer deep.c
debug a.out run backtrace
prints 'third second first main' xargs < <(grep '^#' gdb.out | grep -oE 'first|second|third|main')
