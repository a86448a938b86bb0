// options: -std=c23
#if true && !false && 1'000 == 1000 && u8'a' == 97 && 3wb == 3
yes //= yes
#endif
// A digit separator opens no character constant, even in text that is skipped.
#if 0
1'000 /*
#else
*/
x = 1'0 + 1e+1'0 + .5'0; // it's /*
u8'"' /*
#else
*/
#endif
after //= after
