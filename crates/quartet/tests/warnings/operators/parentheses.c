// options: -Wall
#include <math.h>

void unclear(int *r, int a, int b, int c) {
    if (a = b) {} //! warning: assignment used as a truth value [-Wparentheses]
    *r = a && b || c; //! warning: '&&' inside '||'
    *r = a << b + c; //! warning: '+' inside '<<'
    *r = a & b == c; //! warning: '==' inside '&'
    *r = a & 1 == 0; //! warning: '==' inside '&'
    *r = a | b & c; //! warning: '&' inside '|'
    *r = a < b < c; //! warning: 'X<=Y<=Z'
    *r = a == b == c; //! warning: '==' inside '=='
    *r = !a & 4; //! warning: operand of '!'
    *r = !a == b; //! warning: [-Wlogical-not-parentheses]
}

void clear(int *r, int a, int b, int c, double d) {
    if ((a = b)) {}
    *r = (a && b) || c;
    *r = a * b << c | (a + b);
    *r = a | b | c << 1 | 1 << 4;
    *r = a & -4;
    *r = !a == !b;
    *r = (!a) == b;
    *r = !a & !b;
    *r = isnan(d) | isinf(d) | (isfinite(d) == isnormal(d));
}
