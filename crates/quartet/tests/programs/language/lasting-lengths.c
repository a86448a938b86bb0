// A variable length is evaluated wherever its type lives on: in a tag, or in a nested function's result.
#include "../check.h"

int main(int count, char **arguments) {
    int n = count + 4;
    struct tail { char row[n]; int last; } make(int last) {
        struct tail made;
        made.last = last;
        return made;
    }
    CHECK(make(7).last == 7 && sizeof(struct tail) == 12);

    int (*rows(void))[n] { return 0; }
    CHECK(sizeof(typeof(*rows())) == 5 * sizeof(int));

    CHECK(_Alignof(struct aligned { int row[n]; }) == _Alignof(int) && sizeof(struct aligned) == 5 * sizeof(int));
    CHECK(sizeof(struct pointed { char row[n]; } *) == sizeof(void *) && sizeof(struct pointed) == 5);
    return 0;
}
