# A pool can go among A32's conditional instructions, wherever its deadline falls.
each() { for n in 0 1 2 3 4 5 6 7 8 9 10; do echo "$1" | sed "s/N/$n/g"; done; }
for stores in $(seq 235 250); do
    echo "void f$stores(volatile int *p, int c) {"
    each 'int aN = *p;'
    echo '*(volatile float *)p = 0.1f;'
    for _ in $(seq $stores); do echo '*p = c;'; done
    each 'aN = c ? N + 2 : aN;'
    each '*p = aN;'
    echo '}'
done >a.c
$CC --target=arm-linux-gnueabihf -marm -O2 -c a.c

# It goes before an asm statement whose lines do not tell its size.
echo 'void f(volatile float *p) { *p = 0.1f; asm volatile(".rept 600; nop; .endr"); *p = 0.3f; asm volatile(".space 2000"); }' >b.c
$CC --target=arm-linux-gnueabihf -marm -O2 -c b.c
$CC --target=arm-linux-gnueabihf -mthumb -c b.c
