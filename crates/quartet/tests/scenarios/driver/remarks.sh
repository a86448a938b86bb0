# -fopt-info says what became of each loop and call, and changes nothing in the object.
cat >f.c <<'END'
int elsewhere(int);
static int twice(int x) { return 2 * x; }
void add(int *to, const int *from, int n) { for (int i = 0; i < n; i++) to[i] += twice(from[i]); }
void call(int *to, int n) { for (int i = 0; i < n; i++) to[i] = elsewhere(i); }
float sum(const float *from, int n) { float s = 0; for (int i = 0; i < n; i++) s += from[i]; return s; }
END
$CC -O2 -c f.c -o plain.o
$CC -O2 -fopt-info -c f.c 2>remarks
cmp plain.o f.o
has '^f.c:3:[0-9]+: optimized: loop vectorized: .* do not overlap$' remarks
has "^f.c:3:[0-9]+: optimized: 'twice' inlined into 'add'$" remarks
has '^f.c:4:[0-9]+: missed: loop not vectorized: it calls a function$' remarks
has "^f.c:4:[0-9]+: missed: 'elsewhere' not inlined into 'call': its body is not in this file$" remarks
has '^f.c:5:[0-9]+: missed: .*-ffast-math$' remarks

$CC -O2 -ffast-math -fopt-info-vec-optimized=kept -c f.c
has '^f.c:5:[0-9]+: optimized: loop vectorized' kept
lacks 'missed|inlined' kept
echo 'float most(const float *x, int n) { float m = 0; for (int i = 0; i < n; i++) m = m >= x[i] ? m : x[i]; return m; }' >nan.c
$CC -Ofast -fno-finite-math-only -fopt-info-vec -c nan.c 2>remarks
lacks 'optimized' remarks
$CC -O3 -fno-tree-vectorize -S f.c
lacks 'paddd' f.s
