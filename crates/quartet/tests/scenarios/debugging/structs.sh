# gdb prints structs, unions, anonymous members and typedefs, and follows pointers.
cat >list.c <<'EOF'
typedef struct { int x, y; } point;
struct node { point at; union { int whole; unsigned char bytes[4]; }; struct node *next; };
static int norm(point p) { return p.x + p.y; }
int main(void) {
    struct node tail = {{3, 4}, {258}, 0}, head = {{1, 2}, {0}, &tail};
    return norm(head.next->at);
}
EOF
$CC -g list.c
debug a.out 'break norm' run 'print p' up 'print head.next->whole' 'print/d tail.bytes' 'print sizeof head' \
    'whatis head.at' 'ptype struct node'
for line in '\$1 = \{x = 3, y = 4\}' '\$2 = 258' '\$3 = \{2, 1, 0, 0\}' '\$4 = 24' 'type = point' ' +struct node \*next;'; do
    has "^$line\$" gdb.out
done
