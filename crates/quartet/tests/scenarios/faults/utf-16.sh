# A file in UTF-16 is refused by that name, whichever tool reads it.
hello
$CC -c hello.c
refused() {
    fails "$@" 2>err
    has 'wide.*UTF-16' err
}
for order in LE BE; do
    wide() { printf '\xef\xbb\xbf%s\n' "$2" | iconv -f UTF-8 -t UTF-16$order >"$1"; }
    wide wide.c 'int a;'
    refused $CC -c wide.c
    echo '#include "wide.c"' >outer.c
    refused $CC -E outer.c -o outer.i
    wide wide.s nop
    refused $CC -c wide.s
    refused $AS <<<'.include "wide.s"'
    wide wide.ld 'ENTRY(main)'
    echo 'INCLUDE wide.ld' >outer.ld
    for option in wide.ld -Twide.ld -Touter.ld -Wl,--version-script=wide.ld; do refused $CC hello.o $option; done
    wide wide.txt main
    refused $CC @wide.txt
    refused $OBJCOPY --keep-symbols=wide.txt hello.o
done
absent wide.o outer.i a.out

# As data it is like any other.
printf 'char a[] = {\n#embed "wide.txt"\n};\nint main(void) { return sizeof a; }\n' >data.c
exits 12 $CC run data.c
