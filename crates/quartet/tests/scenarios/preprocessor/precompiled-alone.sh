# Where no header is found, a .gch stands for the one that it was made from, whether or not it can be used.
mkdir pch out other
printf '#ifndef CODE\n#define CODE 3\n#endif\n' >pch/p.h
echo '#define CODE 9' >other/p.h
echo 'int main(void) { return CODE; }' >forced.c
printf '#include "p.h"\nint main(void) { return CODE; }\n' >opening.c
builds() {
    $CC "${@:2}" -o main
    exits "$1" ./main
}
$CC -Iout pch/p.h -o out/p.h.gch
builds 3 -Iout -include p.h forced.c -H -MMD -Werror=invalid-pch 2>&1 | has '^! out/p\.h\.gch'
has 'pch/p\.h' main.d
builds 3 -Iout opening.c -Werror=invalid-pch
builds 9 -Iout -Iother -DUNUSABLE -O2 opening.c
$CC -Iout -Iother -E -P opening.c | has 'return 9'
builds 9 -Iother -Iout opening.c
builds 4 -Iout -DCODE=4 opening.c
(cd other && builds 3 -I../out ../opening.c)
$CC -Iout -E -P opening.c | has 'return 3'
echo '#define CODE 5' >pch/p.h
builds 5 -Iout opening.c
rm pch/p.h
fails $CC -Iout -Winvalid-pch opening.c 2>&1 | has 'was made from is gone'
echo stray >out/p.h.gch
fails $CC -Iout opening.c 2>&1 | has 'p\.h: No such file'
builds 9 -Iout -Iother opening.c
