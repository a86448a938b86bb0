// options: -Wformat=2
#include <stdarg.h>
#include <stdio.h>
__attribute__((format_arg(1))) char *translated(const char *);
static const char *const greeting = "hello";

void f(char *text, va_list list) {
    printf(text); //! warning: no format arguments [-Wformat-security]
    printf(text, 1); //! warning: [-Wformat-nonliteral]
    printf(translated(text)); //! warning: [-Wformat-security]
    printf(translated("%s"), 1); //! warning: format '%s' expects
    printf(translated("hello"));
    printf(greeting);
    printf(*text ? "yes" : "no");
}
