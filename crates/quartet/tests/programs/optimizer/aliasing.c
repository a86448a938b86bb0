// Loads are not reused past stores that C allows to overlap them.
// needs: quartet
#include "check.h"

union view { float real; int bits; short halves[2]; };
struct node { int count; char name[4]; };

APART int through_bytes(int *number, char *byte) { *number = 1; *byte = 2; return *number; }
APART int through_union(union view *one, union view *other) { one->real = 1; other->halves[1] = 0; return one->bits; }
APART int through_member(struct node *node, int *count) { node->count = 1; *count = 2; return node->count; }

// A distance within one array says nothing of where it is added. (gcc 12 errs here.)
APART int by_distance(char *other) {
    char own[8] = "abc", *found = strchr(own, 'c');
    other[3] = 1;
    other[own + 5 - found] = 2;
    return other[3];
}

static int hidden;
APART void bump(void) { hidden++; }

int main(void) {
    int number;
    union view view;
    struct node node;
    char bytes[8];
    CHECK(through_bytes(&number, (char *)&number) == 2 && through_union(&view, &view) == 0);
    CHECK(through_member(&node, &node.count) == 2 && by_distance(bytes) == 2);
    for (int i = 0; i < HIDDEN(5); i++) hidden += i, bump();
    CHECK(hidden == 15);
}
