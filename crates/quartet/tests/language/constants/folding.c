#define CHECK(condition) _Static_assert(condition, #condition)

CHECK(-7 / 2 == -3 && -7 % 2 == -1 && -7 >> 1 == -4);
CHECK(-5u == 4294967291 && ~0xFu == 4294967280 && -1u > 0L);
CHECK((unsigned char)300 == 44 && (signed char)200 == -56 && (_Bool)0.5);
CHECK((unsigned __int128)-1 / 3 >> 64 == 0x5555555555555555);
CHECK(0.1f != 0.1 && 0.1L != 0.1 && (float)16777217 == 16777216);
CHECK(0x1p63L + 1 != 0x1p63L && 0x1p64L + 1 == 0x1p64L && 0x1p64f128 + 1 != 0x1p64f128);
CHECK(__builtin_nan("") != __builtin_nan("") && __builtin_isinf_sign(-__builtin_inff()) == -1);
CHECK(__builtin_fpclassify(1, 2, 3, 4, 5, 1e-310) == 4 && __builtin_signbit(-0.0));
CHECK(__builtin_clz(1) == 31 && __builtin_ctzl(1L << 40) == 40 && __builtin_clrsb(-1) == 31);
CHECK(__builtin_bswap16(0x1234) == 0x3412 && __builtin_popcountll(-1) == 64 && __builtin_ffs(8) == 4);
CHECK(__builtin_mul_overflow_p(65536, 32768, 0) && !__builtin_mul_overflow_p(65536, 32768, 0u));
CHECK(__builtin_strlen("four\0more") == 4 && __builtin_abs(-3) == 3);
CHECK('ab' == 0x6162 && '\377' == -1 && sizeof U"é" == 8 && sizeof "é" == 3); //! warning: multi-character

extern int unknown;
struct pair { char first; int second[4]; };
CHECK((0 && unknown) == 0 && (1 || unknown) == 1 && (1 ? 2 : 1 / 0) == 2);
CHECK(!__builtin_constant_p(unknown) && __builtin_constant_p(3 * 4) && __builtin_constant_p("text"));
CHECK((unsigned long)&((struct pair *)0)->second[2] == 12);

int overflowed = 2147483647 + 1; //! warning: integer overflow
int shifted = 1 << 32; //! warning: shift count
unsigned char level = 300; //! warning: changes the value 300 to 44
unsigned char all = -1;

float nanf(const char *);
float missing = nanf("");
