# At every instruction of optimized code, a variable is right or optimized out. Each variable's name says what
# it leaves when divided by 100, so one that is read from another's register or slot gives itself away.
cat >tagged.c <<'EOF'
volatile long rounds = 3, hundred = 100;
__attribute__((noinline)) long apart(long is11, long is12) { return (is11 + is12 - 23) % 1000; }
static inline long within(long is13) {
    long is14 = is13 + hundred + 1;
    return is14 > 400 ? apart(is14 - 3, is13 - 1) : is14 - 14;
}
__attribute__((noinline)) long crowded(long is1, long is2, long is3, long is4, long is5, long is6, int is7) {
    long is8 = hundred + 8, is9 = hundred + 9;
    double is10 = hundred + 10;
    for (long i = 0; i < rounds; i++) {
        is1 += within(is2 + 11);
        is2 += is3 + is4 - 7;
        if (i & 1) is5 += is6 - 6; else is6 += is7 - 7;
        is8 += apart(is9 + 2, is1 + 11);
        is10 += hundred;
        is9 = is8 + 1;
    }
    return is1 + is2 + is3 + is4 + is5 + is6 + is7 + is8 + is9 + is10;
}
int main(void) { return crowded(hundred + 1, 202, 303, hundred + 4, 505, 606, hundred + 7) == 0; }
EOF
for flags in -O1 -O2 '-O2 -gdwarf-4' '-O3 -funroll-loops' -Os; do
    # shellcheck disable=SC2086
    $CC -g $flags tagged.c
    silent bash -c 'readelf -w a.out >/dev/null'
    debug a.out 'break *crowded' run 'while !$_caller_is("main", 0)' 'backtrace full' stepi end
    grep -oE '\bis[0-9]+ ?= ?-?[0-9][0-9.e+-]*' gdb.out | tr -d 'is ' >seen
    prints '' awk -F= '$2 % 100 != $1' seen
    same "$(cut -d= -f1 seen | sort -nu)" "$(seq 14)"
done
