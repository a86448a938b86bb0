#define ON
#define HAS_ON defined(ON)
#ifndef ON
#elif !HAS_ON
#elifdef OFF
#elifndef OFF
third //= third
#elif 1 / 0
#else
#endif
#if __has_include(<stddef.h>) && !__has_include("no/such.h") && defined __has_include
found //= found
#endif
