# A function large enough to be compacted between passes keeps its meaning.
{
    echo 'unsigned p[8]; int main(int n, char **words) { unsigned x = n;'
    for i in {1..300}; do
        echo "for (int i = 0; i < n + 6; i++) p[i] += p[i + 1] ^ x; if (p[0] & 4) x += p[1] + $i;"
    done
    echo '__builtin_printf("%u\n", x); }'
} >large.c
expected=$($CC run large.c)
prints "$expected" $CC run -O2 large.c
prints "$expected" $CC run -O2 -g large.c
