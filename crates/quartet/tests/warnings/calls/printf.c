// options: -Wformat
#include <inttypes.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdio.h>
#include <wchar.h>
__attribute__((format(printf, 2, 3))) void note(int, const char *, ...);
static const char named[] = "%s";

void wrong(long l, int i, double d, char *s, size_t z, va_list list) {
    printf("%d", l); //! warning: format '%d' expects an argument of type 'int', but argument 2 has type 'long
    printf("%lld", l); //! warning: format '%lld' expects
    printf("%s", i); //! warning: type 'char *', but argument 2 has type 'int' [-Wformat]
    printf("%f", i); //! warning: type 'double'
    printf("%Lf", d); //! warning: type 'long double'
    printf("%p", l); //! warning: type 'void *'
    printf("%.*s", z, s); //! warning: type 'int', but argument 2
    printf("%d", NULL); //! warning: has type 'void *'
    printf("%2$s %1$s", s, i); //! warning: argument 3
    printf(i ? "%d" : "%s", i); //! warning: format '%s'
    printf(named, i); //! warning: format '%s'
    printf("%d %d", i); //! warning: format '%d' expects a matching 'int' argument
    note(0, "%s", s, s); //! warning: too many arguments for format [-Wformat-extra-args]
    printf("%y"); //! warning: unknown conversion 'y'
    printf("100%"); //! warning: conversion is incomplete
    printf("%hs", s); //! warning: length modifier
    printf("%#d", i); //! warning: '#' flag has no meaning
    printf("%-05d", i); //! warning: '0' flag is ignored with '-'
    printf(""); //! warning: [-Wformat-zero-length]
    printf("a\0b"); //! warning: [-Wformat-contains-nul]
    vprintf("%w", list); //! warning: unknown conversion
}

void right(long l, char c, float f, unsigned char *u, size_t z, uint64_t wide, ptrdiff_t t, int *p, va_list list) {
    printf("%ld %lx %zu %zd %td %jd %" PRIu64 " 100%%", l, l, z, z, t, (intmax_t)l, wide);
    printf("%c %hhd %hu %'d %*.*f %lf %+05.1e", c, c, c, c, 8, 2, f, f, f);
    printf("%s %-8.3s %ls %lc %p %n %m", u, "text", L"wide", (wint_t)c, p, p);
    printf("%2$*1$d %2$d", 4, 5);
    printf(c ? "%d" : "", c);
    vprintf("%d %s", list);
}
