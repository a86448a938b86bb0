// Forward parameters, an outer label's address, a nested flexible member and assertions.
// flags: -Wno-deprecated
#include "../check.h"

#assert fruit(red apple)
#assert fruit(pear)
#unassert fruit(pear)
#if !#fruit(red   apple) || #fruit(pear) || !#fruit || #vegetable || !#system(linux)
#error
#endif

static int corner(int n; int grid[][n], int n) { return grid[1][n - 1]; }

union { struct { int length; char text[]; } string; char room[16]; } holder = {{3, "abc"}};

int main(void) {
    __label__ found;
    void *address(void) { return &&found; }
    goto *address();
    return 1;
found:
    CHECK(corner((int[2][3]){{0}, {1, 2, 3}}, 3) == 3 && !strcmp(holder.room + 4, "abc"));
}
