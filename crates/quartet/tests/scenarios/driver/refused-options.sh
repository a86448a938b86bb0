# An option that would change the program is refused by name; one that only tunes gcc is accepted.
: >empty.c
for option in -fsanitize=address -fopenmp -ftrapv -fpack-struct -mno-sse -pg --coverage -fprofile-generate; do
    fails $CC $option -c empty.c 2>err
    has "${option#-m}" err
done
silent $CC -flto -funroll-loops -fno-tree-vectorize -falign-loops=32 --param max-unroll-times=2 -Wlogical-op -E -P empty.c
silent $CC -m64 -mtune=native -mieee-fp -mno-xop -mpreferred-stack-boundary=4 -gno-inline-points -fno-rtti -E -P empty.c
fails $CC -mpreferred-stack-boundary=3 -c empty.c 2>err
prints '1 __AVX__' $CC -E -P -march=haswell -mno-avx - <<<'__SSE4_2__ __AVX__'
