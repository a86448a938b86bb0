// options: -Wimplicit-fallthrough
#include <stdlib.h>
#define CASE(n) case n:

int falls(int n) {
    switch (n) {
    case 1: n += 2; //! warning: this statement may
    case 2: if (n) //! warning: this statement may
                return 1;
    case 3: { n++; } /* and on */ //! warning: this statement may
    default: n--;
    }
    return n;
}

int means_to(int n) {
    switch (n) {
    case 0:
    case 1: n++; __attribute__((fallthrough));
    case 2: n++; /* fall through */
    case 3: n++; // FALLTHRU
    CASE(4) n++; [[fallthrough]];
    case 5: abort();
    case 6: if (n) return 1; else break;
    case 7: for (;;) n++;
    case 8: ;
    case 9: (void)0;
    case 10: n++;
    case 11: break;
    case 12: if (0) { case 13: n++; case 14: return n; }
    n++;
    default: ;
    }
    return n;
}
