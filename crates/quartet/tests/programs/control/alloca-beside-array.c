// What `alloca` gives outlasts the scope of a variable-length array.
#include "check.h"

APART void fill(char *bytes, int count) { memset(bytes, 'x', count); }

int main(void) {
    char *kept;
    {
        char array[HIDDEN(16)];
        fill(array, sizeof array);
        kept = strcpy(__builtin_alloca(HIDDEN(16)), "kept");
    }
    fill(__builtin_alloca(HIDDEN(256)), 256);
    CHECK(strcmp(HIDDEN(kept), "kept") == 0);
}
