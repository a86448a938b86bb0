# gdb finds a variable-length array's bounds anew in each call.
cat >vla.c <<'EOF'
static int fill(int n) {
    int squares[n], table[2][n];
    for (int i = 0; i < n; i++) table[0][i] = i, table[1][i] = squares[i] = i * i;
    return squares[n - 1] + table[0][0];
}
int main(void) { return fill(2) + fill(4); }
EOF
$CC -g vla.c
debug a.out 'break 4 if n == 2' 'break 4 if n == 4' run 'print squares' 'print table' 'print sizeof squares' \
    continue 'print squares' 'print table' 'print sizeof squares'
for value in '\{0, 1\}' '\{\{0, 1\}, \{0, 1\}\}' 8 '\{0, 1, 4, 9\}' '\{\{0, 1, 2, 3\}, \{0, 1, 4, 9\}\}' 16; do
    has "^\\\$[0-9] = $value\$" gdb.out
done
