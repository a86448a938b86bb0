// What the test programs share.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(condition) \
    ((condition) ? (void)0 : (fprintf(stderr, "line %d: %s\n", __LINE__, #condition), exit(1)))

// A function that stays a function, and a value that the optimizer cannot see.
#define APART __attribute__((noinline))
#define HIDDEN(value) ({ volatile __typeof__(value) hidden = (value); hidden; })
