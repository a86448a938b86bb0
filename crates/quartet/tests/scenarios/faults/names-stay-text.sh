# No file's name is taken for syntax: by make, by the compiler, by the shell or by Graphviz.
printf 'main.o:\n\t@echo stale $(SET)\ninclude main.d\n' >Makefile
echo 'int main(void) {}' >main.c
for name in 'a b' 'a#b' '$(shell touch ran)' 'a:b' 'a;touch ran' 'a|b' 'SET=1' 'a\b' 'a"b' "a'b" $'caf\xe9'; do
    touch -d yesterday main.c "$name.h"
    $CC -include "$name.h" -MMD -MP -c main.c
    make | has 'up to date'
    touch -d yesterday main.o
    touch "$name.h"
    prints stale make

    echo 'int puts(const char *); int main(void) { puts(__FILE__); }' >"$name.c"
    $CC -E "$name.c" -o marked.i
    $CC -g -S marked.i
    prints "$name.c" $CC run marked.s
    $CC -### "$name.c" -o by-hand 2>&1 | grep -a '^ ' | sh
    prints "$name.c" ./by-hand
    $CC -c "$name.c" -o drawn.o -fdump-tree-original-graph
    silent dot -Tsvg -o drawn.svg drawn*.dot
done
absent ran
