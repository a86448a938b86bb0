// A macro's body is read for its first use, dropped, and read again for the second.
#define twice(x) (x x)
#define inner(x) [x]
#define other(x) <x>
#define WORD word
#define EMPTY
#define ignore(x)
twice(twice(1)) twice(2) //= ((1 1) (1 1)) (2 2)
other(inner(WORD) EMPTY WORD ignore(3) inner(4)) //= <[word] word [4]>
EMPTY ignore(5) inner(EMPTY) other(WORD) EMPTY ignore(6) //= [] <word>

// An empty body that is kept outlives the one before it.
#define outer(x) { x }
#define BLANK
outer(BLANK BLANK) BLANK outer(BLANK) //= { } { }

// A name with no call is a first use too.
#define late(x) x + x
late; late(7) late(8) //= late; 7 + 7 8 + 8

// A body that is read among the arguments stays.
#define wrap(x) - x -
wrap(
#define text(x) #x
  9) text(a) wrap(text(b)) //= - 9 - "a" - "b" -
