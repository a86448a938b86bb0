#if -1 < 0 && -1 > 0u && (1 ? -1 : 0u) > 0 && -7 / 2 == -3 && -7 % 2 == -1
signedness //= signedness
#endif
#if 1 + 2 * 3 << 1 == 14 && (6 & 3 ^ 1 | 8) == 11 && (0 ? 1 : 0 ? 2 : 3) == 3 && -8 >> 1 == -4 && 1u << 63 >> 63
precedence //= precedence
#endif
#if 0xffffffffffffffff == -1 && 0b101 == 05 && 'a' == 97 && '\377' < 0 && u'\xffff' > 0 && L'é' == 0xe9
constants //= constants
#endif
#if 0 && 1 / 0 || 1 || 1 % 0 ? unknown == 0 : 1 / 0
laziness //= laziness
#endif
#if 0x7fffffffffffffff + 1 //! warning: integer overflow
#endif
