#define text(...) #__VA_ARGS__
#define value(...) text(__VA_ARGS__)
#define LIMIT 8
#define NOTHING
text(LIMIT) value(LIMIT) text() //= "LIMIT" "8" ""
text(  a   +/**/b
       c  ) //= "a + b c"
text("a\n" '"' \t) //= "\"a\\n\" '\"' \t"
text(<: %:%:, ]) //= "<: %:%:, ]"
value(a NOTHING+b) value(a NOTHING) //= "a +b" "a"
#define then(x) a x
#define both(x, y) x y
#define AGAIN then() AGAIN then()
value(then()b) value([both(,b)]) value([both(,)]) //= "a b" "[ b]" "[ ]"
value(AGAIN+) then()b //= "a AGAIN a +" a b
