#define join(a, b) a ## b
#define three(a, b, c) [a ## b ## c]
#define ONE 1
#define ONETWO 12
join(ONE, TWO) join(1e, +) join(<<, =) join(L, "x") join(., 5) //= 12 1e+ <<= L"x" .5
three(, , ) three(x, , z) three(, y, ) three(a b, , c d) //= [] [xz] [y] [a bc d]
#define hashes # ## #
#define text(x) #x
#define value(x) text(x)
value(a hashes b) //= "a ## b"
