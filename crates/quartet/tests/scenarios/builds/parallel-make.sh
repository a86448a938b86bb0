# make -j builds sources of one name side by side, with -MMD dependencies and an archive.
echo '#define UNIT 1' >unit.h
for n in {1..12}; do
    mkdir part$n
    printf '#include "unit.h"\nint part%d(void) { return %d * UNIT; }\n' "$n" "$n" >part$n/part.c
done
{
    printf 'int part%d(void);\n' {1..12}
    printf 'int main(void) { return 0%s; }\n' "$(printf ' + part%d()' {1..12})"
} >main.c
cat >Makefile <<'EOF'
CPPFLAGS = -I. -MMD -MP
CFLAGS = -O2 -pipe
objects = $(patsubst %.c,%.o,$(wildcard part*/part.c))
main: main.o libparts.a
libparts.a: $(objects) ; rm -f $@ && $(AR) qcs $@ $^
-include $(objects:.o=.d)
EOF
make -j6
exits 78 ./main
make -q
find . -type f -exec touch -d '1 minute ago' {} +
echo '#define UNIT 2' >unit.h
make -j6
exits 156 ./main
prints '' ls -A "$TMPDIR"
