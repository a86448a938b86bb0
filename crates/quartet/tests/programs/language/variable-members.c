// Structs and unions whose members have variable sizes.
#include "../check.h"
#include <stdarg.h>
#include <stddef.h>

#define MEMBERS(n) { char tag; short row[n]; int bits : 3; _Alignas(16) char text[n]; long last; }

static int last_of(int n, ...) {
    struct { char row[n]; } value;
    va_list list;
    va_start(list, n);
    value = va_arg(list, typeof(value));
    va_end(list);
    return value.row[n - 1];
}

static void layout(int n) {
    struct fixed MEMBERS(5);
    struct variable MEMBERS(n) pair[2];
    union { char row[n]; int number; short other[n - 3]; } either;
    n = 100;
    CHECK(sizeof pair == 2 * sizeof(struct fixed) && sizeof either == 8);
    CHECK(offsetof(struct variable, text) == offsetof(struct fixed, text));
    CHECK((char *)&pair[1].last - (char *)pair == sizeof(struct fixed) + offsetof(struct fixed, last));
    pair[0].row[4] = 4, pair[0].bits = -2, pair[0].last = 9;
    pair[1] = pair[0];
    CHECK(pair[1].row[4] == 4 && pair[1].bits == -2 && pair[1].last == 9);
}

static void values(int n) {
    typedef struct { char row[n]; int count; } Row;
    Row bumped(Row row) { row.count++; return row; }
    Row first, second;
    first.count = 0, first.row[n - 1] = 7;
    for (int turn = 0; turn < 20000; turn++)
        first = bumped(first);
    second = ({ Row inner; inner = bumped(first); inner; });
    CHECK(first.count == 20000 && second.count == 20001 && last_of(n, second) == 7);
}

int main(void) {
    layout(5);
    values(1000);
}
