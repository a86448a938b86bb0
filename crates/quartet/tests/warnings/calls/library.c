// options: -Wall -Wextra
#include <math.h>
#include <stdlib.h>
#include <string.h>
struct big { int row[9]; };
__attribute__((nonnull(2))) void need(void *, void *);
__attribute__((sentinel)) void list(const char *, ...);

void wrong(struct big *p, char *s) {
    memset(p, 0, sizeof p); //! warning: 'memset' is given the size of a pointer
    strncpy(s, "abc", sizeof(s)); //! warning: [-Wsizeof-pointer-memaccess]
    memset(p, sizeof *p, 0); //! warning: [-Wmemset-transposed-args]
    memset(p->row, 0, 9); //! warning: [-Wmemset-elt-size]
    need(p, NULL); //! warning: argument 2 of 'need' is null where non-null is expected [-Wnonnull]
    list("a", "b", 0); //! warning: missing sentinel
}

double magnitudes(unsigned u, double d) {
    d += abs(u); //! warning: absolute value of the unsigned type
    return abs(d); //! warning: 'abs' takes 'int', but is given 'double' [-Wabsolute-value]
}

double right(struct big *p, char *s, float f) {
    memset(p, 0, sizeof *p);
    memset(p->row, 0, sizeof p->row);
    memcpy(&s, p, sizeof s);
    need(NULL, p);
    list("a", "b", NULL);
    return abs(*s) + fabs(f);
}
