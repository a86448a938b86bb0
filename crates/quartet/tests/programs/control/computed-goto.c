// An interpreter that jumps through label addresses and through their differences.
#include "check.h"

APART int run(const char *code) {
    static void *const labels[] = {&&stop, &&add, &&twice};
    static const int distances[] = {&&stop - &&stop, &&add - &&stop, &&twice - &&stop};
    int total = 0;
    goto *labels[*code++];
add:
    total += *code++;
    goto *(&&stop + distances[*code++]);
twice:
    total *= 2;
    if (total > 100) goto stop;
    goto *labels[*code++];
stop:
    return total;
}

int main(void) { CHECK(run("\1\5\2\1\3\2") == 26 && run("\1\77\2\2") == 126); }
