# gdb shows the innermost of several variables with one name, and none outside its block.
cat >scopes.c <<'EOF'
int name = 1;
int main(void) {
    int total = name;
    {
        int name = 2;
        {
            int name = 3;
            total += name;
        }
        total += name;
    }
    return total - 6;
}
EOF
$CC -g scopes.c
debug a.out 'break 8' 'break 10' 'break 12' run 'print name' continue 'print name' continue 'print name'
prints $'$1 = 3\n$2 = 2\n$3 = 1' grep '^\$' gdb.out
