// A name is blocked only inside its own expansion, and stays blocked once it has been met there.
#define loop 1 + loop
#define ping pong
#define pong ping
#define same(x) x
loop ping pong same(same(loop)) //= 1 + loop ping pong 1 + loop

// The arguments may come from outside the expansion that gave the name.
#define pick choose
#define choose(a, b) b
pick(1, 2) same(choose)(3, 4) //= 2 4
#define head(n) n * tail
#define tail(n) head(n)
head(2)(9) //= 2 * 9 * tail

// A call that is kept apart from its arguments waits for another scan.
#define NOTHING
#define twice(n) n n
#define later(n) twice NOTHING (n)
later(5) same(later(5)) //= twice (5) 5 5
twice + twice //= twice + twice
