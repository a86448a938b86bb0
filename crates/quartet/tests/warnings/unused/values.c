// options: -Wall
#include <assert.h>
#include <stdarg.h>
#include <string.h>
int next(void);

void vain(int *p, int a, const char *s) {
    *p + 1; //! warning: expression has no effect [-Wunused-value]
    a == 1; //! warning: has no effect
    next; //! warning: has no effect
    *p++; //! warning: value computed is not used
    next() + 1; //! warning: value computed is not used
    a && next(); //! warning: value computed is not used
    a = (a, next()); //! warning: has no effect
    for (a; a < 3; a++) {} //! warning: has no effect
    strlen(s); //! warning: has no effect
}

void useful(volatile int *port, int a, ...) {
    va_list list;
    va_start(list, a);
    va_arg(list, int);
    va_end(list);
    *port;
    (void)a;
    a ? next() : 0;
    ({ next(); a; });
    assert(a);
    __sync_bool_compare_and_swap(&a, 0, 1);
    __sync_val_compare_and_swap(&a, 0, 1);
    __builtin_expect(next(), 0);
    __builtin_add_overflow(a, a, &a);
}
