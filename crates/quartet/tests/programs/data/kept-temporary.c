// A pointer into a returned struct outlasts its statement, as with gcc.
// needs: quartet
#include "../check.h"

struct name { char text[32]; };

APART static struct name name_of(int number) {
    struct name name = {{'0' + number}};
    return name;
}

int main(void) {
    const char *first = name_of(1).text;
    const char *second = name_of(2).text;
    CHECK(first[0] == '1' && second[0] == '2');
}
