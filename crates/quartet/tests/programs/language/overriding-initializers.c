// A later designator replaces just what it names, in static and automatic objects alike.
#include "../check.h"

struct inner { int a[3]; const char *text; };
struct outer {
    struct inner first, second;
    union { long whole; struct { char low, high; }; } either;
    unsigned narrow : 3, wide : 20;
    int grid[2][3];
};

#define VALUE(n) { \
    .second = {{1, 2, 3}, "old"}, .first = {{4, 5, 6}, "kept"}, .second = {{7}}, .first.a[1] = n, \
    .either.whole = -1, .either.high = 8, .either.low = 9, .narrow = 7, 1000, .narrow = 2, \
    .grid[0 ... 1][1 ... 2] = 5, .grid[1] = {6}}

static void verify(const struct outer *o) {
    CHECK(o->first.a[0] == 4 && o->first.a[1] == 50 && o->first.a[2] == 6 && o->first.text[0] == 'k');
    CHECK(o->second.a[0] == 7 && o->second.a[1] == 0 && !o->second.text);
    CHECK(o->either.whole == 0x0809 && o->narrow == 2 && o->wide == 1000);
    CHECK(o->grid[0][0] == 0 && o->grid[0][2] == 5 && o->grid[1][0] == 6 && o->grid[1][1] == 0);
}

static struct outer fixed = VALUE(50);
static struct { int count; short items[]; } flexible = {3, {1, 2, 3}};
static const int base = 40, derived = base + "\1\2"[1];
static const char *const names[] = {[2] = "two" + 1, [0] = (const char[]){"zero"}};

int main(void) {
    volatile int fifty = 50;
    struct outer automatic = VALUE(fifty);
    verify(&fixed);
    verify(&automatic);
    int calls = 0, repeated[4] = {[0 ... 3] = ++calls};
    CHECK(calls == 1 && repeated[0] == 1 && repeated[3] == 1);
    CHECK(flexible.items[2] == 3 && derived == 42 && *names[2] == 'w' && *names[0] == 'z' && !names[1]);
}
