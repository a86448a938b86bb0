// Aliases, weak symbols, sections, constructors and thread-local variables.
#include "check.h"

int original = 3;
extern int nickname __attribute__((alias("original")));
extern int absent __attribute__((weak));
void missing(void) __attribute__((weak));
static int listed[] __attribute__((section("numbers"), used)) = {4, 5};
extern int __start_numbers[], __stop_numbers[];
static _Thread_local int own = 6;
static int order;

__attribute__((constructor(200))) static void second(void) { order = order * 10 + 2; }
__attribute__((constructor(150))) static void first(void) { order = order * 10 + 1; }

static int seven(void) { return 7; }
static int (*resolve(void))(void) { return seven; }
int chosen(void) __attribute__((ifunc("resolve")));

int main(void) {
    CHECK(nickname == 3 && !&absent && !missing && order == 12 && chosen() == 7);
    CHECK(__stop_numbers - __start_numbers == 2 && __start_numbers[1] == 5 && ++*HIDDEN(&own) == 7);
}
