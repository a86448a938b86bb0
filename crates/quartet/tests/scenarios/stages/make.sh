# make with a pattern rule builds from a header and two sources, then rebuilds only what changed.
printf '#ifndef SHAPE_H\n#define SHAPE_H\nint area(int, int);\nint edge(int, int);\n#endif\n' >shape.h
cat >shape.c <<'EOF'
#include "shape.h"
int area(int w, int h) { return w * h; }
int edge(int w, int h) { return w + h; }
EOF
cat >room.c <<'EOF'
#include <stdio.h>
#include "shape.h"
int main(void) { printf("%d %d\n", area(5, 6), edge(5, 6)); }
EOF
printf 'room: room.o shape.o\n\t$(CC) -o $@ $^\n%%.o: %%.c\n\t$(CC) -Wall -o $@ -c $<\n' >Makefile
make
prints '30 11' ./room
make -q
touch -d '1 minute ago' ./*
sed -i 's/w + h/2 * (w + h)/' shape.c
make >log
has '-c shape\.c' log
lacks '-c room\.c' log
prints '30 22' ./room
