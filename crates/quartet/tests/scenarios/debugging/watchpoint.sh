# A watchpoint reports each change to a variable, and the function that made it.
cat >watch.c <<'EOF'
int balance = 10;
static void withdraw(int *account, int sum) {
    *account -= sum;
}
int main(void) { withdraw(&balance, 3); return 0; }
EOF
$CC -g watch.c
debug a.out 'break main' run 'watch balance' continue
has '^Old value = 10$' gdb.out
has '^New value = 7$' gdb.out
has 'withdraw \(account=0x[0-9a-f]+ <balance>, sum=3\) at watch\.c:[34]' gdb.out
