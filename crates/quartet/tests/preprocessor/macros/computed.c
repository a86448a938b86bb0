#define here __LINE__
#define same(x) x
here __COUNTER__ __COUNTER__ __INCLUDE_LEVEL__ __FILE__ //= 3 0 1 0 "computed.c"
same(
    __LINE__) //= 5
#line 70 "dir/other\\.c"
__LINE__ __FILE__ __FILE_NAME__ __BASE_FILE__ //= 70 "dir/other\\.c" "other\\.c" "computed.c"
