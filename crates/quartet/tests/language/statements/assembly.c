void operands(int n, const int fixed) {
    register int kept = 0;
    asm("" :: "r"(n));
    asm goto("jmp %l[out] # %k[value]" : [value] "+r"(n) ::: out);
    asm("" : "r"(n)); //! error: lacks '=' or '+'
    asm("" : "=r"(n + 1)); //! error: lvalue
    asm("" : "=r"(fixed)); //! error: read-only
    asm("" :: "m"(kept)); //! error: register variable
    asm("%[missing]" :: "r"(n)); //! error: undefined named operand 'missing'
out:;
}
