#embed "abc.bin" //= 65,66,67
#embed "abc.bin" limit(1 + 1) prefix([) __suffix__(, 0]) //= [65,66, 0]
#embed "abc.bin" gnu::offset(2) if_empty(none) //= 67
#embed "empty.bin" prefix(no) if_empty(none) //= none
#if __has_embed("abc.bin") == __STDC_EMBED_FOUND__ && __has_embed("abc.bin" limit(0)) == __STDC_EMBED_EMPTY__ \
    && !__has_embed("no.bin") && !__has_embed("abc.bin" other::thing(1))
known //= known
#endif
