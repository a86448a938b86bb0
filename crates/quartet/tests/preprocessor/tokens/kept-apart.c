// Tokens that macros put side by side must not read back as one.
#define same(x) x
#define NOTHING
same(+)same(+) -same(-) same(a)same(b) same(1)same(.) same(L)"x" //= + + - - a b 1 . L "x"
same(1e)same(+) same(.)same(5) <same(:) same(/)same(/) same(a)same(+)same(b) //= 1e + . 5 < : / / a+b
same(%:)%: same(1)'a' //= %: %: 1 'a'
