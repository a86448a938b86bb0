# An asm statement that runs out of register pairs is told so.
echo 'void f(long long *p) { asm("" :: "r"(p[0]), "r"(p[1]), "r"(p[2]), "r"(p[3]), "r"(p[4]), "r"(p[5]), "r"(p[6])); }' >a.c
fails $CC --target=arm-linux-gnueabihf -marm -O2 -c a.c 2>err
has 'more registers than there are' err

# Nor is a global register variable pushed to keep the stack aligned, which would undo what is written to it.
echo 'register int g asm("r8"); void f(void) { asm volatile("" ::: "r4", "r5", "r6", "r7"); g = 42; }' >b.c
$CC --target=arm-linux-gnueabihf -O2 -S b.c -o - | grep pop | lacks r8
