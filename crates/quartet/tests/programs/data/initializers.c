// What an initializer leaves out is zero, even on a dirty stack.
#include "check.h"

struct mixed { char tag; long numbers[40]; char name[8]; union { short small; double large; }; };

APART void dirty(void) { volatile char junk[1024]; for (int i = 0; i < 1024; i++) junk[i] = 0x55; }

APART void check(int n) {
    struct mixed m = {.numbers[7] = n, .name = "ab", .small = 2}, copy = m;
    CHECK(!copy.tag && !copy.numbers[6] && copy.numbers[7] == n && !copy.numbers[39]);
    CHECK(!memcmp(copy.name, "ab\0\0\0\0\0", 8) && copy.small == 2);
    for (int round = 0; round < 2; round++) {
        int *fresh = (int[3]){round};
        CHECK(fresh[0] == round && fresh[2]++ == 0);
    }
}

int main(void) { dirty(); check(9); }
