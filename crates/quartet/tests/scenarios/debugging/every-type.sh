# gdb knows every kind of type, in both versions of DWARF, whichever assembler makes the object.
cat >types.c <<'EOF'
struct later *early;
struct opaque *hidden;
struct later { char tag; int tail[]; } one = {'x'};
struct __attribute__((packed)) tight { char first; unsigned long long wide : 50; int : 3; int small : 3; } tight = {1, 1ULL << 49, -2};
typedef const int fixed;
typedef int pair[2];
typedef float four __attribute__((vector_size(16)));
enum { UNUSED = 7 };
enum large { TOP = 0xffffffffffffffff } large = TOP;
volatile fixed both = 3;
const pair constants = {4, 5};
char *const *restrict qualified;
_Atomic long counter = 6;
four lanes = {1, 2, 3, 4};
double _Complex wave = 1 + 2i;
unsigned __int128 huge = (unsigned __int128)1 << 100;
_BitInt(20) odd = -9;
int (*print)(const char *, ...), (*plain)(void);
extern int completed[];
int completed[3] = {7, 8, 9};
struct big { long a, b, c; };
static long stop(struct big big, int rows, int (*grid)[rows]) {
    _Alignas(256) int aligned = 11;
    static _Thread_local int own = 12;
    return big.c + aligned + own + grid[0][0];
}
int main(void) { return stop((struct big){1, 2, 3}, 2, (int[][2]){{5, 6}}); }
EOF
check() {
    silent bash -c 'readelf -w a.out >/dev/null'
    answers a.out 'break 25' run <<'EOF'
print sizeof *early => 4
print one.tag => 120 'x'
whatis one.tail => int []
whatis hidden => struct opaque *
print tight => {first = 1 '\001', wide = 562949953421312, small = -2}
print (int)UNUSED => 7
print large => TOP
whatis both => volatile fixed
print constants => {4, 5}
whatis qualified => char * const * restrict
print counter => 6
print lanes => {1, 2, 3, 4}
print wave => 1 + 2i
print huge => 1267650600228229401496703205376
print odd => -9
whatis print => int (*)(const char *, ...)
whatis plain => int (*)(void)
print completed => {7, 8, 9}
print big => {a = 1, b = 2, c = 3}
print *grid => {5, 6}
print aligned => 11
print own => 12
EOF
    ((version < 5)) || answers a.out <<<'whatis counter => _Atomic long'
}
for version in 4 5; do
    $CC -gdwarf-$version types.c
    readelf --debug-dump=info a.out | has "Version: +$version"
    check
    $CC -gdwarf-$version -S types.c
    gcc types.s
    check
done
