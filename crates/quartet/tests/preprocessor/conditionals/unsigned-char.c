// options: -funsigned-char -Wno-multichar
#if 'a' - 200 > 0 && 'ab' - 0x7000 < 0
yes //= yes
#endif
