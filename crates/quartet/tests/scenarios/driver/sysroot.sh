# --sysroot moves the standard folders, = stands for it in others, and a missing file's package is named.
mkdir -p root/usr/include root/opt
echo standard >root/usr/include/one.h
echo optional >root/opt/two.h
printf '#include <one.h>\n#include <two.h>\n' >use.c
prints $'standard\noptional' $CC --sysroot=root -I=/opt -E -P use.c
: >main.o
fails $CC --sysroot=root main.o 2>err
has 'Scrt1\.o.*libc6-dev' err
hello
fails $CC --sysroot=root -E hello.c 2>&1 | has 'stdio\.h.*libc6-dev'
