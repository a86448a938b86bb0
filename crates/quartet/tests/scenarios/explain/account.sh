# Without -o, `quartet explain` builds as usual and prints an account of the four stages.
cp "$PROJECT"/examples/tour/*.c .
$CC explain -O2 main.c mean.c >account
same "$(grep '^[0-9]' account)" $'1 preprocess\n2 compile\n3 assemble\n4 link'
has '^  main\.c: 22 lines and [0-9]+ headers became [0-9]+ tokens, with 2 macro replacements\.$' account
has '^  mean\.o supplied mean\.$' account
has '^  libc\.so\.6 supplied printf and puts\.$' account
./a.out | has '^80%$'

fails "$CC" explain main.c >account 2>err
has 'The link failed' account
has 'undefined reference' err

fails "$CC" explain main.c -o main.c 2>err
has 'same as output' err
echo 'int kept;' | tee other.c >part.inc
echo '#include "part.inc"' >user.c
for page in other.c a.out user.o part.inc; do fails "$CC" explain -c user.c -o $page; done
prints $'int kept;\nint kept;' cat other.c part.inc
./a.out >/dev/null
fails "$CC" explain -fno-such-option main.c -o page.html
absent page.html

# An output that cannot be read back is not passed over in silence.
mkdir piped && cd piped
hello
mkfifo a.out
cat a.out >program &
$CC explain hello.c | squeeze | tr '\n' ' ' | has 'layout and start-up are not shown .a.out: is not an ordinary file'
wait
