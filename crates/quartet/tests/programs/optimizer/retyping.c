// A store gives allocated memory its type, so it counts even if it leaves the same bits, and it keeps its turn.
#include "../check.h"

struct vacant { struct vacant *next; };
struct node { struct node *left; };

APART int reuse(void *cell, struct node *node) {
    node->left = node;
    ((struct vacant *)cell)->next = 0;
    ((struct node *)cell)->left = 0;
    return node->left == 0;
}

APART void overwrite(int *number, float *reals, int n) {
    for (int i = 0; i < n; i++) { *number = i; reals[i & 1] = 2; }
}

APART void count(int *number, float *reals, int n) {
    for (int i = 0; i < n; i++) { *number += 3; reals[i] = 2; }
}

int main(void) {
    void *cell = calloc(8, 4);
    CHECK(reuse(cell, HIDDEN(cell)));
    overwrite(cell, HIDDEN(cell), HIDDEN(5));
    CHECK(*(float *)cell == 2);
    int *last = (int *)cell + 4, apart = 1;
    *last = 0;
    count(last, HIDDEN(cell), HIDDEN(5));
    CHECK(((float *)cell)[4] == 2);
    count(&apart, cell, HIDDEN(5));
    CHECK(apart == 16);
}
