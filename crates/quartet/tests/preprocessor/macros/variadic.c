#define all(...) <__VA_ARGS__>
all() all(1, (2, 3)) //= <> <1, (2, 3)>
#define named(first, rest...) first|rest
named(1) named(1, 2, 3) //= 1| 1|2, 3

// GNU's comma goes only when the arguments are left out altogether.
#define call(f, ...) f(0, ## __VA_ARGS__)
call(g) call(g,) call(g,1) //= g(0) g(0,) g(0,1)

#define NOTHING
#define list(a, ...) (a __VA_OPT__(,) __VA_ARGS__)
list(1) list(1, NOTHING) list(1, 2) //= (1 ) (1 ) (1 , 2)
#define glue(a, ...) a ## __VA_OPT__(b c) ## d
glue(x) glue(x, 1) //= xd xb cd
#define apart(x, ...) __VA_OPT__(a x ## x) ## b
apart(, 1) //= a b
#define quoted(...) #__VA_OPT__(yes (__VA_ARGS__))
quoted() quoted(1) //= "" "yes (1)"
