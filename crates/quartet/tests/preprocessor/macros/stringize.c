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
