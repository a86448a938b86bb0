// options: -Wuninitialized
struct pair { int first, second; };
void fill(int *);
int next(void);

int plain(void) {
    int level;
    return level; //! warning: 'level' is used uninitialized [-Wuninitialized]
}

void parts(int *out) {
    struct pair pair;
    int row[2], sum, *pointer, late;
    out[0] = pair.first; //! warning: 'pair' is used uninitialized
    out[1] = row[1]; //! warning: 'row' is used uninitialized
    sum += out[2]; //! warning: 'sum' is used uninitialized
    *pointer = sum; //! warning: 'pointer' is used uninitialized
    out[3] = late; //! warning: 'late' is used uninitialized
    late = 1;
}

int sometimes(int n) {
    int level;
    if (n)
        return level; //! warning: 'level' may be used uninitialized [-Wmaybe-uninitialized]
    return 0;
}

int fine(int n) {
    int filled, either, related, previous, voided, itself = itself, output, dead, row[2];
    fill(&filled);
    fill(row);
    if (n) either = 1; else either = 2;
    if (n) related = next();
    for (int i = 0; i < n; i++) {
        if (i) n -= previous;
        previous = next();
    }
    (void)voided;
    __asm__("" : "=r"(output));
    if (0) return dead;
    return filled + either + (n ? related : 0) + itself + output + row[0] + (int)sizeof dead;
}

int comes_back(int n) {
    int last;
again:
    if (n++) return last;
    last = next();
    goto again;
}
