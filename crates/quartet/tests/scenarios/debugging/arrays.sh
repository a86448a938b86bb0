# gdb knows the bounds of fixed arrays in one and two dimensions.
cat >arrays.c <<'EOF'
int main(void) {
    int grid[2][3] = {{1, 2, 3}, {4, 5, 6}};
    char word[] = "oak";
    int *row = grid[1];
    return row[0] + word[0];
}
EOF
$CC -g arrays.c
debug a.out 'break 5' run 'print grid' 'print word' 'print *row@2' 'whatis grid'
for line in '\$1 = \{\{1, 2, 3\}, \{4, 5, 6\}\}' '\$2 = "oak"' '\$3 = \{4, 5\}' 'type = int \[2\]\[3\]'; do
    has "^$line\$" gdb.out
done
