// options: -std=c23
#if true && !false && 1'000 == 1000 && u8'a' == 97 && 3wb == 3
yes //= yes
#endif
