# An output that is named by default never replaces its own input, and of two namesakes the last wins.
echo 'int kept;' >source.o
fails $CC -x c -c source.o 2>err
has 'same as output' err
has 'int kept' source.o
mkdir a b
echo 'int first;' >a/x.c
echo 'int last;' >b/x.c
$CC -S a/x.c b/x.c
has last x.s
