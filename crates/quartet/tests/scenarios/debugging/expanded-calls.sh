# An always_inline function has a frame at -O0 too, and a statement expression has a scope.
cat >expanded.c <<'EOF'
static inline __attribute__((always_inline)) int twice(int n) {
    int doubled = 2 * n;
    return doubled;
}
int main(void) {
    int n = ({ int inner = 4;
               twice(inner); });
    return twice(n);
}
EOF
$CC -g expanded.c
debug a.out 'break 3' run backtrace 'print doubled' up 'print inner' continue backtrace
for line in '#0 +twice \(n=4\) at expanded\.c:3' '#1 +main \(\) at expanded\.c:7' '\$1 = 8' '\$2 = 4' \
    '#0 +twice \(n=8\) at expanded\.c:3' '#1 +main \(\) at expanded\.c:8'; do
    has "^$line\$" gdb.out
done
