# Thousands of comparisons that are all made again later are not kept until then, in quadratic time and memory.
{
    echo 'int g(void); int count(int x) { int sum = 0;'
    for _ in 1 2; do seq -f 'if (x == %.0f) sum += g();' 3000; done
    echo 'return sum; }'
} >twice.c
silent timeout 20 $CC -O2 -c twice.c
