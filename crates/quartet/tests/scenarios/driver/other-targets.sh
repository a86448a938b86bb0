# The driver finds each target's files, by --target, by the name it is called by, or under a sysroot.
hello
for triple in i686-linux-gnu aarch64-linux-gnu arm-linux-gnueabihf riscv64-linux-gnu; do
    machine=${triple%%-*}
    ln -s "$(command -v "$CC")" "$triple-cc"
    prints "$triple" "./$triple-cc" -dumpmachine
    "./$triple-cc" -print-libgcc-file-name | has "/$triple/[0-9.]+/libgcc\.a$"
    "$triple-gcc" -c hello.c
    $CC --target="$triple" -static hello.o
    prints hello "qemu-${machine/i686/i386}" ./a.out
done
prints i386-linux-gnu $CC -m32 -print-multiarch
prints x86_64-linux-gnu $CC -m32 -m64 -dumpmachine
fails $CC --target=aarch64-linux-gnu -m32 -dumpmachine 2>err

mkdir -p root/usr
fails $CC --target=riscv64-linux-gnu --sysroot=root -E hello.c >out 2>err
has 'stdio\.h.*libc6-dev-riscv64-cross' err
fails $CC --target=riscv64-linux-gnu --sysroot=root hello.o 2>err
has 'Scrt1\.o under root.*libc6-dev-riscv64-cross' err
ln -s /usr/riscv64-linux-gnu/{include,lib} root/usr
silent $CC --target=riscv64-linux-gnu --sysroot=root -fsyntax-only hello.c
$CC --target=riscv64-linux-gnu --sysroot=root -static hello.o
prints hello qemu-riscv64 ./a.out

# gcc-multilib keeps the 32-bit files among the 64-bit ones.
mkdir -p multilib/usr/lib/gcc/x86_64-linux-gnu/12
ln -s "$(dirname "$(i686-linux-gnu-gcc -print-libgcc-file-name)")" multilib/usr/lib/gcc/x86_64-linux-gnu/12/32
ln -s /usr/i686-linux-gnu/lib multilib/usr/lib32
$CC -m32 --sysroot=multilib -print-libgcc-file-name | has '^multilib/.*/32/libgcc\.a$'
$CC -m32 --sysroot=multilib -print-file-name=crt1.o | has '^multilib/usr/lib32/'
