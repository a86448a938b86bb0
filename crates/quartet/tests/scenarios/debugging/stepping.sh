# next goes line by line through branches and loops, step enters a call and finish shows its value.
cat >walk.c <<'EOF'
static double half(int n) {
    double result = n / 2.0;
    return result;
}
int main(void) {
    int n = 0;
    while (n < 2)
        n++;
    if (n == 5)
        n = 99;
    else
        n = 9;
    half(1);
    n = half(n) * 2;
    return n - 9;
}
EOF
$CC -g walk.c
debug a.out 'break main' run next next next next next next next next next step next finish
prints '6 7 8 7 8 7 9 12 13 14 2 3 14' xargs < <(grep -oP '^[0-9]+(?=\t)' gdb.out)
has '^half \(n=9\) at walk\.c:2$' gdb.out
has 'Value returned is \$1 = 4\.5' gdb.out
