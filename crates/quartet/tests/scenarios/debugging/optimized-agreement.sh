# At each call of probe, a variable in any frame of optimized code is what it is at -O0, or is optimized out.
cat >probed.c <<'EOF'
volatile int seed = 3;
__attribute__((noinline)) void probe(void) { __asm__ volatile(""); }
struct point { int x; double y; };
static int unrolled(int base) {
    int sum = base;
    for (int i = 0; i < 3; i++) { sum += i * base; probe(); }
    return sum;
}
static int threaded(int n) {
    int flag = 0, dead = 1;
    if (n > 3) flag = 1, dead = 2;
    probe();
    if (flag) { probe(); n += 7; }
    return n;
}
__attribute__((noinline)) static int stale(int n) {
    int cells[3] = {1, 2, 3};
    cells[n & 1] = n;
    int kept = cells[n % 3];
    cells[2] = 40;
    probe();
    cells[2] = 50;
    return kept + cells[n % 3];
}
int main(void) {
    int a = seed, b = seed + 1, c = seed * 5, d = seed - 9, e = seed << 4, f = seed ^ 77, g = seed | 8, h = -seed;
    struct point p = {a, b / 2.0};
    for (long round = 0; round < seed; round++) {
        int swap = a;
        a = b, b = swap, p.y += c;
        probe();
        c += unrolled(d) + threaded(a) + stale(b);
        p.x++;
    }
    probe();
    return a + b + c + d + e + f + g + h + p.x + p.y;
}
EOF
trace() {
    $CC -g "$@" -fno-optimize-sibling-calls probed.c
    debug a.out 'set print frame-arguments all' 'set print entry-values no' 'set print address off' 'break probe' \
        commands silent 'backtrace full' continue end run
    grep -E '^(#| {8})' gdb.out | sed -E 's/^#[0-9]+ +//' | tr '(){},' '\n' | sed 's/^ *//'
}
# An aggregate that is lost takes one line, and is padded to the lines that it would have taken.
trace -O0 >truth
for level in -Og -O1 -O2 -O3 -Os; do
    trace $level >seen
    awk '/^cells = <opt/ { print; for (i = 0; i < 4; i++) print "<optimized out>"; next }
         /^p = <opt/ { print; for (i = 0; i < 3; i++) print "<optimized out>"; next } 1' seen >aligned
    prints '' awk 'NR == FNR { truth[FNR] = $0; next } $0 != truth[FNR] && !/optimized out/ { print FNR, $0 }' truth aligned
    same "$(wc -l <truth)" "$(wc -l <aligned)"
    for name in a b c h round sum i x y; do has "^$name = -?[0-9]" seen; done
done
