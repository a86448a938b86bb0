// options: -Wimplicit-fallthrough=5
int f(int n) {
    switch (n) {
    case 1: n++; __attribute__((fallthrough));
    case 2: n++; /* fall through */ //! warning: this statement may
    case 3: n++;
    }
    return n;
}
