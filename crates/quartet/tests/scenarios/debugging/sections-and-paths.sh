# Functions in sections of their own are found, with or without variables, and prefix maps are applied once.
cat >parts.c <<'EOF'
int unused(void) { return 1; }
__attribute__((section("special"))) int apart(int n) {
    return n + 1;
}
int main(void) {
    return apart(2);
}
EOF
for flags in -g -g1 -gdwarf-4 '-g -O2 -fno-inline -fno-optimize-sibling-calls'; do
    # shellcheck disable=SC2086
    $CC $flags -ffunction-sections -Wl,--gc-sections parts.c
    debug a.out 'break apart' run backtrace
    has '^#0 +apart \(.*\) at parts\.c:3$' gdb.out
    has '^#1 .*main \(\) at parts\.c:6$' gdb.out
    addr2line -e a.out "$(nm a.out | awk '$3 == "apart" { print $1 }')" | has 'parts\.c:[23]$'
done
$CC -g1 -c parts.c
readelf --debug-dump=info parts.o | lacks 'DW_TAG_(formal_parameter|base_type)'
for version in 4 5; do
    $CC -gdwarf-$version -c -fdebug-prefix-map=/new=/twice -fdebug-prefix-map="$PWD=/new" "$PWD/parts.c"
    has '/new/parts\.c' parts.o
    lacks "$PWD|/twice" parts.o
done
echo 'int only = 5;' >data.c
$CC -g data.c parts.c
answers a.out <<<'print only => 5'
