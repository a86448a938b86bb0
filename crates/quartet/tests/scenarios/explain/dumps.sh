# -fdump-tree-original and -fdump-tree-optimized, under gcc's file names.
cat >all.c <<'EOF2'
#define TAX 19
struct point { short x, y; };
double gross(int net, double rate) { return net * rate + TAX; }
int walk(struct point *p, char c) {
    struct point origin = { .y = 2 };
    do p->x++; while (p[1].y - (c - origin.x) < 0 && !c);
    switch (c) { case 1 ... 3: c <<= 1; break; default: goto out; }
out:
    return c ? (int)gross(c, 1) : -(-c);
}
int main(void) { int a = 1200, b = 3121; return sizeof "&lt;" + gross(a + b, 1) + *"\"\\N&lt;|{"; }
EOF2
$CC -O2 -fdump-tree-original-graph -fdump-tree-optimized-graph all.c
same "$(sed -n '/Function gross/,/Function main/p' a-all.c.005t.original)" "$(cat <<'EOF2'
;; Function gross
;; double (int, double)

gross (int net, double rate)
{
  return ((double) net * rate) + 19.0;
}

;; Function walk
;; int (struct point *, char)

walk (struct point *p, char c)
{
  struct point origin = {[byte 2] = 2};
  do
    p->x++;
  while ((((int) p[1].y - ((int) c - (int) origin.x)) < 0) && !c);
  switch ((int) c) {
    case 1 ... 3:
    c <<= 1;
    break;
    default:
    goto out;
  }
  out:
  return c ? (int) gross ((int) c, 1.0) : -(-(int) c);
}

;; Function main
EOF2
)"
sed -n '/Function main/,/^}/p' a-all.c.252t.optimized | lacks 'gross'

# The user's text is drawn as it was written.
dot -Tsvg a-all.c.005t.original.dot | grep -F '\&quot;\\N&amp;lt;|{' >/dev/null
dot -Tplain a-all.c.252t.optimized.dot | has '^edge .* true '

mkdir out
$CC -fdump-tree-all -c all.c -o out/other.o
exists out/other.c.005t.original out/other.c.252t.optimized
$CC -fdump-tree-optimized=stdout -c all.c | has 'call @gross'
$CC -fdump-tree-original-raw=named -fsyntax-only all.c
has 'Function walk' named
fails "$CC" -fdump-tree-original=all.c -c all.c
has TAX all.c
fails "$CC" -fdump-tree-gimple -c all.c 2>err
has 'not supported' err
