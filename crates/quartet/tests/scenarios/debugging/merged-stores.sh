# A variable whose stores have been put off until the last of them does not show its old contents meanwhile.
cat >fields.c <<'END'
__attribute__((noinline)) void use(void *p) { __asm__ volatile("" ::"r"(p) : "memory"); }
int main(void) {
    struct { short a, b, c, d; } s = {9, 9, 9, 9};
    use(&s);
    s.a = 1;
    s.b = 2;
    s.c = 3;
    s.d = 4;
    use(&s);
    return 0;
}
END
$CC -O2 -g fields.c
debug a.out 'break 8' run 'print s' 'advance 10' 'print s'
lacks 'a = 9' gdb.out
has '^\$2 = \{a = 1, b = 2, c = 3, d = 4\}' gdb.out
