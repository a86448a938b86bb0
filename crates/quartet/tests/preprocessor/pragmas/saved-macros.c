#define N 1
#pragma push_macro("N")
#undef N
#define N 2
N //= 2
_Pragma("pop_macro(\"N\")") N //= 1
