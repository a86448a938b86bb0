// options: -Wformat
#include <stdio.h>

void f(int i, short h, float f, double d, char *s, const char *fixed, void *p, size_t z) {
    scanf("%d", i); //! warning: format '%d' expects an argument of type 'int *', but argument 2 has type 'int'
    scanf("%d", &h); //! warning: type 'int *'
    scanf("%f", &d); //! warning: type 'float *'
    scanf("%s", &s); //! warning: type 'char *'
    scanf("%s", fixed); //! warning: has type 'const char *'
    scanf("%*d", &i); //! warning: too many arguments
    scanf("%[abc", s); //! warning: conversion is incomplete
    sscanf(fixed, "%d %hx %f %lf %9s %c %p %zu %n", &i, &h, &f, &d, s, s, &p, &z, &i);
    sscanf(fixed, "%*s %[^]%] %ms %%", s, &s);
}
