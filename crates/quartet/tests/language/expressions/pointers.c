void take(long *);

void mixes(int n, int *p, const char *text, unsigned char *bytes, void *any) {
    char *writable = text; //! warning: discards the 'const' qualifier
    take(p); //! warning: incompatible pointer type in passing argument 1 of 'take'
    p = n; //! warning: makes the pointer 'int *' from the integer 'int'
    n = p; //! warning: makes the integer 'int' from the pointer 'int *'
    n = p == text; //! warning: distinct pointer types
    n = (int)p; //! warning: integer of a different size
    text = bytes;
    p = any, any = p, p = 0, any = take;
}
