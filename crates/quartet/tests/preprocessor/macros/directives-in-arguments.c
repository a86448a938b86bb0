#define pair(a, b) {a, b}
pair(
#ifdef pair
    1,
#else
    2,
#endif
#undef pair
    3) pair(4, 5) //= {1, 3} pair(4, 5)
