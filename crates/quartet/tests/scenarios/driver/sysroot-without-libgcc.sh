# A sysroot with only a C library links dynamically, and its programs name that library's loader.
hello
echo 'int one(void) { return 1; }' >one.c
mkdir -p musl/usr glibc/usr/lib
ln -s /usr/include/x86_64-linux-musl musl/usr/include
ln -s /usr/lib/x86_64-linux-musl musl/usr/lib
ln -s /usr/include glibc/usr/include
ln -s /usr/lib/x86_64-linux-gnu/{Scrt1.o,crti.o,crtn.o} glibc/usr/lib
ln -s /usr/lib/x86_64-linux-gnu/libc.so.6 glibc/usr/lib/libc.so
for root in glibc musl; do
    $CC --sysroot=$root -shared one.c -o libone.so
    $CC --sysroot=$root hello.c -L. -Wl,--no-as-needed,-rpath,"$PWD" -lone -o $root.out
    prints hello ./$root.out
done
$READELF -l glibc.out | has 'ld-linux-x86-64'
$LDD musl.out >list
has 'libc\.so => /lib/ld-musl-x86_64\.so\.1' list
has 'libone\.so => /' list
$CC -B /usr/lib/x86_64-linux-musl hello.c
$READELF -l a.out | has 'ld-musl-x86_64'
# The host's shared libgcc needs glibc.
echo 'int __popcountdi2(long); int main(void) { return __popcountdi2(7); }' >count.c
$CC -B /usr/lib/x86_64-linux-musl -fexceptions count.c
exits 3 ./a.out
$CC -B /usr/lib/x86_64-linux-musl -fexceptions count.c -### 2>&1 | lacks 'lgcc_s'
