# Variables whose stores were left out are hidden only in their own scopes, so they do not crowd out the others.
{
    echo '__attribute__((noinline)) void look(int *object) { __asm__ volatile("" : : "r"(object) : "memory"); }'
    echo '__attribute__((noinline)) void last(void) { __asm__ volatile(""); }'
    echo '__attribute__((noinline)) int work(int kept) {'
    for _ in {1..200}; do echo '{ int pair[2]; look(pair); pair[0] = 1; pair[0] = kept; pair[1] = kept; }'; done
    echo 'last(); return kept; }'
    echo 'int main(int count, char **arguments) { return work(count + 41) != 42; }'
} >main.c
"$CC" -g -O2 main.c -o main
answers main 'break last' run up <<<'print kept => 42'
