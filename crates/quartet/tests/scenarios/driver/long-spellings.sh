# gcc's long spellings mean what the short ones do.
mkdir headers
echo '#define C 3' >headers/c.h
printf '#include <c.h>\nA B C __OPTIMIZE_SIZE__\n' >input.txt
words=(--preprocess --language c --no-line-commands --define-macro=A=1 --define-macro B --undefine-macro=B
    --include-directory=headers --optimize=s input.txt)
prints '1 B 3 1' $CC "${words[@]}"
prints '1 B 3 1' gcc "${words[@]}"

echo 'void f(void) { int unused; }' >unused.c
$CC --compile --all-warnings --write-dependencies unused.c 2>&1 | has Wunused-variable
exists unused.o unused.d
fails $CC --compiler unused.c 2>err
has "unrecognized command-line option '--compiler'" err
$CC -### --write-dependencies -c unused.c 2>&1 | has 'write-dependencies"? "?unused\.d'
