# At -O2 inlined functions still appear in the backtrace and take breakpoints.
cat >inline.c <<'EOF'
volatile int sink;
__attribute__((noinline)) void record(int n) { sink = n; }
static inline __attribute__((always_inline)) int inner(int n) {
    record(n);
    return sink + n;
}
static inline __attribute__((always_inline)) int outer(int n) {
    return inner(n + 10) * 3;
}
int main(int argc, char **argv) {
    return outer(argc) - 66;
}
EOF
$CC -O2 -g inline.c
debug a.out 'break record' run backtrace
has '^#1 .*inner \(n=11\) at inline\.c:4$' gdb.out
has '^#2 .*outer \(n=.*\) at inline\.c:8$' gdb.out
has '^#3 .*main \(.*\) at inline\.c:11$' gdb.out
debug a.out 'break inner' run
has 'Breakpoint 1(\.[0-9]+)?, .*inner \(' gdb.out
