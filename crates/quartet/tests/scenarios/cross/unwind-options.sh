# On ARM either option asks for unwind tables, and each is undone only by its own opposite.
echo 'int g(void); int f(void) { return g() + 1; }' >f.c
assembly() { $CC --target=arm-linux-gnueabihf -S f.c -o - "$@"; }
assembly -fasynchronous-unwind-tables -fno-unwind-tables | has fnstart
assembly -funwind-tables -fno-asynchronous-unwind-tables | has fnstart
assembly -fasynchronous-unwind-tables -fno-asynchronous-unwind-tables | lacks fnstart
