# Variables that share their stack can each be read in their own block.
cat >main.c <<'END'
__attribute__((noinline)) void look(void *object) { __asm__ volatile("" : : "r"(object) : "memory"); }
static inline void note(int n) { int noted[8] = {n}; look(noted); __asm__ volatile("nop"); }
int main(void) {
    { int first[8] = {1}; look(first); __asm__ volatile("nop"); }
    { long second[16] = {2}; look(second); __asm__ volatile("nop"); }
    note(3);
    note(4);
}
END
for level in -O0 -O2; do
    "$CC" -g $level main.c -o main
    debug main 'break look' run up 'print first[0]' continue up 'print second[0]' \
        continue up 'print noted[0]' continue up 'print noted[0]'
    same "$(sed -n 's/^\$[0-9]* = //p' gdb.out | xargs)" '1 2 3 4'
done
