# An asm statement that runs out of register pairs is told so.
echo 'void f(long long *p) { asm("" :: "r"(p[0]), "r"(p[1]), "r"(p[2]), "r"(p[3]), "r"(p[4]), "r"(p[5]), "r"(p[6])); }' >a.c
fails $CC --target=arm-linux-gnueabihf -marm -O2 -c a.c 2>err
has 'more registers than there are' err
