// A loop may stop long before a limit that no address could reach.
#include "../check.h"
#include <stdint.h>

APART int length(int *items, size_t limit) {
    int count = 0;
    for (size_t i = 0; i != limit; i++) { if (!items[i]) break; count++; }
    return count;
}

APART void overwrite_limit(size_t *items, size_t *limit) {
    for (size_t i = 0; i < *limit; i++) items[i] = i ^ 1;
}

int main(void) {
    CHECK(length((int[]){1, 1, 0}, HIDDEN(SIZE_MAX / 4 + 2)) == 2);
    static size_t items[64];
    items[2] = SIZE_MAX / 8 + 2;
    overwrite_limit(items, HIDDEN(&items[2]));
    CHECK(items[2] == 3 && items[3] == 0);
}
