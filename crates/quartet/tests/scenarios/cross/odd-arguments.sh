# Unions and structs at the edges of the calling conventions travel, and are laid out, as gcc has them.
cat >both.c <<'EOF'
typedef int loose __attribute__((aligned(1)));
typedef float wide __attribute__((vector_size(32)));
typedef union __attribute__((transparent_union)) { signed char x; unsigned char other; } narrow;
typedef union __attribute__((transparent_union)) { struct { float x, y; }; int other[2]; } pair;
union plain { struct { float x, y; }; int other[2]; };
typedef union plain twin __attribute__((transparent_union));
#define EACH(DO) \
    DO(1, narrow) \
    DO(2, pair) \
    DO(3, struct { double x; double none[0]; }) \
    DO(4, struct { double x; union {} none; }) \
    DO(5, struct { float x; int none[0]; }) \
    DO(6, union { float x; int : 0; }) \
    DO(7, struct { float first; float x __attribute__((aligned(256))); }) \
    DO(8, union { wide all; float x; }) \
    DO(9, struct { char first; struct { loose x : 32; char last; }; }) \
    DO(10, struct { char first; _Atomic _Complex double second; int x; }) \
    DO(11, struct { float first; long long x : 8; }) \
    DO(12, struct { struct { float first, x; }; union {} none; }) \
    DO(13, union __attribute__((transparent_union)) { struct { double x; }; long long other; }) \
    DO(14, union plain)
#ifdef CALLEE
#define DEFINE(n, ...) int is_right##n(int before, __VA_ARGS__ value, int after) { return value.x == -3 && after == 5; }
EACH(DEFINE)
#else
#define CALL(n, ...) { \
    static __VA_ARGS__ value; \
    int is_right##n(int, typeof(value), int); \
    value.x = -3; \
    if (!is_right##n(4, value, 5)) return n; }
int main(void) { EACH(CALL) }
#endif
EOF
for target in 'x86_64 gnu' 'x86_64 gnu -mavx' 'aarch64 gnu' 'riscv64 gnu' 'arm gnueabihf'; do
    read -r machine system flag <<<"$target"
    triple=$machine-linux-$system
    ours=("$CC" "--target=$triple")
    theirs=("$triple-gcc" -Wno-psabi)
    "${ours[@]}" -w -O2 $flag -c both.c -o our-caller.o
    "${ours[@]}" -w -O2 $flag -c both.c -DCALLEE -o our-callee.o
    "${theirs[@]}" -w -O2 $flag -c both.c -o their-caller.o
    "${theirs[@]}" -w -O2 $flag -c both.c -DCALLEE -o their-callee.o
    for pair in our:their their:our; do
        "${ours[@]}" -static "${pair%:*}-caller.o" "${pair#*:}-callee.o"
        exits 0 "qemu-$machine" ${flag:+-cpu max} ./a.out
    done
done

cat >unnamed.c <<'EOF'
#include <stdarg.h>
typedef union __attribute__((transparent_union)) { struct { float x, y; }; int other[2]; } pair;
int second(int count, ...) { va_list list; va_start(list, count); return va_arg(list, pair).y; }
int main(void) { return second(1, (pair){{2, 7}}); }
EOF
exits 7 "$CC" run unnamed.c
