# -g adds lines and names for gdb and changes no machine code; without it there are none.
cat >count.c <<'EOF'
int counter = 4;
int main(void) {
    for (int i = 0; i < counter; i++) counter -= i;
    return counter;
}
EOF
for level in -O0 -O2; do
    $CC $level -c count.c -o plain.o
    $CC $level -g -c count.c -o debug.o
    same "$(code main plain.o | sed 's/<.*//')" "$(code main debug.o | sed 's/<.*//')"
done
$CC count.c -o plain
$CC -g count.c -o described
readelf -SW described | has '\.debug_info'
readelf -SW plain | lacks '\.debug_'
silent bash -c 'readelf -w described >/dev/null'
debug described 'info line main' 'whatis counter' 'list 3,3'
has 'Line [23] of "count\.c"' gdb.out
has '^type = int$' gdb.out
has '^3\s+for \(int i' gdb.out
debug plain 'info line main'
has 'No line number information' gdb.out
