# A few lines that ask for endless work are refused at their place. docs/limits.md has the figures.
# doubling FIRST LINK: a chain of 50 links, in which {new} is made of two of {old}.
doubling() {
    echo "$1"
    for old in {0..49}; do
        line=${2//\{old\}/$old}
        echo "${line//\{new\}/$((old + 1))}"
    done
}
refused() {
    fails $CC -c -std=gnu2x "$1" 2>err
    has "^$1:[0-9]+:[0-9]+: (fatal )?error: .*$2" err
}

doubling 'union U0 { float a; };' 'union U{new} { union U{old} a, b; };' >unions.c
refused unions.c 'members that overlap'
# Short of the limit, no check looks at every member.
{
    head -n 21 unions.c
    printf 'constexpr union U20 c%d = {}; struct { union U20 a[1]; int b; } s%d;\n' {1..4000}
} >within.c
timeout 20 $CC -fsyntax-only -std=c2x -pedantic-errors within.c

doubling 'typedef int F0;' 'typedef void (*F{new})(F{old}, F{old});' >functions.c
refused functions.c 'function types'

inline='static inline __attribute__((always_inline)) void'
doubling "$inline f0(void) {}" "$inline f{new}(void) { f{old}(); f{old}(); }" >inline.c
echo 'void f(void) { f50(); }' >>inline.c
refused inline.c always_inline

python3 -c 'print("int f(int x) { return x" + " + x" * 1500000 + "; }")' >sum.c
refused sum.c 'levels of operators'

printf '#if __INCLUDE_LEVEL__ < 60\n#include "h"\n#include "h"\n#endif\n' | tee h >twice.c
fails $CC -M twice.c 2>err
has '^h:[23]:10: fatal error: headers are read more than' err

echo nop | $AS -o nop.o
for link in 'INCLUDE {old}.ld INCLUDE {old}.ld' 'INPUT({old}.ld {old}.ld)'; do
    doubling ';' "$link" | awk '{ print >NR - 1 ".ld" }'
    fails $LD nop.o -T 50.ld 2>err
    has '[0-9]\.ld: scripts are read more than' err
done
echo 'SECTIONS { .text : { *(.text) . += 1 << 44; } =0x90 }' >vast.ld
fails $LD nop.o -e 0 -T vast.ld 2>err
has 'section .text has no room' err

printf '@words %0100000d\n' 0 >words
fails $CC @words 2>err
has 'words: response files add up to' err

{
    head -n 13 unions.c
    echo 'struct { union U12 a[1000000]; } s; void f(void) { __builtin_clear_padding(&s); }'
} >padding.c
timeout 20 $CC -c padding.c

echo 'SECTIONS { .text : ALIGN(1 << 33) { *(.text) } }' >aligned.ld
fails $LD nop.o -e 0 -T aligned.ld 2>err
has 'section .text is aligned to more than' err

echo 'int x;' >piped.h
mkfifo piped.h.gch
echo '#include "piped.h"' | timeout 20 $CC -fsyntax-only -I. -xc -
