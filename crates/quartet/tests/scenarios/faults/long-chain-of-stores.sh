# Neighbouring stores, each of a value made from the one before, do not send the vectorizer back along the whole chain.
{
    echo 'void fill(unsigned *p, unsigned x) {'
    seq -f 'x = x * 3 + 1; p[%.0f] = x;' 5000
    echo '}'
} >chain.c
silent timeout 20 $CC -O2 -c chain.c
