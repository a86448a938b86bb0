# gdb prints enumerators by name and reads and writes signed and unsigned bit-fields.
cat >flags.c <<'EOF'
enum season { WINTER = -1, SPRING, SUMMER = 100 };
struct flags { unsigned ready : 1; int delta : 5; enum season when : 8; unsigned long long wide : 40; };
int main(void) {
    enum season now = WINTER;
    struct flags f = {1, -7, SUMMER, 1099511627775};
    return f.delta + now;
}
EOF
$CC -g flags.c
debug a.out 'break 6' run 'print now' 'print f' 'print (int)SUMMER' 'set var f.delta = 6' continue
has '^\$1 = WINTER$' gdb.out
has '^\$2 = \{ready = 1, delta = -7, when = SUMMER, wide = 1099511627775\}$' gdb.out
has '^\$3 = 100$' gdb.out
has 'exited with code 05' gdb.out
