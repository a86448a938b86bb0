# Variables of blocks that are never open together share stack, unless -fstack-reuse says otherwise.
cat >reuse.c <<'EOF'
#include <stdint.h>
static uintptr_t places[2];
__attribute__((noinline)) void note(int which, char *place) { places[which] = (uintptr_t)place; }
int main(void) {
    { char first[64]; note(0, first); }
    { char second[64]; note(1, second); }
    volatile uintptr_t *seen = places;
    return seen[0] == seen[1];
}
EOF
for level in -O0 -O2; do
    $CC $level reuse.c
    exits 1 ./a.out
    $CC $level -fstack-reuse=none reuse.c
    exits 0 ./a.out
done
